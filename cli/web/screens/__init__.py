"""The screens of a room, which are the same for the computer's owner and for a guest."""
