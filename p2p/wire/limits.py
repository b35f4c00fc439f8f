"""Every limit on what a peer or a file may hold. All are far above real use; docs/security.md lists them."""

KIB = 1024
MIB = 1024 * KIB

SEATS = 8
NAME_LENGTH = 24
CHAT_LENGTH = 200
LIST_LENGTH = 64
OWN_HOSTS = 6  # of this computer's interfaces that a node names to others
ADDRESSES = 2 * OWN_HOSTS  # that one seat advertises: its own port, and the node's lasting one

MESSAGE_BYTES = 64 * KIB
PACKET_BYTES = 768 * KIB  # a vote may quote two messages against each of five seats
LINK_FRAME_BYTES = 16 * KIB  # the most that a stranger can make ZeroMQ hold for one connection
HANDSHAKE_FRAME_BYTES = 32 * KIB
TRANSCRIPT_BYTES = 256 * MIB

EARLY_MESSAGES = 256  # waiting for their step, from one seat
EARLY_BYTES = 2 * MIB
VOTES_KEPT = 4  # from one seat

PACKETS_A_SECOND = 1000  # from one seat
BYTES_A_SECOND = 8 * MIB
QUEUED_PACKETS = 16  # inside ZeroMQ, for one connection
STATUSES_A_SECOND = 10
BALLOTS_A_SECOND = 2
CHATS_A_SECOND = 2
CONNECTIONS_A_SECOND = 2  # by one seat
HANDSHAKE_CONNECTIONS = 32
