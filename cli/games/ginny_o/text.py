"""Ginny-O, as the commands find it."""

from cli.games.ginny_o import rulebook, sentences, text_table
from cli.text.game_text import GameText

TEXT = GameText(
    describe=sentences.describe,
    explain_score=sentences.explain_score,
    show_table=text_table.show_table,
    show_choice=text_table.show_choice,
    notation=text_table.notation,
    rules=rulebook.sections,
    show_board=text_table.show_board,
    show_options=sentences.show_options,
    describe_rebuilt=sentences.describe_rebuilt,
    idle_options=("window",),
)
