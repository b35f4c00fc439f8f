"""What a player asks of a node before it starts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path
from string import digits

from engine.contract import Rules
from engine.options import Options
from p2p.computer import Computer
from p2p.storage.home import Home


class Control(Enum):
    """Who answers a seat's asks, if no bot does."""

    PERSON = auto()  # gets the challenge window, and then the table goes on
    PROGRAM = auto()  # is always waited for


@dataclass(frozen=True)
class NodeConfig:
    home: Home
    name: str
    control: Control | str  # or a bot's level
    bind: str | None = None  # by default every interface, or after a resume as it was
    port: int | None = None  # by default 7455 for a host, any free one for others, or after a resume as it was
    transcript: Path | None = None  # by default in the home
    name_is_given: bool = False  # and not just remembered, so a resume wants the seat of that name
    stay: bool = False  # stays in the room after a game, may enter during one, and may take over as host
    sits_out: bool = False  # enters the room without wanting a seat
    lender: Computer | None = None  # for a phone's node, the computer that runs it
    help_page: Callable[[bytes], bytes] | None = None  # the HTTP response for a browser that calls the node's port

    def answers_to(self, name: str) -> bool:
        """Whether a place that was taken under this name may be ours. A room numbers a name that is taken."""
        return not self.name_is_given or _unnumbered(name) == _unnumbered(self.name)

    def played_by(self, level: str) -> "NodeConfig":
        return replace(self, control=level)


@dataclass(frozen=True)
class TableConfig:
    """A table to host."""

    rules: Rules
    options: Options  # all of `all_options(rules)`, read and checked
    players: int | None = None  # start when this many seats are taken
    bots: int = 0
    level: str = "normal"
    code: str | None = None
    private: bool = False  # only the host and its bots: no other computer may come in


def _unnumbered(name: str) -> str:
    return name.rstrip(digits).casefold()
