import asyncio
import gzip
import os
import shutil
import socket
import ssl
import subprocess
import threading
from dataclasses import replace

import pytest

from evaluator.model.limits import Limits
from evaluator.outside import Answer, RefusedError, Store, Supply
from evaluator.outside.fetching import LARGEST_FILE
from evaluator.outside.policy import vet_addresses, vet_url
from tests.browser.stage import Reply
from tests.outside.cdn import PUBLIC, mock_cdn
from tests.tools import need

GZIP = {"Content-Encoding": "gzip"}


@pytest.fixture
def cdn():
    files = {
        "/a.js": Reply("a()", type="text/javascript", headers={"Set-Cookie": "id=1"}),
        "/b.js": Reply(gzip.compress(b"b()"), headers=GZIP),
        "/bomb": Reply(gzip.compress(bytes(LARGEST_FILE + 1), 1), headers=GZIP),
        "/huge": Reply(bytes(LARGEST_FILE + 1)),
        "/mega": Reply(bytes(1 << 20)),
        "/torn": Reply("half", headers={"Content-Length": "100"}),
        "/moved": Reply(status=302, headers={"Location": "http://inside.test/a.js"}),
        "/busy": Reply(status=429),
    }
    with mock_cdn(files) as cdn:
        yield cdn


@pytest.mark.parametrize(
    "url",
    [
        "ftp://cdn.test/a",
        "file:///a",
        "http://cdn.test:22/",
        "https://cdn.test:80/",
        "http://user:word@cdn.test/",
        "http://localhost/",
        "http://app.localhost./",
        "http://printer/",
        "http://[::1]/",
        "http://[/",
        "http://cdn.test/a\r\nHost: b",
        "http://cdn.test/" + "a" * 5000,
    ],
    ids=lambda url: repr(url[:30]),
)
def test_addresses_that_are_refused_by_their_looks(url):
    with pytest.raises(RefusedError):
        vet_url(url)


@pytest.mark.parametrize(
    "address",
    "127.0.0.2 10.0.0.7 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 "  # noqa: SIM905
    "::1 fe80::1 fc00::1 ::ffff:10.0.0.7 64:ff9b::a00:7".split(),
)
def test_one_address_that_is_not_public_refuses_the_name(address):
    vet_addresses([PUBLIC])
    with pytest.raises(RefusedError):
        vet_addresses([PUBLIC, address])


def test_the_checked_address_is_connected_to_and_nothing_private_is_sent_or_kept(cdn):
    assert cdn.fetcher.get("http://cdn.test/a.js?v=1") == Answer(200, {"content-type": "text/javascript"}, b"a()")
    assert cdn.connections == [(PUBLIC, 80)]
    ((path, headers),) = cdn.requests
    assert (path, headers["Host"]) == ("/a.js?v=1", "cdn.test")
    assert set(headers) == {"Host", "User-Agent", "Accept", "Accept-Encoding", "Connection"}


def test_a_private_name_is_never_connected_to_and_a_redirect_is_not_followed(cdn):
    target = cdn.fetcher.get("http://cdn.test/moved").headers["location"]
    with pytest.raises(RefusedError):
        cdn.fetcher.get(target)
    assert cdn.connections == [(PUBLIC, 80)]


def test_packed_large_and_torn_answers(cdn):
    assert cdn.fetcher.get("http://cdn.test/b.js").body == b"b()"
    for path in ("bomb", "huge"):
        with pytest.raises(RefusedError, match="larger than 20 MB"):
            cdn.fetcher.get(f"http://cdn.test/{path}")
    with pytest.raises(ConnectionError, match="broke off"):
        cdn.fetcher.get("http://cdn.test/torn")


def test_the_certificate_must_be_trusted_and_bear_the_name(cdn, tmp_path):
    need(shutil.which("openssl"), "openssl")
    pem = tmp_path / "cdn.pem"
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=cdn.test -addext"
    command = [*making.split(), "subjectAltName=DNS:cdn.test", "-keyout", pem, "-out", pem]
    subprocess.run(command, check=True, capture_output=True)
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.load_cert_chain(pem)

    def answer(plain):
        try:
            with server.wrap_socket(plain, server_side=True) as secure:
                secure.recv(4096)
                secure.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok")
        except OSError:
            plain.close()

    def connect(_address, port):
        assert port == 443
        near, far = socket.socketpair()
        threading.Thread(target=answer, args=(far,), daemon=True).start()
        return near

    usual = replace(cdn.fetcher, connect=connect)
    trusting = replace(usual, trust=lambda: ssl.create_default_context(cafile=pem))
    assert trusting.get("https://cdn.test/").body == b"ok"
    for fetcher, url in ((trusting, "https://other.test/"), (usual, "https://cdn.test/")):
        with pytest.raises(ssl.SSLCertVerificationError):
            fetcher.get(url)


def one_run(cdn, folder, *paths, **limits):
    async def get_all():
        supply = Supply(cdn.fetcher, Store(folder), Limits(**limits))
        return [(await asyncio.gather(supply.get(f"http://cdn.test/{p}"), return_exceptions=True))[0] for p in paths]

    return [getattr(result, "status", type(result)) for result in asyncio.run(get_all())]


def test_a_rerun_fetches_only_what_failed(cdn, tmp_path):
    for _ in range(2):
        assert one_run(cdn, tmp_path, "a.js", "a.js", "busy", "busy") == [200, 200, ConnectionError, ConnectionError]
    assert [path for path, _ in cdn.requests] == ["/a.js", "/busy", "/busy"]


def test_the_limits_of_a_run(cdn, tmp_path):
    assert one_run(cdn, tmp_path, "a.js", "b.js", "a.js", outside_files=1) == [200, RefusedError, 200]
    assert one_run(cdn, tmp_path, "mega", "a.js", outside_megabytes=1) == [200, RefusedError]


def test_a_damaged_file_is_no_answer_and_the_oldest_goes_first(tmp_path):
    store, answer = Store(tmp_path, most_bytes=1500), Answer(200, {}, bytes(1000))
    store.write("old", answer)
    (old,) = tmp_path.iterdir()
    os.utime(old, (0, 0))
    store.write("new", answer)
    store.prune()
    assert (store.read("old"), store.read("new")) == (None, answer)
    (new,) = tmp_path.iterdir()
    new.write_bytes(new.read_bytes()[:-1])
    assert store.read("new") is None
