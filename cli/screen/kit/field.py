"""A line of text being typed."""

from cli.screen.kit import styles
from cli.screen.kit.canvas import Area
from cli.screen.kit.keys import Key, key
from cli.screen.kit.lines import width


class Field:
    def __init__(self, text: str = "", limit: int = 200) -> None:
        self.text = text
        self._limit = limit

    def type(self, text: str) -> None:
        self.text = (self.text + text)[: self._limit]

    def keys(self) -> list[Key]:
        return [
            key("backspace", "", lambda: self._keep(self.text[:-1])),
            key("c-w", "", lambda: self._keep(self.text[: self.text.rstrip().rfind(" ") + 1])),
            key("c-u", "", lambda: self._keep("")),
        ]

    def draw(self, area: Area, placeholder: str = "") -> None:
        """The end of the text, and the cursor."""
        text = self.text
        while text and width(text) >= area.width:
            text = text[1:]
        area.write(0, 0, [(styles.STRONG, text), (styles.ACCENT, "▌"), (styles.MUTED, "" if text else placeholder)])

    def _keep(self, text: str) -> None:
        self.text = text
