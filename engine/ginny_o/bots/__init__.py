"""Ginny-O's bots."""

from collections.abc import Callable
from random import Random

from engine.contract import LEVELS, Bot, Seat
from engine.ginny_o.bots.normal import Normal

BOTS: dict[str, Callable[[Seat, Random], Bot]] = dict.fromkeys(LEVELS, lambda seat, random: Normal())
