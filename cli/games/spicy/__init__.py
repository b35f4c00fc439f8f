"""Spicy in words and on the screen."""
