"""Commands, screens, the JSON-lines seat and translations."""

__version__ = "1.0.0"
