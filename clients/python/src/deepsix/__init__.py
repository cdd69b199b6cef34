"""A client for Deepsix, the Battleship server: `Api` for its routes, `Session` for play, and `Bot` for a strategy."""

from . import wire
from .admin import Admin
from .api import Api
from .bot import Bot
from .bulk import pages
from .errors import (
    BadLayout,
    Banned,
    BrokenSeal,
    Busy,
    DeepsixError,
    Forbidden,
    IllegalMove,
    Interrupted,
    LinkError,
    NameTaken,
    NotFound,
    ProtocolError,
    RateLimited,
    Refused,
    Rewound,
    SessionClosed,
    StrategyError,
    Unauthorized,
    Unavailable,
)
from .grid import Cell, Grid
from .layouts import check_layout, commitment
from .play import Move, Radar, Resign, Strategy, play_match
from .session import Session
from .squares import position, ship_squares, square
from .timing import Timing
from .updates import Update
from .view import Owed, Turn, View

__all__ = [
    "Admin",
    "Api",
    "BadLayout",
    "Banned",
    "Bot",
    "BrokenSeal",
    "Busy",
    "Cell",
    "DeepsixError",
    "Forbidden",
    "Grid",
    "IllegalMove",
    "Interrupted",
    "LinkError",
    "Move",
    "NameTaken",
    "NotFound",
    "Owed",
    "ProtocolError",
    "Radar",
    "RateLimited",
    "Refused",
    "Resign",
    "Rewound",
    "Session",
    "SessionClosed",
    "Strategy",
    "StrategyError",
    "Timing",
    "Turn",
    "Unauthorized",
    "Unavailable",
    "Update",
    "View",
    "check_layout",
    "commitment",
    "pages",
    "play_match",
    "position",
    "ship_squares",
    "square",
    "wire",
]
