"""What a screen is made of. The page draws each of these as it is told, and static/types.d.ts mirrors them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from cli.text.phrase import Part
from engine.contract import Seat

Action = Callable[[], object]
Tone = Literal["", "lead", "muted", "good", "bad", "code", "pre"]
ButtonTone = Literal["", "primary", "danger"]


class Act:
    """Something that a page may ask for. Only its name is sent, and `run` gets the value that comes back with it."""

    def __init__(self, name: str, run: Callable[[str], object]) -> None:
        self.name, self.run = name, run


class Button(Struct):
    label: str
    act: Act
    tone: ButtonTone = ""
    note: str = ""
    enabled: bool = True


class _Block(Struct, tag_field="kind", tag=str.lower):
    pass


class Words(_Block, tag="text"):
    text: str
    tone: Tone = ""


class Story(_Block):
    """A sentence about a game, whose names and tiles are drawn as in the log."""

    parts: Sequence[Part]


class Group(_Block):
    title: str
    blocks: "Sequence[Block]"
    folded: bool = False


class Buttons(_Block):
    buttons: Sequence[Button]
    big: bool = False


class Item(Struct):
    title: str
    detail: str = ""
    value: str = ""
    seat: Seat | None = None
    buttons: Sequence[Button] = ()


class Rows(_Block):
    rows: Sequence[Item]


class Alternative(Struct):
    value: str
    label: str


class Picker(_Block, tag="choice"):
    label: str
    act: Act
    value: str
    options: Sequence[Alternative]
    help: str = ""


class TextBox(_Block, tag="field"):
    name: str
    label: str
    value: str
    limit: int
    help: str = ""
    submit: Act | None = None


class Slider(_Block):
    label: str
    act: Act
    value: int
    min: int
    max: int


class Meter(_Block):
    label: str
    value: float | None = None


class Qr(_Block):
    label: str
    size: int
    path: str


class Series(Struct):
    name: str
    seat: Seat
    points: Sequence[int]
    final: str


class Chart(_Block):
    label: str
    series: Sequence[Series]


class File(_Block):
    label: str


Block = Words | Story | Group | Buttons | Rows | Picker | TextBox | Slider | Meter | Qr | Chart | File


class Popup(Struct):
    title: str
    blocks: Sequence[Block]
    buttons: Sequence[Button]
    close: Button


class LogLine(Struct):
    parts: Sequence[Part]
    kind: str


class ChatBox(Struct):
    lines: Sequence[LogLine]
    label: str
    send: Button
    limit: int
    quick: Sequence[Button]


class SeatView(Struct):
    name: str
    score: int
    note: str
    said: str
    turn: bool
    awaited: bool
    out: bool
    away: bool


class Countdown(Struct):
    """Seconds that remain, since a page's clock is not ours."""

    subject: int
    window: float | None
    window_total: float
    time: float | None


class ShuffleView(Struct):
    done: float
    text: str
    words: str


class TableView(Struct):
    game: str
    id: str
    step: int
    you: Seat | None
    plays: bool
    seats: Sequence[SeatView]
    status: str
    trouble: str
    hint: str
    yours: bool
    choice: Countdown | None
    shuffle: ShuffleView | None
    log: Sequence[LogLine]
    data: object  # the game's own


class Toast(Struct):
    id: int
    text: str
    tone: Tone


class Sheet(Struct, tag_field="type", tag="state"):
    """All that a page shows. A screen fills in the first part, and its tab the rest."""

    screen: str
    title: str
    subtitle: str = ""
    blocks: Sequence[Block] = ()
    buttons: Sequence[Button] = ()
    menu: Sequence[Button] = ()
    table: TableView | None = None
    chat: ChatBox | None = None
    dialog: Popup | None = None
    television: bool = False
    back: Button | None = None
    toast: Toast | None = None
    rings: int = 0
    upload: str | None = None


def button(
    name: str, label: str, action: Action, tone: ButtonTone = "", note: str = "", *, enabled: bool = True
) -> Button:
    return Button(label, Act(name, lambda _value: enabled and action()), tone, note, enabled)


def picker(
    name: str, label: str, options: Mapping[str, str], value: str, choose: Callable[[str], object], help: str = ""
) -> Picker:
    """`choose` only ever gets one of the options."""
    act = Act(name, lambda chosen: chosen in options and choose(chosen))
    return Picker(label, act, value, [Alternative(*option) for option in options.items()], help)


def paragraphs(texts: Iterable[str], tone: Tone = "") -> list[Block]:
    return [Words(text, tone) for text in texts if text]


def as_text(thing: object) -> str:
    """The encoder takes no subclass of `str`, which a `Phrase` is."""
    if not isinstance(thing, str):
        raise NotImplementedError(type(thing))
    return "".join(thing)
