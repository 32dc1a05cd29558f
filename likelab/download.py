"""Download over HTTP, within limits, and try again where a failure is transient."""

import time
from collections.abc import Callable
from http.client import HTTPException, HTTPResponse, IncompleteRead
from typing import TypeVar
from urllib.error import HTTPError, URLError

T = TypeVar("T")

PAUSES = (0.5, 2.0, 5.0)
"""Seconds to wait before each further try."""
READ_TIMEOUT = 30
"""Seconds that a server may stay silent."""
TOTAL_TIMEOUT = 1800
"""Seconds that one download may take."""


class Refused(OSError):
    """A download that is against the build's rules, so that trying again is of no use."""


def with_retries(download: Callable[[], T]) -> T:
    """Return the result of *download*, or raise an OSError that gives the reason in plain words."""
    pauses = list(PAUSES)
    while True:
        try:
            return download()
        except (OSError, HTTPException, ValueError) as error:
            cause = error.reason if type(error) is URLError else error
            if not (pauses and _is_transient(cause)):
                raise OSError(_reason(cause)) from error
        time.sleep(pauses.pop(0))


def read_body(response: HTTPResponse, largest: float = float("inf")) -> bytes:
    body, deadline = bytearray(), time.monotonic() + TOTAL_TIMEOUT
    while len(body) + (response.length or 0) <= largest:
        if not (chunk := response.read1(2**20)):
            if response.length:
                raise IncompleteRead(bytes(body), response.length)
            return bytes(body)
        if time.monotonic() > deadline:
            raise Refused(f"it was still arriving after {TOTAL_TIMEOUT // 60} minutes")
        body += chunk
    raise Refused(f"it is larger than {largest / 1e6:g} MB")


def _is_transient(cause: object) -> bool:
    if isinstance(cause, HTTPError):
        return cause.code in (408, 429) or cause.code >= 500
    return isinstance(cause, ConnectionError | TimeoutError | IncompleteRead)


def _reason(cause: object) -> str:
    if isinstance(cause, HTTPError):
        return f"the server answered {cause.code} {cause.reason}"
    if isinstance(cause, IncompleteRead):
        return "the download was cut short"
    return getattr(cause, "strerror", None) or str(cause)
