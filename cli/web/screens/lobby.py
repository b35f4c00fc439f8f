"""The room between games: who is here, and the next game."""

from collections.abc import Callable, Sequence

from cli.model.lobby import Lobby
from cli.model.snapshot import Snapshot
from cli.text.language import _, listed
from cli.web.blocks import Block, Button, Buttons, Group, Item, Rows, Words, paragraphs


def draw_people(
    snapshot: Snapshot,
    lobby: Lobby,
    notes_of: Callable[[str], Sequence[str]],
    buttons_of: Callable[[str], Sequence[Button]] = lambda name: (),
    buttons: Sequence[Button] = (),
) -> Group:
    wins = snapshot.tally.wins if snapshot.tally else {}
    rows = [
        Item(
            name,
            ", ".join([*notes_of(name), *[_("ready")] * (name in lobby.ready)]),
            f"★ {wins[name]}" if wins.get(name) else "",
            lobby.names.index(name) if name in lobby.names else None,
            buttons_of(name),
        )
        for name in lobby.everyone
    ]
    tally = paragraphs([snapshot.tally.describe()] if snapshot.tally else [], "muted")
    return Group(_("Players"), [Rows(rows), *[Buttons(buttons)] * bool(buttons), *tally])


def draw_next_game(lobby: Lobby, pitch: str, buttons: Sequence[Button] = ()) -> Group:
    options = Rows([Item(row.label, " ".join(row.notes), row.value) for row in lobby.option_rows()])
    blocks: list[Block] = [
        Words(pitch),
        Words(lobby.describe_length(), "muted"),
        Group(_("Table options"), [options], folded=True),
        *[Buttons(buttons)] * bool(buttons),
    ]
    return Group(lobby.rules.title, blocks)


def draw_status(lobby: Lobby) -> list[Block]:
    told = lobby.status()
    if lobby.can_start and not lobby.missing and lobby.ready:
        told = _("Not ready yet: {names}.", names=listed(lobby.unready)) if lobby.unready else _("Everyone is ready.")
    return [*paragraphs([told], "lead"), *paragraphs(lobby.warnings(), "bad")]
