"""Spicy's bots."""

from collections.abc import Callable
from random import Random

from engine.contract import Bot, Seat
from engine.spicy.bots.easy import Easy
from engine.spicy.bots.hard import Hard
from engine.spicy.bots.normal import Normal

BOTS: dict[str, Callable[[Seat, Random], Bot]] = {"easy": Easy, "normal": Normal, "hard": Hard}
