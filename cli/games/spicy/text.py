"""Spicy, as the commands find it."""

from cli.games.spicy import rulebook, sentences, text_table
from cli.text.game_text import GameText

TEXT = GameText(
    describe=sentences.describe,
    explain_score=sentences.explain_score,
    show_table=text_table.show_table,
    show_choice=text_table.show_choice,
    notation=text_table.notation,
    rules=rulebook.sections,
)
