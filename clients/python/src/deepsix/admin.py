"""The moderators' routes."""

from typing import Unpack, cast

from . import wire
from .http import Http, Page, path


class Admin:
    """It is `Api.admin`. Methods are named after the operations in `openapi.json`, and `reason` goes in the log."""

    def __init__(self, http: Http) -> None:
        self._http = http

    async def reports(self, player: str | None = None, **page: Unpack[Page]) -> wire.FiledReports:
        return cast(wire.FiledReports, await self._http.get("admin/reports", {"player": player, **page}))

    async def close_report(self, report: str, **closure: Unpack[wire.ReportClosure]) -> None:
        await self._http.call("PUT", path("admin", "reports", report, "outcome"), closure)

    async def leads(self) -> wire.BoostingLeads:
        return cast(wire.BoostingLeads, await self._http.get("admin/leads"))

    async def search_players(self, prefix: str, **page: Unpack[Page]) -> wire.ModeratedPlayers:
        return cast(wire.ModeratedPlayers, await self._http.get("admin/players", {"prefix": prefix, **page}))

    async def staff(self, **page: Unpack[Page]) -> wire.ModeratedPlayers:
        return cast(wire.ModeratedPlayers, await self._http.get("admin/staff", page))

    async def record(self, player: str) -> wire.PlayerRecord:
        return cast(wire.PlayerRecord, await self._http.get(path("admin", "players", player)))

    async def whole_history(self, player: str, **page: Unpack[Page]) -> wire.History:
        return cast(wire.History, await self._http.get(path("admin", "players", player, "matches"), page))

    async def warn(self, player: str, reason: str) -> None:
        await self._http.call("POST", path("admin", "players", player, "warnings"), {"reason": reason})

    async def rename(self, player: str, **change: Unpack[wire.NameChange]) -> wire.RenamedPlayer:
        return cast(wire.RenamedPlayer, await self._http.call("PUT", path("admin", "players", player, "name"), change))

    async def ban(self, player: str, **terms: Unpack[wire.BanRequest]) -> wire.BannedPlayer:
        return cast(wire.BannedPlayer, await self._http.call("PUT", path("admin", "players", player, "ban"), terms))

    async def unban(self, player: str, reason: str | None = None) -> None:
        await self._http.call("DELETE", path("admin", "players", player, "ban"), {"reason": reason})

    async def delete_player(self, player: str, reason: str | None = None) -> None:
        await self._http.call("DELETE", path("admin", "players", player), {"reason": reason})

    async def set_role(self, player: str, **appointment: Unpack[wire.Appointment]) -> None:
        await self._http.call("PUT", path("admin", "players", player, "role"), appointment)

    async def reset_password(self, player: str, reason: str | None = None) -> wire.NewPassword:
        route = path("admin", "players", player, "password")
        return cast(wire.NewPassword, await self._http.call("POST", route, {"reason": reason}))

    async def online(self) -> wire.OnlinePlayers:
        return cast(wire.OnlinePlayers, await self._http.get("admin/online"))

    async def live_matches(self, **page: Unpack[Page]) -> wire.LiveMatches:
        return cast(wire.LiveMatches, await self._http.get("admin/matches", page))

    async def abort(self, match: str, reason: str | None = None) -> None:
        await self._http.call("POST", path("admin", "matches", match, "abort"), {"reason": reason})

    async def change_tournament(
        self, tournament: str, **change: Unpack[wire.TournamentChange]
    ) -> wire.TournamentAnswer:
        route = path("admin", "tournaments", tournament)
        return cast(wire.TournamentAnswer, await self._http.call("PUT", route, change))

    async def invites(self, **page: Unpack[Page]) -> wire.Invites:
        return cast(wire.Invites, await self._http.get("admin/invites", page))

    async def invite(self, **terms: Unpack[wire.InviteRequest]) -> wire.Invite:
        return cast(wire.Invite, await self._http.call("POST", "admin/invites", terms))

    async def revoke_invite(self, code: str, reason: str | None = None) -> None:
        await self._http.call("DELETE", path("admin", "invites", code), {"reason": reason})

    async def days(self) -> wire.DaysOfPlay:
        return cast(wire.DaysOfPlay, await self._http.get("admin/days"))

    async def announce(self, text: str, reason: str | None = None) -> None:
        await self._http.call("PUT", "admin/announcement", {"text": text, "reason": reason})

    async def withdraw_announcement(self, reason: str | None = None) -> None:
        await self._http.call("DELETE", "admin/announcement", {"reason": reason})

    async def pause(self, reason: str | None = None) -> None:
        await self._http.call("PUT", "admin/pause", {"reason": reason})

    async def resume(self, reason: str | None = None) -> None:
        await self._http.call("DELETE", "admin/pause", {"reason": reason})

    async def log(self, player: str | None = None, **page: Unpack[Page]) -> wire.LogEntries:
        return cast(wire.LogEntries, await self._http.get("admin/log", {"player": player, **page}))
