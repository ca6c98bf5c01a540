"""The policy alone. No address here is connected to."""

import pytest

from evaluator.sandbox.hosts import is_allowed, is_local, is_public, is_trusted


@pytest.mark.parametrize(
    ("pattern", "host", "allowed"),
    [
        ("cdn.example", "cdn.example", True),
        ("CDN.example.", "cdn.example", True),
        ("https://cdn.example/lib.js", "cdn.example", True),
        ("cdn.example:443", "cdn.example", True),
        ("bücher.example", "xn--bcher-kva.example", True),
        ("*.cdn.example", "a.b.cdn.example", True),
        ("cdn.example:8443", "cdn.example", False),
        ("cdn.example", "a.cdn.example", False),
        ("cdn.example", "cdn.example.other", False),
        ("*.cdn.example", "cdn.example", False),
        ("*.cdn.example", "othercdn.example", False),
        ("*", "cdn.example", False),
        ("[", "cdn.example", False),
    ],
)
def test_patterns(pattern, host, allowed):
    assert is_allowed(host, 443, [pattern]) is allowed


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.2", "0.0.0.0", "10.0.0.1", "172.16.0.1", "192.168.0.1", "100.64.0.1", "169.254.0.1", "224.0.0.1"),
        *("::1", "::", "fe80::1", "fd00::1", "fec0::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
def test_inner_addresses_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["11.0.0.1", "::ffff:11.0.0.1", "2600::1"])
def test_other_addresses_are_public(address):
    assert is_public(address)


@pytest.mark.parametrize("host", ["localhost.example", "notlocalhost", "127.0.0.1.example"])
def test_look_alikes_are_not_local(host):
    assert not is_local(host)


@pytest.mark.parametrize(
    ("pattern", "host", "trusted"),
    [
        ("localhost:8080", "localhost", True),
        ("localhost:8081", "localhost", False),
        ("localhost", "localhost", False),
        ("*.localhost:8080", "a.localhost", False),
        ("models.internal", "models.internal", True),
    ],
)
def test_on_this_machine_only_a_named_port_is_trusted(pattern, host, trusted):
    assert is_trusted(host, 8080, [pattern]) is trusted
