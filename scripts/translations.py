"""Keep the translations in step with the source. Run it after changing any sentence:

    python scripts/translations.py

It adds new sentences to each `.po` file, drops those that have gone, and lists what is left to translate. Fill in
those `msgstr` lines and run it again, which compiles the `.mo` files that nodealer reads. Commit both.
For a new language, add its code to LANGUAGES in cli/language.py.
"""

import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from cli.language import DOMAIN, LANGUAGES

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ("engine", "p2p", "cli")
KEYWORDS = {
    "plural": (1, 2),
    **dict.fromkeys(("_", "Text", "Problem", "BadNotation", "IllegalMove", "BadOption", "Usage"), (1,)),
}
# What argparse itself can say about our command line, in Python 3.11 and later.
ARGPARSE = (
    "usage: ",
    "options",
    "positional arguments",
    "show this help message and exit",
    "argument %(argument_name)s: %(message)s",
    "the following arguments are required: %s",
    "unrecognized arguments: %s",
    "expected one argument",
    "ignored explicit argument %r",
    "invalid choice: %(value)r (choose from %(choices)s)",
)

Sentence = str | tuple[str, str]  # or its singular and plural


def sentences() -> dict[Sentence, list[str]]:
    """Every sentence in the source, with the files that have it."""
    found: dict[Sentence, list[str]] = {sentence: [] for sentence in ARGPARSE}
    for package in PACKAGES:
        for path in sorted((ROOT / package).rglob("*.py")):
            for _line, sentence, _comments, _context in extract_from_file("python", path, KEYWORDS):
                found.setdefault(sentence, []).append(path.relative_to(ROOT).as_posix())
    return found


def po_file(language: str) -> Path:
    return ROOT / "cli" / "locale" / language / "LC_MESSAGES" / f"{DOMAIN}.po"


def read(language: str) -> Catalog:
    if not po_file(language).exists():
        return Catalog(language, project=DOMAIN, header_comment="", fuzzy=False)
    with po_file(language).open("rb") as file:
        return read_po(file, language)


def updated(language: str) -> Catalog:
    """The language's catalogue with exactly the source's sentences, in the source's order."""
    catalog = read(language)
    known = {message.id: message.string for message in catalog if message.id}
    for sentence in known:
        del catalog[sentence]
    for sentence, paths in sentences().items():
        empty = "" if isinstance(sentence, str) else ("",) * catalog.num_plurals
        message = catalog.add(sentence, known.get(sentence, empty), [(path, None) for path in dict.fromkeys(paths)])
        message.flags.clear()  # Babel guesses at formats, and takes "95% confidence" for one
    return catalog


def untranslated(catalog: Catalog) -> Iterator[Message]:
    return (message for message in catalog if not all(message.string if message.pluralizable else [message.string]))


def compiled(catalog: Catalog) -> bytes:
    write_mo(file := BytesIO(), catalog)
    return file.getvalue()


def main() -> int:
    missing = 0
    for language in LANGUAGES[1:]:
        catalog, path = updated(language), po_file(language)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            write_po(file, catalog, width=120, include_lineno=False)
        path.with_suffix(".mo").write_bytes(compiled(read(language)))
        for message in untranslated(catalog):
            print(f"{language}: {message.id!r}")
            missing += 1
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
