"""Clients that are many, slow or half gone cost only their own connections."""

import json
import os
import resource
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from harness import build
from harness.catalog import Namespace
from harness.client import Client
from harness.waiting import wait_until
from harness.wire import Wire

COMMIT = json.dumps(build.commit(build.set_properties({"a": "1"}))).encode()

# Long enough that a busy machine does not make a client that trickles look silent.
IDLE_TIMEOUT = "4s"


@pytest.fixture
def wires():
    """Opens connections, as many as the system allows, and closes them after the test."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with ExitStack() as opened:
        yield lambda client: opened.enter_context(Wire(client))


def without_tls(client: Client) -> Client:
    return Client(client.url)


def test_5000_idle_connections_are_kept_and_others_are_served(start, wires):
    _, table = start(idle_timeout="10m")
    idle = [wires(table.client if number % 50 == 0 else without_tls(table.client)) for number in range(5000)]

    table.append()

    for wire in idle[::50]:
        wire.send(wire.head("GET", table.path))
        wire.reply().ok()


def test_requests_that_exactly_fill_a_batch_of_events_are_served(cluster, wires):
    one_io_thread = {"preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])}
    daemon = cluster.start(idle_timeout="10m", account=one_io_thread)
    client = daemon.client()
    batch = [wires(client) for _ in range(128)]

    def ask():
        for wire in batch:
            wire.send(wire.head("GET", "/health/live"))

    ask()
    assert all(wire.reply().ok() for wire in batch)

    with daemon.paused():
        ask()

    assert all(wire.reply().ok() for wire in batch)


def test_connections_leave_descriptors_for_commits(cluster, wires):
    low_limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))}
    daemon = cluster.start(idle_timeout="10m", account=low_limit)
    table = Namespace.fresh(daemon.client()).table()
    table.create().ok()

    first, *_, last = [wires(table.client) for _ in range(1100)]

    last.reply().error(503, says="limit of 512 connections")
    first.send(first.head("POST", table.path, f"Content-Length: {len(COMMIT)}") + COMMIT)
    first.reply().ok()
    assert any("limit on open files" in line["message"] for line in daemon.log())


def test_a_trickle_is_cut_off_wherever_in_a_request_it_is(start, wires):
    daemon, table = start(idle_timeout=IDLE_TIMEOUT)
    client = table.client
    line, header, later, trailer = trickling = [wires(client) for _ in range(4)]
    line.send(b"GET /")
    header.send(header.head("GET", table.path).removesuffix(b"\r\n") + b"X-Slow: ")
    later.send(later.head("GET", table.path))
    later.reply().ok()
    trailer.send(trailer.head("POST", table.path, "Transfer-Encoding: chunked"))
    trailer.send(b"%x\r\n%s\r\n0\r\nX-Slow: " % (len(COMMIT), COMMIT))
    busy = wires(client)

    def trickle():
        for wire in trickling:
            with suppress(OSError):
                wire.send(b"x")
        busy.send(busy.head("GET", table.path))
        busy.reply().ok()
        return daemon.stderr.count("a connection was cut off") == len(trickling)

    wait_until(trickle, "every trickle to be cut off")

    for wire in trickling:
        said = wire.read_to_end()
        assert client.tls or (said.startswith(b"HTTP/1.1 400") and b"arriving too slowly" in said)
    assert trickle()
    assert "a" not in table.metadata()["properties"]


@pytest.mark.parametrize("start", ["secured"], indirect=True)
def test_a_handshake_that_trickles_is_cut_off(start, wires):
    _, table = start(idle_timeout=IDLE_TIMEOUT)
    wire = wires(without_tls(table.client))
    wire.send(b"\x16\x03\x01\x20\x00")  # the beginning of a long record

    def is_cut_off():
        with suppress(ConnectionError):
            wire.send(b"x")
        return wire.has_news(within_s=0.1)

    wait_until(is_cut_off, "the handshake to be cut off")
    assert wire.read_to_end()[:1] in (b"", b"\x15")  # at most an alert


def test_a_reply_that_is_never_read_is_given_up(start, wires):
    daemon, table = start(idle_timeout=IDLE_TIMEOUT)
    size = 16 * 1024**2  # more than the sockets' buffers hold
    large = table.namespace.table("large")
    large.create(properties={"filler": "x" * size}).ok()
    deaf = [wires(table.client) for _ in range(8)]

    for wire in deaf:
        wire.send(wire.head("GET", large.path))
    table.append()

    wait_until(lambda: daemon.stderr.count('"delivery":"incomplete"') == len(deaf), "the daemon to give up")
    assert len(deaf[0].read_to_end()) < size


def unsent_bytes(port: int) -> int:
    """What the kernel holds for sending on the connections to a port."""
    sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    own = [fields for fields in sockets if int(fields[1].partition(":")[2], 16) == port]
    return sum(int(fields[4].partition(":")[0], 16) for fields in own)


def test_replies_that_are_not_read_are_not_copied_into_the_kernel(start, wires):
    daemon, table = start(idle_timeout="10m")
    large = table.namespace.table("large")
    large.create(properties={"filler": "x" * 8 * 1024**2}).ok()
    deaf = [wires(table.client) for _ in range(20)]

    for wire in deaf:
        wire.send(wire.head("GET", large.path))
    wait_until(lambda: unsent_bytes(daemon.port) > len(deaf) * 32 * 1024, "the replies to back up")
    assert len(deaf[0].reply().ok()["metadata"]["properties"]["filler"]) == 8 * 1024**2

    assert unsent_bytes(daemon.port) < len(deaf) * 256 * 1024


def test_a_client_that_closes_its_half_too_early_is_let_go(start, wires):
    _, table = start(idle_timeout=IDLE_TIMEOUT)
    in_headers, in_body, in_chunks = halves = [wires(table.client) for _ in range(3)]
    in_headers.send(in_headers.head("POST", table.path)[:-4])
    in_body.send(in_body.head("POST", table.path, f"Content-Length: {len(COMMIT) + 1}") + COMMIT)
    in_chunks.send(in_chunks.head("POST", table.path, "Transfer-Encoding: chunked"))
    in_chunks.send(b"%x\r\n%s\r\n" % (len(COMMIT), COMMIT))

    for wire in halves:
        wire.stop_sending()
    table.append()

    for wire in halves:
        assert wire.read_to_end()[:12] in (b"", b"HTTP/1.1 400")
    assert "a" not in table.metadata()["properties"]


def test_a_client_that_closes_its_half_after_its_request_is_told_the_truth(start, wires):
    _, table = start()
    load, commit = wires(table.client), wires(table.client)
    load.send(load.head("GET", table.path))
    load.stop_sending()
    commit.send(commit.head("POST", table.path, f"Content-Length: {len(COMMIT)}") + COMMIT)
    commit.stop_sending()

    load.reply().ok()
    reply = commit.reply()
    if "a" in table.metadata()["properties"]:
        reply.ok()
    else:
        reply.error(503, says="closed its connection")
