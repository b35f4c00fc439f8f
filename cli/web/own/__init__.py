"""`nodealer web`: the owner's own page, on loopback."""
