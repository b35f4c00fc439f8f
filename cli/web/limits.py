"""Every limit on what a browser may ask. All are far above real use; docs/security.md lists them."""

from p2p.wire.limits import KIB

CONNECTIONS = 128
CONNECTIONS_FROM_ONE_ADDRESS = 48  # a browser opens six to load a page
REQUEST_SECONDS = 20.0  # for which a connection may stay without becoming a page's socket
REQUESTS_A_SECOND = 100  # from one address

MESSAGE_BYTES = 16 * KIB
MESSAGES_A_SECOND = 30
SILENT_SECONDS = 6.0  # after so long a page is pinged, and after as long again it counts as gone
STALLED_SECONDS = 10.0  # for which a page may leave a state unread

TABS = 4  # with one token
TABS_AT_INVITATION = 16
GUESTS = 8  # at one time
GUESTS_REMEMBERED = 200
NEW_GUESTS_A_MINUTE = 12
