"""The HTTP routes."""

from collections.abc import AsyncGenerator
from typing import Any, Self, Unpack, cast
from urllib.parse import urlsplit

import httpx

from . import bulk, wire
from .admin import Admin
from .errors import NameTaken, Unauthorized
from .http import Fields, Http, Page, path
from .timing import Timing


class Api:
    """A server's routes, named after the operations in its `openapi.json`. Use it with `async with`.

    A `player` is an id and a `name` is a name. The methods that sign in keep the token for later calls.
    """

    def __init__(
        self,
        server: str,
        token: str | None = None,
        *,
        timing: Timing | None = None,
        client: httpx.AsyncClient | None = None,
    ) -> None:
        """`token` may be a key. A `client` of your own is yours to close."""
        url = urlsplit(server)
        if url.scheme not in ("http", "https") or not url.hostname or url.query or url.fragment:
            raise ValueError(f"the server must be a URL such as 'http://127.0.0.1:8080', not {server!r}")
        self.server = url.geturl().rstrip("/")
        self.timing = timing or Timing()
        self._owns_client = client is None
        self._http = Http(self.server, None, client or httpx.AsyncClient(timeout=self.timing.answer))
        self.token = token
        self.admin = Admin(self._http)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        if self._owns_client:
            await self._http.client.aclose()

    @property
    def token(self) -> str | None:
        return self._http.token

    @token.setter
    def token(self, token: str | None) -> None:
        # httpx would quote the secret in its own complaint.
        if token and not all("!" <= character <= "~" for character in token):
            raise ValueError("a token or key has only visible ASCII characters: look for a stray space or line end")
        self._http.token = token or None

    # Signing in

    async def add_guest(self) -> wire.Session:
        return await self._enter("guests")

    async def register(self, name: str, password: str, *, bot: bool = False, invite: str | None = None) -> wire.Session:
        """Makes an account. A guest who is signed in becomes that account."""
        return await self._enter("accounts", {"name": name, "password": password, "bot": bot, "invite": invite})

    async def sign_in(self, name: str, password: str) -> wire.Session:
        return await self._enter("tokens", {"name": name, "password": password})

    async def sign_in_or_register(
        self, name: str, password: str, *, bot: bool = False, invite: str | None = None
    ) -> wire.Session:
        """Signs in, or makes the account if nobody has that name."""
        try:
            return await self.sign_in(name, password)
        except Unauthorized as wrong_password:
            try:
                return await self.register(name, password, bot=bot, invite=invite)
            except NameTaken:
                raise wrong_password from None

    async def recover(self, name: str, code: str, new_password: str) -> wire.Session:
        return await self._enter("recoveries", {"name": name, "code": code, "new_password": new_password})

    async def begin_flow(self, **request: Unpack[wire.FlowRequest]) -> wire.Flow:
        return cast(wire.Flow, await self._http.call("POST", "oidc/flows", request))

    async def answer_flow(self, **callback: Unpack[wire.Callback]) -> wire.CallbackResult:
        result: wire.CallbackResult = await self._http.call("POST", "oidc/callbacks", callback)
        if session := result.get("session"):
            self.token = session["token"]
        return result

    async def register_from_flow(self, **registration: Unpack[wire.ProviderRegistration]) -> wire.Session:
        return await self._enter("oidc/accounts", registration)

    async def sign_out(self) -> None:
        """Revokes the token, even if it is a key."""
        await self._http.call("DELETE", "tokens/current")
        self.token = None

    async def _enter(self, route: str, body: Fields | None = None) -> wire.Session:
        session: wire.Session = await self._http.call("POST", route, body)
        self.token = session["token"]
        return session

    # The caller's account

    async def me(self) -> wire.Me:
        return cast(wire.Me, await self._http.get("me"))

    async def delete_me(self, password: str | None = None) -> None:
        await self._http.call("DELETE", "me", {"password": password})
        self.token = None

    async def change_password(self, **change: Unpack[wire.PasswordChange]) -> None:
        await self._http.call("PUT", "me/password", change)

    async def credentials(self) -> wire.OwnCredentials:
        return cast(wire.OwnCredentials, await self._http.get("me/credentials"))

    async def make_recovery_code(self, password: str | None = None) -> wire.RecoveryCode:
        return cast(wire.RecoveryCode, await self._http.call("POST", "me/recovery-code", {"password": password}))

    async def add_key(self, name: str, password: str | None = None) -> wire.NewKey:
        return cast(wire.NewKey, await self._http.call("POST", "me/keys", {"name": name, "password": password}))

    async def keys(self) -> wire.Keys:
        return cast(wire.Keys, await self._http.get("me/keys"))

    async def key(self, key: str) -> wire.Key:
        return cast(wire.Key, await self._http.get(path("me", "keys", key)))

    async def revoke_key(self, key: str) -> None:
        await self._http.call("DELETE", path("me", "keys", key))

    async def sessions(self) -> wire.OwnSessions:
        return cast(wire.OwnSessions, await self._http.get("me/sessions"))

    async def end_session(self, session: str) -> None:
        await self._http.call("DELETE", path("me", "sessions", session))

    async def unlink(self, identity: str, password: str | None = None) -> None:
        await self._http.call("DELETE", path("me", "identities", identity), {"password": password})

    def export(self) -> AsyncGenerator[bytes, None]:
        """All that is stored about the caller, as the chunks of one JSON file."""
        return self._http.stream("GET", "me/export")

    async def dismiss_notices(self, until: int | None = None) -> None:
        await self._http.call("DELETE", "me/notices", query={"until": until})

    async def own_matches(self) -> wire.OwnMatches:
        return cast(wire.OwnMatches, await self._http.get("me/matches"))

    async def preferences(self) -> wire.Preferences:
        return cast(wire.Preferences, await self._http.get("me/preferences"))

    async def change_preferences(self, **change: Unpack[wire.PreferenceChange]) -> wire.Preferences:
        return cast(wire.Preferences, await self._http.call("PUT", "me/preferences", change))

    # Other players

    async def follows(self) -> wire.Follows:
        return cast(wire.Follows, await self._http.get("me/follows"))

    async def follow(self, player: str) -> None:
        await self._http.call("PUT", path("me", "follows", player))

    async def unfollow(self, player: str) -> None:
        await self._http.call("DELETE", path("me", "follows", player))

    async def blocks(self) -> wire.Blocks:
        return cast(wire.Blocks, await self._http.get("me/blocks"))

    async def block(self, player: str) -> None:
        await self._http.call("PUT", path("me", "blocks", player))

    async def unblock(self, player: str) -> None:
        await self._http.call("DELETE", path("me", "blocks", player))

    async def report(self, **report: Unpack[wire.Report]) -> None:
        await self._http.call("POST", "reports", report)

    async def find_players(self, prefix: str, **page: Unpack[Page]) -> wire.FoundPlayers:
        return cast(wire.FoundPlayers, await self._http.get("players", {"prefix": prefix, **page}))

    async def profile(self, name: str) -> wire.Profile:
        return cast(wire.Profile, await self._http.get(path("players", name)))

    async def history(self, name: str, **page: Unpack[Page]) -> wire.History:
        return cast(wire.History, await self._http.get(path("players", name, "matches"), page))

    async def rating_history(self, name: str, ruleset: str) -> wire.RatingHistory:
        return cast(wire.RatingHistory, await self._http.get(path("players", name, "ratings", ruleset)))

    async def accuracy_history(self, name: str) -> wire.AccuracyHistory:
        return cast(wire.AccuracyHistory, await self._http.get(path("players", name, "accuracy")))

    # Matches

    async def replay(self, match: str) -> wire.Replay:
        return cast(wire.Replay, await self._http.get(path("matches", match)))

    def replays(
        self, name: str, *, since: int | None = None, mode: wire.Mode | None = None, ruleset: str | None = None
    ) -> AsyncGenerator[wire.Replay, None]:
        """A player's ended matches, oldest first. A stream that is cut off is taken up where it stopped."""
        query = {"since": since, "mode": mode, "ruleset": ruleset}
        return bulk.replays(self._http, path("players", name, "replays"), query, self.timing)

    async def analysis(self, match: str) -> wire.Analysis:
        return cast(wire.Analysis, await self._http.get(path("matches", match, "analysis")))

    async def position(self, match: str, seq: int) -> wire.Position:
        return cast(wire.Position, await self._http.get(path("matches", match, "analysis", seq)))

    async def rulesets(self) -> wire.Rulesets:
        return cast(wire.Rulesets, await self._http.get("rulesets"))

    async def draw_layout(self, rules: wire.RulesSpec | wire.Rules | None = None) -> wire.DrawnLayout:
        return cast(wire.DrawnLayout, await self._http.call("POST", "layouts", {"rules": rules}))

    async def lobby(self) -> wire.Lobby:
        return cast(wire.Lobby, await self._http.get("lobby"))

    async def room(self, code: str) -> wire.Room:
        return cast(wire.Room, await self._http.get(path("rooms", code)))

    # Boards and modes

    async def leaderboard(
        self,
        ruleset: str,
        *,
        bots: bool | None = None,
        provisional: bool | None = None,
        only_provisional: bool | None = None,
        **page: Unpack[Page],
    ) -> wire.Leaderboard:
        query = {"bots": bots, "provisional": provisional, "only_provisional": only_provisional, **page}
        return cast(wire.Leaderboard, await self._http.get(path("leaderboards", ruleset), query))

    async def seasons(self, **page: Unpack[Page]) -> wire.Seasons:
        return cast(wire.Seasons, await self._http.get("seasons", page))

    async def season_board(
        self, season: int, ruleset: str, *, bots: bool | None = None, **page: Unpack[Page]
    ) -> wire.SeasonBoard:
        return cast(wire.SeasonBoard, await self._http.get(path("seasons", season, ruleset), {"bots": bots, **page}))

    async def campaign(self) -> wire.Campaign:
        return cast(wire.Campaign, await self._http.get("campaign"))

    async def daily(self, *, accounts: bool | None = None, **page: Unpack[Page]) -> wire.Daily:
        return cast(wire.Daily, await self._http.get("daily", {"accounts": accounts, **page}))

    async def events(self, **page: Unpack[Page]) -> wire.WeeklyEvents:
        return cast(wire.WeeklyEvents, await self._http.get("events", page))

    async def event(self, week: str, **page: Unpack[Page]) -> wire.WeeklyStandings:
        return cast(wire.WeeklyStandings, await self._http.get(path("events", week), page))

    # Tournaments, each named by its id or its code

    async def create_tournament(self, **terms: Unpack[wire.NewTournament]) -> wire.TournamentAnswer:
        return cast(wire.TournamentAnswer, await self._http.call("POST", "tournaments", terms))

    async def tournaments(self, **page: Unpack[Page]) -> wire.Tournaments:
        return cast(wire.Tournaments, await self._http.get("tournaments", page))

    async def tournament(self, tournament: str, **page: Unpack[Page]) -> wire.TournamentDetails:
        return cast(wire.TournamentDetails, await self._http.get(path("tournaments", tournament), page))

    async def tournament_matches(self, tournament: str, **page: Unpack[Page]) -> wire.TournamentMatches:
        return cast(wire.TournamentMatches, await self._http.get(path("tournaments", tournament, "matches"), page))

    async def start_tournament(self, tournament: str) -> wire.TournamentAnswer:
        return cast(wire.TournamentAnswer, await self._http.call("POST", path("tournaments", tournament, "start")))

    async def remove_entrant(self, tournament: str, player: str) -> None:
        await self._http.call("DELETE", path("tournaments", tournament, "players", player))

    async def cancel_tournament(self, tournament: str) -> None:
        await self._http.call("DELETE", path("tournaments", tournament))

    # The server

    async def site(self) -> wire.Site:
        return cast(wire.Site, await self._http.get("site"))

    async def routes_schema(self) -> dict[str, Any]:
        return cast(dict[str, Any], await self._http.get("openapi.json"))

    async def messages_schema(self) -> dict[str, Any]:
        return cast(dict[str, Any], await self._http.get("protocol.schema.json"))

    async def typescript_types(self) -> str:
        return b"".join([chunk async for chunk in self._http.stream("GET", "protocol.d.ts")]).decode()
