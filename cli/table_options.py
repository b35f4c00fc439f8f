"""Table options as `--set` gives them, and the files that some of them name."""

import re
from collections.abc import Iterable

from cli.arguments import Usage
from cli.files import decode, open_file, typed_path
from engine.contract import Rules, Setup
from engine.options import Option, Options, read_options
from engine.text import BadOption, Problem
from engine.typed import fold
from p2p.judge.options import all_options
from p2p.wire.limits import KIB

LARGEST_FILE = 256 * KIB


def read_pairs(rules: Rules, pairs: Iterable[str], others: Options | None = None) -> Options:
    """Every option of the table, from `KEY=VALUE` pairs. Of two for one key, the later stands.

    One that no pair names is taken from `others` if it is there, or else has its default.
    """
    known = {option.name: option for option in all_options(rules)}
    given = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        name = re.sub(r"[\s_]+", "-", fold(key)).replace("'", "")
        if not equals:
            raise Usage(
                "An option is set as KEY=VALUE, such as window=5. The keys are: {names}.", names=", ".join(known)
            )
        given[name] = value.strip()
        if name in known and known[name].from_file and given[name] not in ("", known[name].default):
            given[name] = _from_file(known[name], given[name])
    read = read_options(known.values(), given)
    return {**read, **{name: value for name, value in (others or {}).items() if name not in given}}


def check_table(rules: Rules, options: Options, players: int) -> None:
    """Refuses a table that could never start."""
    if players not in rules.players:
        raise Usage(
            "{game} is for {low} to {high} players, bots included, and this table would have {count}.",
            game=rules.title,
            low=rules.players[0],
            high=rules.players[-1],
            count=players,
        )
    rules.start(Setup(players, options, first=None, coin=0))


def _from_file(option: Option, typed: str) -> str:
    path = typed_path(typed)
    with open_file(path) as file:
        content = file.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise Problem(
            "{path} is larger than {limit} KiB. Name a small text file.", path=path, limit=LARGEST_FILE // KIB
        )
    if (text := decode(content)) is None:
        raise Problem("{path} is not a text file. Save it as plain text or CSV.", path=path)
    if not text.strip():
        raise Problem("{path} is empty. 'nodealer rules' shows what to write in it.", path=path)
    try:
        return option.write(option.read(text))
    except BadOption as problem:
        raise Problem("{path}: {mistake}", path=path, mistake=problem.text) from None
