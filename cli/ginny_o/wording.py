"""Ginny-O, as the commands find it."""

from cli.ginny_o import rules, text_table, words
from cli.wording import Wording

WORDING = Wording(
    describe=words.describe,
    explain_score=words.explain_score,
    show_table=text_table.show_table,
    show_choice=text_table.show_choice,
    notation=text_table.notation,
    rules=rules.sections,
    show_board=text_table.show_board,
    show_options=words.show_options,
    describe_rebuilt=words.describe_rebuilt,
    idle_options=("window",),
)
