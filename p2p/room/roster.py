"""The host's list of members: who may come in, under which name, and whose turn it is to play."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from engine.text import Problem
from p2p.judge.header import SeatKind
from p2p.room.messages import Attendance, Member
from p2p.wire import limits
from p2p.wire.names import clean, find_player, free_name

BOT_NAMES = ("Basil", "Clove", "Dill", "Fennel", "Ginger", "Sage", "Sorrel")


class Roster:
    """Members in order of arrival. One who goes is remembered for a while, and so keeps its name and its turn."""

    def __init__(self, members: Iterable[Member]) -> None:
        self.members = {member.id: member for member in members}

    @property
    def present(self) -> list[Member]:
        return [member for member in self.members.values() if member.is_present]

    def recognise(self, id: bytes, key: bytes, name: str) -> Member | None:
        """The member with this id, or else an absent one with this key, as when a node was started afresh."""
        absent = [member for member in self.members.values() if member.key == key and not member.is_present]
        return self.members.get(id) or max(absent, key=lambda member: member.name == name, default=None)

    def enter(self, member: Member, before: Member | None) -> None:
        """`member.name` is the name asked for. `before` is what `recognise` gave."""
        if before:
            member = replace(member, last_game=before.last_game, games=before.games)
        others = [each for each in self.members.values() if each is not before]
        # Those who left without playing have no claim to a name. The others have, since the tally shows it.
        taken = [each.name for each in others if each.is_present or each.games]
        member = replace(member, name=free_name(member.name, taken))
        members = list(self.members.values())
        if before and (before.games or before.id == member.id):
            members[members.index(before)] = member
        else:
            members = [*others, member]
        members = [each for each in members if each is member or each.name.casefold() != member.name.casefold()]
        while len(members) > limits.MEMBERS_REMEMBERED:
            members.remove(min((each for each in members if not each.is_present), key=lambda each: each.last_game))
        self.members = {each.id: each for each in members}

    def update(self, member: Member) -> None:
        self.members[member.id] = member

    def mark_absent(self, id: bytes, attendance: Attendance) -> None:
        if member := self.members.get(id):
            self.update(replace(member, attendance=attendance, ready=False, playing=False))

    def bot_name(self) -> str:
        taken = {member.name for member in self.members.values() if member.is_present or member.games}
        return next((name for name in BOT_NAMES if name not in taken), free_name(BOT_NAMES[0], taken))

    def lineup(self, seats: int, busy: Collection[bytes]) -> list[Member]:
        """People come before bots, and among people those who have waited longest, and then played least."""
        willing = [member for member in self.present if not member.sits_out and member.id not in busy]
        chosen = sorted(willing, key=lambda member: (member.kind is SeatKind.BOT, member.last_game, member.games))
        ids = {member.id for member in chosen[:seats]}
        return [member for member in willing if member.id in ids]

    def named(self, typed: str) -> Member:
        present = self.present
        names = [member.name for member in present]
        if (place := find_player(names, typed)) is None:
            raise Problem(
                "Nobody here is called '{name}'. Choose from: {names}.", name=clean(typed[:40]), names=", ".join(names)
            )
        return present[place]
