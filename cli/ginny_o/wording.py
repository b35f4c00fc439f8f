"""Ginny-O, as the commands find it."""

from cli.ginny_o import words
from cli.wording import Wording

WORDING = Wording(
    describe=words.describe,
    explain_score=words.explain_score,
    show_options=words.show_options,
    rules=list,
)
