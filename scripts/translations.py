"""Keep the translations in step with the source. Run it after changing any sentence:

    python scripts/translations.py

It adds new sentences to each `.po` file, drops those that have gone, and lists what is left to translate. Fill in
those `msgstr` lines and run it again, which compiles the `.mo` files that nodealer reads. Commit both.
For a new language, add its code to LANGUAGES in cli/text/language.py.
"""

import ast
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from cli.text.language import DOMAIN, LANGUAGES

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ("engine", "p2p", "cli")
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
    paths = (path for package in PACKAGES for path in sorted((ROOT / package).rglob("*.py")))
    trees = {path.relative_to(ROOT).as_posix(): list(ast.walk(ast.parse(path.read_bytes()))) for path in paths}
    keywords = {"_": 1, "Text": 1, "Problem": 1, "plural": 2}  # and how many templates each takes
    for node in (node for nodes in trees.values() for node in nodes if isinstance(node, ast.ClassDef)):
        if any(ast.unparse(base) in keywords for base in node.bases):
            keywords[node.name] = 1
    # Babel's own extractor misses calls inside f-strings before Python 3.12.
    for path, nodes in trees.items():
        calls = (node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) in keywords)
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            templates = call.args[: keywords[ast.unparse(call.func)]]
            if templates and all(isinstance(each, ast.Constant) for each in templates):
                values = tuple(each.value for each in templates)
                found.setdefault(values if values[1:] else values[0], []).append(path)
    return found


def po_file(language: str) -> Path:
    return ROOT / "cli" / "text" / "locale" / language / "LC_MESSAGES" / f"{DOMAIN}.po"


def read(language: str) -> Catalog:
    if not po_file(language).exists():
        return Catalog(language, fuzzy=False)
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
