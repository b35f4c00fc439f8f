"""Each game in words and on the screen. `engine/games.py` lists them."""
