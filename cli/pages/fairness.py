"""The page that answers a suspicious friend."""

from functools import partial

from cli.model.fairness import Question, describe_seal_check, questions
from cli.pages.blocks import Block, Button, Group, Sheet, WaxSeal, Words, button, paragraphs
from cli.pages.window import Page, Window
from engine.language import _
from p2p.judge.verify import Report


def fairness_button(window: Window, report: Report) -> Button:
    return button(
        "fair", _("Why was this fair?"), partial(window.open, FairnessPage(report)), keys="f", brief=_("why fair")
    )


def draw_fairness(report: Report) -> list[Block]:
    """A group for each question, and then the seals, which are many."""
    asked = questions(report.header, report) if report.header else []
    blocks: list[Block] = [_draw_question(question) for question in asked]
    seals: list[Block] = [
        WaxSeal(each.title, _("sealed when laid"), each.seal, _("opened by"), each.card, each.salt, each.command)
        for question in asked
        for each in question.seals
    ]
    if seals:
        whole = _("'nodealer verify --explain FILE' prints each line in one piece.")
        blocks.append(Group(_("The seals"), [Words(f"{describe_seal_check()} {whole}"), *seals]))
    return blocks


class FairnessPage(Page):
    def __init__(self, report: Report) -> None:
        self._report = report

    def draw(self) -> Sheet:
        names = ", ".join(self._report.header.names) if self._report.header else ""
        return Sheet("fair", _("Why was this fair?"), names, draw_fairness(self._report))


def _draw_question(question: Question) -> Group:
    answer = Words(question.answer, "good" if question.is_reassuring else "warn")
    return Group(question.title, [answer, *paragraphs(question.reasons)])
