"""NODEALER_SOAK=1 runs the tests at full length."""

import os

SOAK = os.environ.get("NODEALER_SOAK") == "1"


def how_many(quick, soak):
    return soak if SOAK else quick
