"""Ginny-O, as every front end finds it."""

from cli.games.ginny_o import guide, rulebook, sentences, text_table
from cli.text.game_text import GameText
from engine.ginny_o.events import Ended

_LAST_LOOK = 2.5  # seconds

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
    suspense=lambda event: _LAST_LOOK if isinstance(event, Ended) else 0,
    show_board=text_table.show_board,
    describe_rebuilt=sentences.describe_rebuilt,
    idle_options=("window",),
)
