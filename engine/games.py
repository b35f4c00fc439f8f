"""Every game there is."""

from engine import ginny_o, spicy

GAMES = {rules.name: rules for rules in (spicy.RULES, ginny_o.RULES)}
