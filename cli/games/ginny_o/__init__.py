"""Ginny-O in words and on the screen."""
