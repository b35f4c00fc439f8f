"""Spicy, as every front end finds it."""

from cli.games.spicy import guide, rulebook, sentences, text_table, timing
from cli.text.game_text import GameText

TEXT = GameText(
    describe=sentences.describe,
    explain_score=sentences.explain_score,
    show_table=text_table.show_table,
    show_choice=text_table.show_choice,
    notation=text_table.notation,
    rules=rulebook.sections,
    describe_move=sentences.describe_move,
    pitch=guide.pitch,
    primer=guide.primer,
    dials=guide.dials,
    minutes=guide.minutes,
    short_game=guide.short_game,
    option_rows=sentences.option_rows,
    suspense=timing.suspense,
    turning=timing.turning,
    lays_card=timing.lays_card,
    still_stands=timing.still_stands,
    explain_pile=sentences.explain_pile,
)
