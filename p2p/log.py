"""Logging for faults. Nothing in the log may be a key, a code or a hidden card, so it never quotes a value."""

import logging
import traceback

FILE_NAME = "nodealer.log"

logging.getLogger("p2p").addHandler(logging.NullHandler())  # the interface decides where records go


def log_internal_error(error: BaseException) -> None:
    """The tracebacks and the types of an exception and its causes. Their messages could quote a secret."""
    lines: list[str] = []
    seen: list[BaseException] = []
    cause: BaseException | None = error
    while cause and cause not in seen:
        seen.append(cause)
        lines += ["Traceback (most recent call last):\n", *traceback.format_tb(cause.__traceback__)]
        lines.append(f"{type(cause).__qualname__}\n")
        cause = cause.__cause__ or cause.__context__
    logging.getLogger(__name__).error("internal error\n%s", "".join(lines).rstrip())
