import pytest

from cli.text.language import set_language


@pytest.fixture(autouse=True)
def english():
    set_language("en")
