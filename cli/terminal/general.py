"""The general table in the terminal, for any game that has no skin."""

from functools import partial
from typing import Any

from cli.pages.general_table import Offer, make_offer
from cli.terminal.cards import decorate, draw_back, draw_card
from cli.terminal.kit import styles
from cli.terminal.kit.canvas import Area
from cli.terminal.kit.keys import Key, key, sideways, upright
from cli.terminal.kit.styled_text import Line, fit, width
from cli.terminal.scene import Display, GameScreen, ScreenScene
from engine.contract import HIDDEN, Move, places_of
from engine.game_text import Zone
from engine.language import _

_LEAST_SHOWN = 4  # columns of a covered card
_WIDEST_SEAT = 26


class GeneralScreen(GameScreen[Any]):
    """Draws a game's layout, and turns keys and clicks into picks and then a move."""

    def __init__(self, scene: ScreenScene[Any]) -> None:
        super().__init__(scene)
        self._offer: Offer = make_offer(scene.table)
        self._cursor = self._chosen = 0  # a place in the hand, and one among the offered moves

    def update(self) -> None:
        before = self._offer
        self._offer = offer = make_offer(self.scene.table)
        if offer.layout.hand == before.layout.hand:
            self._offer = make_offer(self.scene.table, before.picked)
        self._chosen = min(self._chosen, max(len(self._offer.moves) - 1, 0))
        self._cursor = max(min(self._cursor, len(offer.layout.hand) - 1), 0)
        if offer.usable and not before.usable:
            self._cursor = min(offer.usable, key=lambda place: abs(place - self._cursor))

    def draw(self, area: Area) -> Area:
        size = (9, 7) if area.height >= 28 else (7, 5)
        self._draw_seats(area.part(height=4))
        hand = area.part(y=area.height - size[1] - 1)
        middle = area.part(y=4, height=area.height - hand.height - 4)
        felt, log = middle.part(width=area.width * 3 // 5), middle.part(area.width * 3 // 5 + 1)
        self._draw_zones(felt.fill(styles.PANEL), size)
        self._draw_hand(hand, size)
        return log

    def keys(self) -> list[Key]:
        offer = self._offer
        if not self.scene.table.plays:
            return []
        keys = [sideways(_("card") if offer.layout.hand else "", self._move)]
        if offer.usable:
            label = _("put back") if self._cursor in offer.picked else _("pick")
            keys.insert(0, key("space" if offer.moves else "enter space", label, self._toggle))
        if offer.moves:
            move, label = offer.moves[self._chosen]
            keys.insert(0, key("enter", "".join(text for _style, text in decorate(label)), partial(self._make, move)))
        if offer.moves[1:]:
            keys.append(upright(_("other moves"), self._turn))
        if offer.picked:
            keys.append(key("escape backspace", _("back"), partial(self._pick, [])))
        return keys

    def prompt(self) -> Line:
        offer, choice = self._offer, self.scene.table.open_choice
        if not offer.prompt:
            return []
        call = [(styles.ACCENT, _("Your turn!") + " ")] if choice and choice.is_turn else []
        if not offer.moves[1:]:
            return [*call, *decorate(offer.prompt)]
        first = max(self._chosen - 1, 0)
        for place, (_move, label) in list(enumerate(offer.moves))[first : first + 3]:
            call += [(styles.CHOSEN, f" {label} ")] if place == self._chosen else decorate(f" {label} ")
        return [*call, (styles.MUTED, f" {self._chosen + 1}/{len(offer.moves)}")]

    def suggest(self, move: Move) -> None:
        self._pick(places := places_of(move.cards, self._offer.layout.hand))
        self._cursor = max(places, default=self._cursor)
        self._chosen = next((place for place, (each, _label) in enumerate(self._offer.moves) if each == move), 0)

    def _pick(self, places: list[int]) -> None:
        self._offer, self._chosen = make_offer(self.scene.table, places), 0

    def _toggle(self) -> None:
        picked = list(self._offer.picked)
        self._pick(
            [each for each in picked if each != self._cursor] if self._cursor in picked else [*picked, self._cursor]
        )

    def _click(self, place: int) -> None:
        self._cursor = place
        self._toggle()

    def _move(self, by: int) -> None:
        self._cursor = (self._cursor + by) % max(len(self._offer.layout.hand), 1)

    def _turn(self, by: int) -> None:
        self._chosen = (self._chosen + by) % len(self._offer.moves)

    def _make(self, move: Move) -> None:
        self.scene.if_seen(partial(self.scene.make, move))

    def _draw_seats(self, area: Area) -> None:
        scene, state = self.scene, self.scene.state
        each = min(area.width // len(scene.table.names), _WIDEST_SEAT)
        row = area.middle(each * len(scene.table.names))
        for seat, name in enumerate(scene.table.names):
            box, has_turn = row.part(seat * each, 0, each), seat == state.turn
            inside = box.frame(styles.ACCENT if has_turn else styles.RULE, heavy=has_turn)
            you = " " + _("(you)") if seat == scene.table.seat and scene.table.plays else ""
            title = fit(name, max(inside.width - 2 - width(you), 3)) + you
            box.write(1, 0, [(styles.ACCENT, "►" if has_turn else " "), (styles.of_seat(seat), title + " ")])
            inside.write(1, 0, str(state.scores[seat]), styles.STRONG)
            inside.part(4).right(0, "" if seat in state.playing else _("(out)"), styles.MUTED)
            inside.write(0 if each < 20 else 1, 1, self._offer.layout.seats[seat])
            if seat in scene.said:
                box.inset(1).centre(3, fit(f" {scene.said[seat]} ", each - 2), f"{styles.of_seat(seat)} reverse")
            elif seat in scene.absent:
                box.inset(1).right(3, f" {scene.absent[seat]} ", styles.BAD)

    def _draw_zones(self, area: Area, size: tuple[int, int]) -> None:
        layout = self._offer.layout
        widths = [_width_of(zone, size[0] + 1) for zone in layout.zones]
        height = max([size[1] + 3, *(len(zone.lines) + 2 for zone in layout.zones)])
        area = area.middle(area.width, min(height, area.height))
        area.centre(area.height - 1, decorate(layout.note), styles.MUTED)
        x, scale = max((area.width - sum(widths)) // 2, 0), min(area.width / max(sum(widths), 1), 1)
        for zone, columns in zip(layout.zones, widths, strict=True):
            self._draw_zone(area.part(x, 0, int(columns * scale), area.height - 1), zone, size)
            x += int(columns * scale)

    def _draw_zone(self, area: Area, zone: Zone, size: tuple[int, int]) -> None:
        table, count = self.scene.table, max(len(zone.cards) + bool(zone.face_down), 1)
        area.centre(0, zone.label, styles.STRONG)
        for y, line in enumerate(zone.lines, 1):
            area.write(0, y, line)
        step = min(size[0] + 1, (area.width - size[0]) // max(count - 1, 1))
        left = (area.width - step * (count - 1) - size[0]) // 2
        spots = [area.part(left + step * place, 1, *size) for place in range(count)]
        for spot, card in zip(spots, zone.cards, strict=False):
            if card == HIDDEN:
                draw_back(spot, "")
            else:
                draw_card(spot, card, table.text.card_name(card))
        for spot, seat in zip(spots, zone.seats, strict=False):
            name = fit(table.names[seat], step - 1 if count > 1 else size[0])
            area.write(spot.left - area.left, size[1] + 1, name, styles.of_seat(seat))
        if zone.face_down:
            draw_back(spots[-1], str(zone.face_down))
        elif not (zone.cards or zone.lines):
            spots[0].frame()

    def _draw_hand(self, area: Area, size: tuple[int, int]) -> None:
        """Cards overlap when they must. If even that is too wide, those around the cursor are shown."""
        offer, table = self._offer, self.scene.table
        hand, spare = offer.layout.hand, area.width - size[0] - 2
        most = spare // _LEAST_SHOWN + 1
        first = max(min(self._cursor - most // 2, len(hand) - most), 0)
        shown = range(first, min(first + most, len(hand)))
        step = min(size[0] + 1, spare // max(len(shown) - 1, 1))
        left = (area.width - step * (len(shown) - 1) - size[0]) // 2
        for place in shown:
            spot = area.part(left + step * (place - first), int(place not in offer.picked), *size)
            is_chosen = table.plays and place == self._cursor
            is_dull = bool(offer.usable or offer.moves) and place not in offer.usable
            draw_card(spot, hand[place], table.text.card_name(hand[place]), is_chosen=is_chosen, is_dull=is_dull)
            spot.on_click(partial(self._click, place))
            if is_chosen and place not in offer.picked:  # little of a covered card's frame can be seen
                area.write(spot.left - area.left + 1, 0, "▼", styles.ACCENT)
        area.write(0, area.height // 2, "‹" if first else "", styles.ACCENT)
        area.right(area.height // 2, "›" if shown.stop < len(hand) else "", styles.ACCENT)


def _width_of(zone: Zone, card: int) -> int:
    cards = card * max(len(zone.cards) + bool(zone.face_down), 1)
    return max(cards, width(zone.label), *map(width, zone.lines)) + 2


def describe_keys() -> dict[str, str]:
    return {
        "← →": _("move along your hand"),
        _("Space"): _("pick the card, or put it back"),
        "Enter": _("make the move that uses the picked cards; until there is one, pick"),
        "↑ ↓": _("choose among several such moves"),
        "Esc": _("put all the cards back"),
    }


DISPLAY = Display(GeneralScreen, describe_keys, decorate)
