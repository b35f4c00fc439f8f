"""Spicy, as the commands find it."""

from cli.spicy import rules, text_table, words
from cli.wording import Wording

WORDING = Wording(
    describe=words.describe,
    explain_score=words.explain_score,
    show_table=text_table.show_table,
    show_choice=text_table.show_choice,
    notation=text_table.notation,
    rules=rules.sections,
)
