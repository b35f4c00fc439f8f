"""Sockets: the handshake, the links between seats, addresses and discovery."""
