"""Ask the internet for one address, and never the builder's own machine or network.

Otherwise a book could publish whatever it found there.
"""

import socket
from contextlib import suppress
from functools import partial
from http.client import HTTPConnection, HTTPResponse, HTTPSConnection
from ipaddress import IPv6Address, IPv6Network, ip_address, ip_network
from typing import Any
from urllib.parse import urlsplit
from urllib.request import AbstractHTTPHandler, OpenerDirector, ProxyHandler, Request

from likelab.download import READ_TIMEOUT, Refused

NAT64 = IPv6Network("64:ff9b::/96")


def request(url: str, *, may_be_local: bool) -> HTTPResponse:
    """Return the server's answer, whatever its status. Redirects are left to the caller."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise Refused(f"{url} is not an http or https address")
    opener = OpenerDirector()
    opener.add_handler(ProxyHandler())
    opener.add_handler(_Handler(None if may_be_local else _public_addresses(parts.hostname)))
    response: HTTPResponse = opener.open(
        Request(url, headers={"User-Agent": "Likelab"}), None, READ_TIMEOUT
    )
    return response


def is_public(address: str) -> bool:
    """Return whether an IP address is one of the internet's, however IPv6 may wrap it."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        inner = ip_address(ip.packed[-4:]) if ip in NAT64 else ip.ipv4_mapped or ip.sixtofour
        if inner:
            return is_public(str(inner))
        if ip.is_site_local:
            return False
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


def is_neighbour(address: str) -> bool:
    """Return whether *address* is in this machine's subnet, as it may be where that is public."""
    family, prefix = (socket.AF_INET6, 64) if ":" in address else (socket.AF_INET, 24)
    with suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as probe:
        probe.connect((address, 80))  # This sends nothing. It only chooses a route.
        return ip_address(address) in ip_network((probe.getsockname()[0], prefix), strict=False)
    return False


def _public_addresses(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    addresses = [str(place[0]) for *_, place in found]
    if not all(is_public(address) and not is_neighbour(address) for address in addresses):
        raise Refused(f"{host} is on the builder's own machine or network")
    return addresses


class _Handler(AbstractHTTPHandler):
    """Connects to the addresses that were checked, as a second look-up might give others."""

    def __init__(self, addresses: list[str] | None) -> None:
        super().__init__()
        self.addresses = addresses

    def http_open(self, request: Request) -> HTTPResponse:
        is_direct = request.host == urlsplit(request.full_url).netloc  # If not, it is a proxy's.
        kind = HTTPSConnection if request.type == "https" else HTTPConnection

        def connection(host: str, **options: Any) -> HTTPConnection:
            made = kind(host, **options)
            if self.addresses and is_direct:
                vars(made)["_create_connection"] = partial(_connect, self.addresses)
            return made

        return self.do_open(connection, request)

    https_open = http_open
    http_request = https_request = AbstractHTTPHandler.do_request_


def _connect(addresses: list[str], place: tuple[str, int], *options: Any) -> socket.socket:
    for address in addresses[:-1]:
        with suppress(OSError):
            return socket.create_connection((address, place[1]), *options)
    return socket.create_connection((addresses[-1], place[1]), *options)
