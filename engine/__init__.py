"""The rules of each game, and its bots. Pure: no clock, no I/O and no randomness of its own."""
