"""Addresses that the build fetches. Every server is on loopback, and so is every name."""

import io
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.etree import ElementTree

import pytest
from PIL import Image
from support.courses import write_course

from likelab import download
from likelab.course.files import network, remote
from likelab.course.files.remote import Remote
from likelab.errors import CourseError

OUTSIDE, INSIDE = "127.0.0.2", "127.0.0.1"
"""In these tests the first stands for the internet, and the second for the builder's network."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        answers = self.server.answers.get(self.path, [(404, {}, b"")])
        status, headers, body = answers.pop(0) if len(answers) > 1 else answers[0]
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def names(monkeypatch):
    """What each host name resolves to, in turn. No other name resolves."""
    names = {"outside.test": [OUTSIDE], "inside.test": [INSIDE]}

    def resolve(host, port, *args, **options):
        found = [host] if host in (OUTSIDE, INSIDE) else names.get(host)
        if not found:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        address = found.pop(0) if len(found) > 1 else found[0]
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port or 0))]

    is_public = network.is_public
    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(network, "is_public", lambda ip: ip == OUTSIDE or is_public(ip))
    monkeypatch.setattr(network, "is_neighbour", lambda ip: False)
    monkeypatch.setattr(download, "PAUSES", (0, 0))
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.delenv("LIKELAB_FETCH_REMOTE", raising=False)
    return names


def serving(address, name):
    try:
        server = ThreadingHTTPServer((address, 0), Handler)
    except OSError:
        pytest.skip(f"this system has no loopback address {address}")
    server.requests, server.answers = [], {"/x.csv": [(200, {}, name.encode())]}
    server.url = f"http://{name}.test:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def outside(names):
    yield from serving(OUTSIDE, "outside")


@pytest.fixture
def inside(names):
    yield from serving(INSIDE, "inside")


def body(folder, url, table=None):
    return Remote(folder, table or {}).response(url).read_bytes().partition(b"\r\n\r\n")[2]


def test_an_address_is_fetched_once_by_way_of_its_redirects(tmp_path, outside):
    outside.answers["/old"] = [(503, {}, b""), (302, {"Location": "/x.csv"}, b"")]
    assert [body(tmp_path, outside.url + "/old") for _ in range(2)] == [b"outside"] * 2
    assert outside.requests == ["/old", "/old", "/x.csv"]


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        ((404, {}, b""), "404"),
        ((200, {"Content-Length": "9"}, b"short"), "cut short"),
        ((200, {"Content-Length": "2000"}, b""), "larger than 0.001 MB"),
        ((200, {}, bytes(2000)), "larger than 0.001 MB"),
        ((302, {"Location": "/x.csv"}, b""), "redirects more than"),
        ((302, {"Location": "file:///x.csv"}, b""), "not an http"),
    ],
)
def test_a_failure_gives_its_reason(tmp_path, outside, monkeypatch, answer, told):
    monkeypatch.setattr(remote, "LARGEST_FILE", 1000)
    outside.answers["/x.csv"] = [answer]
    with pytest.raises(OSError, match=told):
        body(tmp_path, outside.url + "/x.csv")


def test_the_builders_network_is_reached_only_through_an_entry(tmp_path, outside, inside):
    outside.answers["/in"] = [(302, {"Location": inside.url + "/x.csv"}, b"")]
    by_way_of_outside = {"https://example.test/": outside.url + "/"}
    for url, table in [
        (inside.url + "/x.csv", {}),
        (f"http://{INSIDE}:{inside.server_port}/x.csv", {}),
        (outside.url + "/in", {}),
        ("https://example.test/in", by_way_of_outside),
    ]:
        with pytest.raises(OSError, match="own machine or network"):
            body(tmp_path, url, table)
    table = {"https://example.test/data/": inside.url + "/data/"}
    with pytest.raises(OSError, match="leads out"):
        body(tmp_path, "https://example.test/data/%2e%2e/x.csv", table)
    assert inside.requests == []
    assert body(tmp_path, inside.url + "/x.csv", {inside.url: inside.url}) == b"inside"
    with pytest.raises(OSError, match="own machine or network"):
        body(tmp_path, inside.url + "/x.csv")


def test_the_address_that_was_checked_is_the_one_used(tmp_path, names, outside):
    names["outside.test"] = [OUTSIDE, INSIDE]
    assert body(tmp_path, outside.url + "/x.csv") == b"outside"


def test_which_numbers_are_the_internets():
    own = "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 ::1"
    own += " fe80::1 fd00::1 fec0::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::a00:1"
    assert [address for address in own.split() if network.is_public(address)] == []
    assert all(map(network.is_public, ["93.184.216.34", "2606:2800::1", "64:ff9b::5db8:d822"]))
    assert network.is_neighbour(INSIDE)


def test_with_fetching_off_only_entries_are_fetched(tmp_path, outside, inside, monkeypatch):
    monkeypatch.setenv("LIKELAB_FETCH_REMOTE", "0")
    inside.answers["/out"] = [(302, {"Location": outside.url + "/x.csv"}, b"")]
    table = {"https://example.test/": inside.url}
    for url in (outside.url + "/x.csv", "https://example.test/out"):
        with pytest.raises(OSError, match="LIKELAB_FETCH_REMOTE"):
            body(tmp_path, url, table)
    assert outside.requests == []
    assert body(tmp_path, "https://example.test/x.csv", table) == b"inside"


def test_the_longest_entry_leads_to_a_file_of_the_course(tmp_path, monkeypatch):
    monkeypatch.setenv("LIKELAB_FETCH_REMOTE", "0")
    write_course(tmp_path, {"copies/é x.csv": "folder", "one.csv": "file", "copies/.env": "key"})
    table = {"https://a.test/d": "copies/", "https://A.test:443/d/1?v=2": "one.csv"}
    assert body(tmp_path, "https://a.test/d/%C3%A9%20x.csv?raw=1", table) == b"folder"
    assert body(tmp_path, "https://a.test/d/1?v=2#top", table) == b"file"
    for path in ("d/.env", "d/../one.csv", "dé x.csv", "d/absent.csv"):
        with pytest.raises(OSError):
            body(tmp_path, f"https://a.test/{path}", table)


@pytest.mark.parametrize(
    ("address", "place"),
    [("a.test/", "."), ("https://a.test/", "absent"), ("https://a.test/", "../")],
)
def test_a_faulty_entry_is_an_error_at_its_line(tmp_path, address, place):
    write_course(tmp_path, {"course.toml": f'[remote]\n"{address}" = "{place}"'})
    with pytest.raises(CourseError, match=r"course.toml:2: .* in \[remote\]"):
        Remote(tmp_path, {address: place})


def test_pictures_are_told_by_their_contents_and_listed(tmp_path):
    Image.new("L", (2, 2)).save(png := io.BytesIO(), "png")
    svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="5 5 40 30"><script>1</script></svg>'
    write_course(tmp_path, {"a": png.getvalue(), "b.svg": svg, "c.png": "<html>Sign in</html>"})
    source = Remote(tmp_path, {"https://a.test/": "."})
    assert source.picture("https://a.test/a") == ("a.png", png.getvalue())
    drawing = ElementTree.fromstring(source.picture("https://a.test/b.svg")[1])
    assert drawing.get("viewBox") == "0 0 40 30"
    assert [part.tag.rpartition("}")[2] for part in drawing.iter()] == ["svg", "image"]
    assert source.picture("https://a.test/c.png") is None
    copied, missing = source.notes([])
    assert "a.test/b.svg" in copied and "c.png: it is not a picture" in missing
