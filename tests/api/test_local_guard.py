"""With --auth unset, the daemon serves only its own machine: no web page, and nothing behind a proxy."""

import socket

import pytest

from harness.catalog import Namespace
from harness.network import LOOPBACK
from harness.waiting import PATIENCE_S

FOREIGN = [
    ("Host", "catalog.example"),
    ("Host", "localhost.example"),
    ("Host", "127.0.0.1.example:8181"),
    ("Origin", "https://page.example"),
    ("Origin", "http://localhost.example"),
    ("Origin", "null"),
    ("Forwarded", "for=192.0.2.1"),
    ("X-Forwarded-For", "192.0.2.1"),
    ("X-Forwarded-Host", "catalog.example"),
]


@pytest.mark.parametrize(("header", "value"), FOREIGN)
def test_a_request_from_elsewhere_is_refused_and_changes_nothing(daemon, table, header, value):
    foreign = table.via(daemon.client(headers={header: value}))
    foreign.load().error(403, "ForbiddenException")
    foreign.drop().error(403, "ForbiddenException", says="--auth")
    assert table.exists()


def test_so_is_what_nginx_passes_on_with_its_defaults(daemon):
    request = f"GET /v1/config HTTP/1.0\r\nHost: 127.0.0.1:{daemon.port}\r\nConnection: close\r\n\r\n"
    with socket.create_connection((LOOPBACK, daemon.port), PATIENCE_S) as connection:
        connection.sendall(request.encode())
        with connection.makefile() as replies:
            reply = replies.read()
    assert reply.split()[1] == "403"
    assert "through a proxy" in reply


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:{}", "127.0.0.1:{}", "[::1]:{}"])
def test_every_name_of_this_machine_is_accepted(daemon, client, host):
    client.get("/v1/config", headers={"Host": host.format(daemon.port)}).ok()


def test_the_daemons_own_origin_is_accepted(daemon, client):
    client.get("/v1/config", headers={"Origin": daemon.url}).ok()


@pytest.mark.parametrize("authorization", ["Bearer None", "Basic !", ""])
def test_authorization_is_ignored(client, authorization):
    client.get("/v1/namespaces", headers={"Authorization": authorization}).ok()


def test_auth_none_lifts_the_guard(cluster):
    client = cluster.start(auth="none").client(headers=dict(FOREIGN))
    Namespace.fresh(client).table().create().ok()
