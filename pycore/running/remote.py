"""Answer a program's HTTP requests from the responses that the build fetched and shipped.

urllib, requests and all that rest on them connect through http.client, so the answer is given
there, by a socket that reads from a file.
"""

import io
import os
import sys
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from pycore.language import N_, gettext

WORK = "/work/"
RESERVED_FOLDER = ".likelab/"
RESPONSES = RESERVED_FOLDER + "remote/"
FAILURE = b"!"
"""Starts a file that holds no response, but the reason why the build has none."""
PORTS = {"http": 80, "https": 443}


def normalised(url: str) -> str:
    """Return one spelling for all those of an address."""
    parts = urlsplit(url)
    host = parts.netloc.lower().removesuffix(f":{PORTS.get(parts.scheme)}")
    url = parts._replace(netloc=host, path=parts.path or "/", fragment="").geturl()
    return quote(url, safe="%/:?=&+,;@!$'()*[]")


def name_for(url: str) -> str:
    """Return the file that holds the response from *url*."""
    return RESPONSES + quote(normalised(url), safe="")


def url_of(name: str) -> str:
    return unquote(name.removeprefix(RESPONSES))


class RecordedSocket:
    """What http.client needs of a socket."""

    def __init__(self, origin: str) -> None:
        self.origin, self.response = origin, b""

    def sendall(self, request: bytes) -> None:
        self.response = self.response or self._answer(request)

    def makefile(self, mode: str) -> io.BytesIO:
        return io.BytesIO(self.response)

    def _answer(self, request: bytes) -> bytes:
        method, target, _ = request.decode("latin-1").split(" ", 2)
        url = self.origin + target
        if method not in ("GET", "HEAD"):
            message = N_("Programs here have no network, so they cannot {method} to {url}.")
            raise _no_network(gettext(message, method=method, url=url))
        if not os.path.exists(path := WORK + name_for(url)):
            message = N_(
                "Programs here have no network, and this site holds no copy of {url}. Download "
                "the file, add it in the playground with Add files, and open it by its name."
            )
            raise _no_network(gettext(message, url=url))
        with open(path, "rb") as file:
            response = file.read()
        if response.startswith(FAILURE):
            raise _no_network(response[1:].decode())
        return response

    def settimeout(self, seconds: float | None) -> None:
        pass

    def close(self) -> None:
        pass


def _no_network(message: str) -> OSError:
    error = OSError(message)
    vars(error)["lacks"] = "network"
    return error


def connect(connection: Any) -> None:
    """Take the place of HTTPConnection.connect."""
    scheme = "https" if connection.default_port == PORTS["https"] else "http"
    host = f"[{connection.host}]" if ":" in connection.host else connection.host
    port = "" if connection.port == connection.default_port else f":{connection.port}"
    connection.sock = RecordedSocket(f"{scheme}://{host}{port}")
    connection.is_verified = True  # Or urllib3 would warn. The build checked the certificate.


def inject_into_urllib3() -> None:
    """Take the place of urllib3's own support for Emscripten, which calls JavaScript."""
    module = sys.modules["urllib3.connection"]
    module.HTTPConnection.connect = module.HTTPSConnection.connect = connect
