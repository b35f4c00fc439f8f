"""Spicy, as the commands find it."""

from cli.spicy import words
from cli.wording import Wording

WORDING = Wording(
    describe=words.describe,
    explain_score=words.explain_score,
    show_options=lambda options: {},
    rules=list,
)
