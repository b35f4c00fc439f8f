"""`nodealer watch`: enter a room as `join` does, but take no seat."""

from cli.commands.join import run

__all__ = ["run"]
