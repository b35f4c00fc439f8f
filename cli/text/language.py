"""The reader's language. Every sentence is an English `str.format` template, looked up with gettext."""

import gettext
import os
import sys
from collections.abc import Iterable

from engine.text import Text

LANGUAGES = ("en", "pl")
DOMAIN = "nodealer"
# Importing pathlib would be a tenth of the time that `--help` takes.
LOCALE_FOLDER = os.path.join(os.path.dirname(__file__), "locale")  # noqa: PTH118, PTH120

_catalogue = gettext.NullTranslations()
_current = "en"


def set_language(code: str | None) -> None:
    """None follows the locale. A language that nodealer does not speak gives English."""
    global _catalogue, _current
    code = code or _locale_language()
    _current = code if code in LANGUAGES else "en"
    _catalogue = gettext.translation(DOMAIN, LOCALE_FOLDER, [_current], fallback=True)


def current_language() -> str:
    return _current


def translate(template: str) -> str:
    """The template itself, with nothing filled in."""
    return template and _catalogue.gettext(template)


def _(template: str, /, **facts: object) -> str:
    return translate(template).format(**_said(facts))


def plural(one: str, many: str, count: int, /, **facts: object) -> str:
    return _catalogue.ngettext(one, many, abs(count)).format(count=count, **_said(facts))


def say(text: Text) -> str:
    """A sentence from the engine or a node. Its facts may quote what anyone typed, so they are made safe to show."""
    from p2p.wire.names import clean

    facts = {
        name: fact if isinstance(fact, Text | int | float) else clean(str(fact)) for name, fact in text.facts.items()
    }
    return _(text.template, **facts)


def listed(items: Iterable[str]) -> str:
    """Such as "Ola, Jan and Eve"."""
    *others, last = list(items) or [""]
    return _("{others} and {last}", others=", ".join(others), last=last) if others else last


def _said(facts: dict[str, object]) -> dict[str, object]:
    return {name: say(fact) if isinstance(fact, Text) else fact for name, fact in facts.items()}


def _locale_language() -> str:
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(variable):
            codes = [name[:2].lower() for name in value.split(":")]
            return next((code for code in codes if code in LANGUAGES), "en")
    if sys.platform == "win32":
        import ctypes
        import locale

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "en")[:2]
    return "en"
