"""Ginny-O's bots."""

from collections.abc import Callable
from random import Random

from engine.contract import Bot, Seat
from engine.ginny_o.bots.easy import Easy
from engine.ginny_o.bots.hard import Hard
from engine.ginny_o.bots.normal import Normal

BOTS: dict[str, Callable[[Seat, Random], Bot]] = {
    "easy": lambda _seat, random: Easy(random),
    "normal": lambda _seat, _random: Normal(),
    "hard": lambda _seat, _random: Hard(),
}
