import gzip
import random
from contextlib import closing
from http.client import HTTPConnection

import pytest

from benchmarks.host import Link, hosting

FILES = {"index.html": b"<p>A lesson.</p>" * 5000, "noise.bin": random.Random(0).randbytes(250_000)}


class Clock:
    """Time that passes only in sleep, which may overrun."""

    def __init__(self, overrun=0.0):
        self.now, self.overrun = 0.0, overrun

    def sleep(self, seconds):
        self.now += seconds + self.overrun

    def link(self):
        return Link(clock=lambda: self.now, sleep=self.sleep)


def get(host, path, **headers):
    with closing(HTTPConnection(*host.server_address)) as connection:
        connection.request("GET", path, headers={"Accept-Encoding": "gzip"} | headers)
        response = connection.getresponse()
        return response, response.read()


def test_responses_share_twenty_megabits_a_second():
    clock = Clock()
    link, received = clock.link(), 0
    for pieces in zip(*(link.carry(bytes(1_250_000)) for _ in range(4)), strict=True):
        received += sum(map(len, pieces))
        assert received <= (clock.now - 0.04) * 2_500_000 + 1
    assert received == link.sent == 5_000_000
    assert clock.now == pytest.approx(2, abs=4 * 0.04 + 1e-9)


def test_waking_late_costs_no_bandwidth_and_idling_earns_none():
    clock = Clock(overrun=0.002)
    link = clock.link()
    clock.now = 100
    assert sum(map(len, link.carry(bytes(2_500_000)))) == 2_500_000
    assert clock.now == pytest.approx(100 + 0.04 + 1 + 0.002)


def test_the_host_sends_gzip_over_the_link_where_it_helps():
    clock = Clock()
    with hosting(FILES, link=clock.link()) as host:
        page, packed = get(host, "/")
        noise, raw = get(host, "/noise.bin?x=1")
        again, nothing = get(host, "/", **{"If-Modified-Since": page.headers["Last-Modified"]})
        missing, _ = get(host, "/absent")
    assert (page.version, page.headers["Content-Encoding"]) == (11, "gzip")
    assert gzip.decompress(packed) == FILES["index.html"]
    assert raw == FILES["noise.bin"]
    assert set(noise.headers) == {"Date", "Content-Type", "Content-Length", "Last-Modified"}
    assert (again.status, nothing, missing.status) == (304, b"", 404)
    assert 0 < host.link.sent - len(packed) - len(raw) < 1000  # the headers
    assert clock.now == pytest.approx(4 * 0.04 + host.link.sent / 2_500_000)


def test_the_plain_host_compresses_nothing_under_the_same_limit():
    clock = Clock()
    with hosting(FILES, plain=True, link=clock.link()) as host:
        page, body = get(host, "/index.html")
    assert (page.version, body) == (10, FILES["index.html"])
    assert clock.now == pytest.approx(0.04 + len(body) / 2_500_000, abs=1e-4)
