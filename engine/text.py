"""Sentences for people, kept as an English template and its facts until `cli` knows the reader's language."""

from collections.abc import Mapping


class Text:
    """A `str.format` template with its facts. A fact may be another `Text`."""

    def __init__(self, template: str, /, **facts: object) -> None:
        self.template = template
        self.facts: Mapping[str, object] = facts

    def __str__(self) -> str:
        return self.template.format(**self.facts)

    def __repr__(self) -> str:
        return f"Text({str(self)!r})"


class Problem(Exception):
    """Something that a person can put right. It says what happened and what to try, and is never a traceback."""

    def __init__(self, template: str, /, **facts: object) -> None:
        super().__init__(template)
        self.text = Text(template, **facts)

    def __str__(self) -> str:
        return str(self.text)


class BadNotation(Problem):
    """The line does not spell a move."""


class IllegalMove(Problem):
    """The move is spelt well, but the rules do not allow it now."""


class BadOption(Problem):
    """A table option is unknown, or cannot have that value."""
