"""The order `phones`, with which a lender at a prompt invites guests and looks after them."""

from cli.web.phones.desk import PhoneDesk
from engine.text import Problem
from engine.typed import fold


def obey(desk: PhoneDesk, text: str) -> bool:
    """Whether the invitation was asked for, and had already been shown. Raises `Problem`."""
    word, *rest = text.split(maxsplit=1) or [""]
    name, was_lending = "".join(rest), bool(desk.status)
    match fold(word).strip("\"'`“”„.!"):
        case "" | "https" as how:
            desk.invite(https=bool(how))
            return was_lending
        case "renew" | "odnow":
            desk.renew()
        case "remove" | "usun":
            desk.remove(name)
        case "bot":
            desk.stand_in(name)
        case "yes" | "tak":
            desk.answer_claim(name, agreed=True)
        case "no" | "nie":
            desk.answer_claim(name, agreed=False)
        case _:
            raise Problem("After 'phones' comes nothing, https, renew, or one of remove, bot, yes and no with a name.")
    return False
