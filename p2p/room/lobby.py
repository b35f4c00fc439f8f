"""What a member's interface is told about the room."""

from collections.abc import Callable

from engine.text import Text
from p2p.judge.header import Games, Header, SeatKind, find_rules, read_settings
from p2p.notices import LobbyChanged, Notice, Remark, RoomMember
from p2p.room.messages import Member, RoomState, Stage
from p2p.room.tally import RoomTally


class LobbyReporter:
    """Turns states into notices, and tells only those that say something new."""

    def __init__(
        self, id: bytes, games: Games, tally: RoomTally, tell: Callable[[Notice], None], *, stays: bool
    ) -> None:
        self._id, self._games, self._tally, self._tell, self._stays = id, games, tally, tell, stays
        self.wrong_guesses = 0
        self.told: LobbyChanged | None = None
        self._results_told = 0
        self._host = b""
        self._seen: object = None

    def after_game(self) -> None:
        self._results_told = -1
        self.report_tally(busy=False)
        if self._stays:
            self.told = self._seen = None

    def report_tally(self, *, busy: bool) -> None:
        """It waits while we play or watch, so that it never gives the end away."""
        if self._stays and not busy and self._results_told != len(self._tally.changes):
            self._results_told = len(self._tally.changes)
            self._tell(self._tally.notice())

    def report(self, state: RoomState, table: Header | None, *, busy: bool, had_game: bool) -> None:
        self.report_tally(busy=busy)
        if self._seen == (seen := (state, busy, self.wrong_guesses)):
            return
        self._seen, notice = seen, self._describe(state, table, busy=busy)
        if self._stays and self._host not in (b"", state.host):
            self._tell(Remark(Text("{name} is the host now.", name=notice.host)))
        self._host = state.host
        if self._stays or not had_game or not self.told:  # a node that resumes may want to lend seats in its room
            is_news = notice != self.told
        else:  # a node that is here for one game hears only who watches it, and who has stepped away
            is_news = busy and state.table.stage is Stage.PLAYING and _company(notice) != _company(self.told)
        if is_news:
            self.told = notice
            self._tell(notice)

    def _describe(self, state: RoomState, table: Header | None, *, busy: bool) -> LobbyChanged:
        rules = find_rules(self._games, state.game, state.rules_version)
        present = {member.id: member for member in state.members if member.is_present}
        lineup, stage = [present[id] for id in state.lineup], state.table.stage
        is_playing = stage is Stage.PLAYING and bool(table and table.id not in self._tally.verified)
        seated = {player.entry.identity for player in table.players} if table and is_playing else set()
        computers = list(dict.fromkeys(member.computer for member in (present[state.host], *present.values())))
        owners = {member.computer: seat for seat, member in enumerate(lineup) if member.kind is SeatKind.PERSON}

        def describe(member: Member) -> RoomMember:
            playing = member.key in seated and (member.playing or member.kind is SeatKind.BOT)
            facts = member.name, member.key, member.kind, computers.index(member.computer)
            return RoomMember(*facts, member.ready, member.sits_out, playing, member.away, member.asleep)

        def watches(member: Member) -> bool:
            if is_playing:
                return state.watching_allowed and (member.watching or member.key not in seated)
            return member not in lineup

        return LobbyChanged(
            rules,
            read_settings(rules, state.settings),
            tuple(member.name for member in lineup),
            tuple(owners.get(member.computer, seat) for seat, member in enumerate(lineup)),
            state.lineup.index(self._id) if self._id in state.lineup else None,
            state.wanted or None,
            self.wrong_guesses,
            tuple(map(describe, present.values())),
            present[state.host].name,
            present[self._id].name,
            is_playing or (busy and stage is not Stage.STARTING),
            tuple(member.name for member in present.values() if member.kind is not SeatKind.BOT and watches(member)),
            state.watching_allowed,
            state.can_shelve,
            state.room,
        )


def _company(notice: LobbyChanged | None) -> tuple[tuple[str, ...], list[tuple[str, bool, bool]]]:
    if not notice:
        return (), []
    return notice.watching, [(each.name, each.away, each.asleep) for each in notice.members if each.away or each.asleep]
