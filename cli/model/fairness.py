"""Why a game was fair, and what is not proved, from its own facts and in words that need no cryptography."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

from cli.model.verdict import caveats, describe_help
from cli.text.sentences import describe_verdict, name_of_computer
from engine.game_text import game_text
from engine.language import _, listed, plural
from p2p.judge.events import OpenedSeal
from p2p.judge.header import Header, SeatKind
from p2p.judge.verify import Report


@dataclass(frozen=True)
class Seal:
    """A face-down card that was turned over: the seal from when it was laid, and what opened it."""

    title: str
    seal: str  # in hexadecimal
    card: str
    salt: str
    command: str  # repeats the check without nodealer


@dataclass(frozen=True)
class Question:
    title: str
    answer: str  # in a word or a few
    reasons: Sequence[str]
    is_reassuring: bool
    seals: Sequence[Seal] = ()


def questions(header: Header, report: Report) -> list[Question]:
    return [
        _stacking(header, report),
        _peeking(header, report),
        _swapping(header, report),
        _help(header, report),
        _trust(header, report),
    ]


def describe_seal_check() -> str:
    return _(
        "A seal is a long number, worked out from the card and a random number called the salt. The salt keeps anyone "
        "from guessing the card. To check a seal without nodealer, run the command under it on any computer. It must "
        "print the seal. With another card, it would not."
    )


def explain_fairness(header: Header, report: Report) -> list[str]:
    """The same as lines of text."""
    lines = [_("Why was this fair?")]
    for question in questions(header, report):
        lines += ["", f"{question.title} {question.answer}", *("  " + reason for reason in question.reasons)]
        if question.seals:
            lines.append("  " + describe_seal_check())
        for each in question.seals:
            opened = _("opened by {card}, and the salt {salt}", card=each.card, salt=each.salt)
            lines += [
                "",
                "  " + each.title,
                "    " + _("seal: {seal}", seal=each.seal),
                "    " + opened,
                "    " + each.command,
            ]
    return lines


def describe_no_dealer() -> dict[str, str]:
    """How there can be a game with no dealer, for the rules page: a few paragraphs, each under its title."""
    return {
        _("Everyone shuffles"): _(
            "Think of each card as lying in a box with one padlock for every player. Each computer in turn shuffles "
            "the boxes, and proves that it slipped none in or out. If even one shuffles honestly, nobody knows the "
            "order."
        ),
        _("Only you open your cards"): _(
            "To deal you a card, all the others take their padlocks off its box. Only yours is left, so only your "
            "computer can look inside. A phone or a bot has no computer of its own, and trusts the one that runs it."
        ),
        _("Every move is signed"): _(
            "Each computer checks every step, and keeps the same signed record, the transcript. A cheat is caught at "
            "once, and anyone can check the transcript afterwards."
        ),
        _("The check words"): _(
            "At the start every screen shows four words, made from all the players' keys. Read them aloud. If they "
            "differ, someone sits between you and the others, or you are at another table."
        ),
    }


def _computers(header: Header) -> list[int]:
    return sorted({player.computer for player in header.players})


def _stacking(header: Header, report: Report) -> Question:
    title = _("Could the host stack the deck?")
    if not report.shuffled_by:
        return Question(title, _("No card was dealt."), [], True)
    shufflers = listed(name_of_computer(header, computer) for computer in report.shufflers)
    if report.shuffled_by == 1:
        told = _(
            "Only {computer} shuffled, so it could have known or chosen every card. nodealer does no such thing, "
            "but an altered copy could, and nothing here can rule that out.",
            computer=shufflers,
        )
        return Question(title, _("Yes."), [told], False)
    reasons = [
        plural(
            "{count} computer shuffled the deck in turn: {computers}.",
            "{count} computers shuffled the deck in turn: {computers}.",
            report.shuffled_by,
            computers=shufflers,
        ),
        _(
            "Each proved that it added and removed no card. To stack the deck, all of them would have had to cheat "
            "together."
        ),
    ]
    return Question(title, _("No."), reasons, True)


def _peeking(header: Header, report: Report) -> Question:
    title, names, reasons, is_private = _("Could anyone see my hand?"), header.names, [], True
    for computer in _computers(header):
        own, seats = name_of_computer(header, computer), header.seats_on(computer)
        lent = [names[seat] for seat in seats if header.players[seat].kind is not SeatKind.PERSON]
        owner = [names[seat] for seat in seats if header.players[seat].kind is SeatKind.PERSON]
        if owner:
            reasons.append(_("Only {computer} could read {name}'s hand.", name=owner[0], computer=own))
        if lent:
            reasons.append(
                _(
                    "{names} played through {computer}, which could read those cards too. nodealer never shows them "
                    "to its owner.",
                    names=listed(lent),
                    computer=own,
                )
            )
        is_private &= all(header.players[seat].kind is not SeatKind.PHONE for seat in seats)
    if _computers(header)[1:]:
        reasons.append(_("No player's computer could read a hand that another computer held."))
    if report.open_keys:
        reasons.append(_("This table had open hands, so the hands were shown to all, but only after the game."))
    if is_private:
        return Question(title, _("No."), reasons, True)
    return Question(title, _("If you played on a phone, the computer that lent your seat could."), reasons, False)


def _swapping(header: Header, report: Report) -> Question:
    title = _("Could anyone have swapped a card?")
    reasons = [
        _(
            "Every card that was played came with proof that it was dealt to that player, and had not been played "
            "before."
        )
    ]
    if report.opened:
        reasons.append(
            plural(
                "A card that is laid face down is sealed there and then, and only that same card opens its seal. "
                "{count} card was challenged, and it fitted its seal.",
                "A card that is laid face down is sealed there and then, and only that same card opens its seal. "
                "{count} cards were challenged, and each fitted its seal.",
                len(report.opened),
            )
        )
    if report.convictions:
        reasons.append(_("The cheating that was tried in this game was caught, and changed no card."))
    seals = [_seal(header, number, opening) for number, opening in enumerate(report.opened, 1)]
    return Question(title, _("No."), reasons, True, seals)


def _seal(header: Header, number: int, opening: OpenedSeal) -> Seal:
    card = game_text(header.rules.name).card_name(opening.card)
    title = _("Challenge {number}: {name}'s card", number=number, name=header.names[opening.seat])
    return Seal(title, opening.commitment.hex(), card, opening.salt.hex(), _check_command(header, opening.sealed))


def _check_command(header: Header, sealed: bytes) -> str:
    """Format 3 seals a line of text. The older formats seal bytes, which a shell cannot easily spell."""
    python = "py" if sys.platform == "win32" else "python3"
    if header.version < 3:
        return f"{python} -c \"import hashlib; print(hashlib.sha256(bytes.fromhex('{sealed.hex()}')).hexdigest())\""
    if sys.platform == "win32":
        return f"{python} -c \"import hashlib; print(hashlib.sha256(b'{sealed.decode()}').hexdigest())\""
    return f"printf '{sealed.decode()}' | {'shasum -a 256' if sys.platform == 'darwin' else 'sha256sum'}"


def _help(header: Header, report: Report) -> Question:
    title = _("Did anyone get help?")
    if report.help is None:
        return Question(
            title, _("Nobody can tell."), [_("This game is from a release that did not record help.")], False
        )
    told = _(
        "Each computer reports its own bot's moves and its hints. An altered copy of nodealer could hide them, and no "
        "computer can tell whether somebody whispered advice."
    )
    if helped := describe_help(report):
        return Question(title, _("Yes."), [*helped, told], False)
    return Question(
        title, _("None was reported."), [_("No bot moved for any person, and nobody took a hint."), told], True
    )


def _trust(header: Header, report: Report) -> Question:
    title = _("Who had to be trusted, and what is not proved?")
    trusted, reasons = list[str](), [describe_verdict(report)]
    for computer in _computers(header):
        phones = [
            header.names[seat] for seat in header.seats_on(computer) if header.players[seat].kind is SeatKind.PHONE
        ]
        if phones or report.shufflers == (computer,):
            trusted.append(own := name_of_computer(header, computer))
        if report.shufflers == (computer,):
            reasons.append(_("Everyone had to trust {computer} with the shuffle.", computer=own))
        if phones:
            reasons.append(
                _(
                    "{names} had to trust {computer}, which saw their cards and signed their moves.",
                    names=listed(phones),
                    computer=own,
                )
            )
    trusted += (header.names[seat] for seat in report.on_the_word_of if header.players[seat].kind is not SeatKind.BOT)
    reasons += caveats(report)
    reasons.append(_("No record can show who sat at each screen, or whether players told each other their cards."))
    if not trusted:
        return Question(
            title, _("Nobody had to be trusted with the cards or the scores."), reasons, not caveats(report)
        )
    return Question(title, _("Trust was needed in {names}.", names=listed(trusted)), reasons, False)
