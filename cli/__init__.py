"""Commands, screens, the JSON-lines seat and translations."""

__version__ = "2.0.0"
