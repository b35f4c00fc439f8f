"""Words to say aloud: a table's check words, and its code. They read alike in English and Polish."""

import re
import secrets

from crypto.hashing import digest
from engine.text import Problem
from engine.typed import fold

_LIST = """
album alfa alibi aloha amigo amulet antena arena aroma atlas atom aura auto avatar bagel balkon balsam bambus banan
banjo bank baron basket bazar beton bikini bingo bistro bizon blues boa bonsai bonus boss bravo bufet bumerang burger
cargo cobra comet cowboy curry cyber dalia delfin delta denim derby diesel dingo diploma disco doktor dolar domino
donut dragon dynamo echo ekran elf epos espresso euro falafel fauna festival figura film fiord flamingo flora folk
forum foto fresko futbol galop gamma gekon genius gitara gladiator globus golf gondola gorilla granit gratis guru
hamak harmonia helium hobby horizon hotel humor hydrant ideal igloo iguana indigo internet jaguar jazz jeans jubiler
judo jumbo junior jupiter kabaret kajak kakao kaktus kanon karate karma kebab kilo kimono kiosk kiwi koala kokos
kompas kosmos kredit laguna lama lampa laptop laser lasso lava legenda lemur limit lord lotos luna magma magnet mango
mars maska medal melon menu meteor metro mikro minus model moment motor mural musical nektar neon neptun ninja nomad
nylon oasis ocean olimp omega opal opera orbit origami panda papaya park pedal pelikan piano pilot pingpong pirat
pizza planet pluton polo poncho popcorn portal puma puzzle quiz radar radio rebus relax risotto robot rodeo rubin
rumba safari saga salami salsa samba saturn sauna sezam sigma slalom sofa solo sombrero sonar sport start studio sushi
symbol talent tango taxi tempo tennis tiramisu toast tofu tornado totem traktor tuba tundra tunel turbo ukulele ultra
uniform vanilla veto video viking vulkan wagon weekend western wigwam yeti yoga zebra zenit zero zigzag zodiak zombie
zorro
"""
WORDS = tuple(_LIST.split())
_CHECK_WORDS, _CODE_WORDS = 4, 3
_LONGEST_CODE = 200


def check_words(coin: bytes) -> str:
    """From the coin, which hashes the table's id with tosses that were fixed unseen.

    Words from the id alone would let a host search for two tables that share them, and seat two players at one each.
    """
    return " ".join(WORDS[byte] for byte in digest("check-words", coin)[:_CHECK_WORDS])


def new_code() -> str:
    return "-".join(secrets.choice(WORDS) for _ in range(_CODE_WORDS))


def read_code(typed: str) -> str:
    """The same code, whatever the letter case, the accents and the marks between its words."""
    words = re.findall(r"[^\W_]+", fold(typed[: _LONGEST_CODE + 1]))
    if not words or len(typed) > _LONGEST_CODE:
        raise Problem(
            "A code is a few words, such as tango-panda-radio, of at most {limit} characters.", limit=_LONGEST_CODE
        )
    return "-".join(words)
