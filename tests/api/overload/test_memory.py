"""What is large or expands is held to --memory-budget, and leaves room for what is small."""

import gzip
import json
from contextlib import ExitStack, suppress

import pytest

from harness import build
from harness.catalog import Namespace
from harness.client import Client
from harness.metadata_files import with_new_uuid, write_metadata
from harness.metrics import Metrics
from harness.waiting import wait_until
from harness.wire import Wire

KB, MB = 1024, 1024**2


def budget_used(client: Client) -> float:
    return Metrics(client)("memory_budget_used_bytes")


def fill_budget(opened: ExitStack, client: Client, path: str, length: int) -> list[Wire]:
    """Sends all but the last byte of bodies until one is refused. Returns the connections of the others."""
    awaited = []
    for _ in range(500):
        used = budget_used(client)
        wire = opened.enter_context(Wire(client))
        if refusal := wire.offer(path, length):
            refusal.error(503, says="--memory-budget")
            assert refusal.headers["Retry-After"]
            return awaited
        wire.send(b" " * (length - 1))
        try:
            # `used` may have counted a request that has ended since.
            wait_until(
                lambda used=used: budget_used(client) >= used + length - 48 * KB, "the body to arrive", 20
            )
        except TimeoutError:
            # It was welcome, and a request for the metrics then took the last of the room.
            wire.send(b" ")
            wire.reply().error(503, says="--memory-budget")
            return awaited
        awaited.append(wire)
    pytest.fail("no body was refused")


def test_large_bodies_are_refused_unsent_when_the_budget_is_spent_and_small_ones_pass(start):
    _, table = start(memory_budget="64MB", max_body_size="8MB", idle_timeout="10m")
    largest = json.dumps(build.commit()).encode().ljust(8 * MB)
    with ExitStack() as opened:
        awaited = fill_budget(opened, table.client, table.path, len(largest))
        assert 6 <= len(awaited) <= 7
        for length in (MB, 200 * KB):
            fill_budget(opened, table.client, table.path, length)

        table.append()
        table.namespace.table("new").create().ok()

    wait_until(lambda: table.client.post(table.path, largest).status == 200, "the memory to come back")


def test_a_body_is_charged_for_what_has_arrived(start):
    _, table = start(idle_timeout="10m")
    with ExitStack() as opened:
        wires = [opened.enter_context(Wire(table.client)) for _ in range(40)]
        for wire in wires:
            assert wire.offer(table.path, 30 * MB) is None
            wire.send(b" ")
        assert budget_used(table.client) < MB

        wires[0].send(b" " * 9 * MB)
        wait_until(lambda: budget_used(table.client) > 9 * MB, "a part of the body to arrive")
        assert budget_used(table.client) < 11 * MB
        table.client.post(table.path, json.dumps(build.commit()).encode().ljust(30 * MB)).ok()


def test_a_body_that_is_refused_midway_gives_its_memory_to_the_others(start):
    _, table = start(memory_budget="32MB", max_body_size="16MB", idle_timeout="10m")
    body = json.dumps(build.commit()).encode().ljust(12 * MB)
    with ExitStack() as opened:
        *others, last = wires = [opened.enter_context(Wire(table.client)) for _ in range(3)]
        for wire in wires:
            assert wire.offer(table.path, len(body)) is None
        for wire in others:
            wire.send(body[:-1])
        wait_until(lambda: budget_used(table.client) >= 2 * len(body), "two bodies to arrive")

        last.send(body[:-1])
        wait_until(lambda: budget_used(table.client) < 2 * len(body) + MB, "the third to be dropped")
        with suppress(ConnectionError):
            last.send(body[-1:])
        last.reply().error(503, says="--memory-budget")


def test_a_quick_start_does_not_pay_for_a_trickle(start):
    _, table = start(idle_timeout="4s")
    with Wire(table.client) as wire:
        assert wire.offer(table.path, 30 * MB) is None
        wire.send(b" " * 20 * MB)
        wait_until(lambda: budget_used(table.client) > 20 * MB, "the start to arrive")

        def is_dropped():
            with suppress(OSError):
                wire.send(b" ")
            return budget_used(table.client) < MB

        wait_until(is_dropped, "the body to be dropped")


def test_largest_bodies_that_come_at_once_are_each_served_or_told_to_retry(start, background):
    _, table = start(memory_budget="32MB", max_body_size="4MB")

    def commit(key):
        body = json.dumps(build.commit(build.set_properties({key: ""}))).encode()
        with Wire(table.client) as wire:
            if refusal := wire.offer(table.path, 4 * MB):
                return refusal
            wire.send(body.ljust(4 * MB))
            return wire.reply()

    commits = {f"key{number}": background.submit(commit, f"key{number}") for number in range(32)}
    table.append()

    replies = {key: commit.result() for key, commit in commits.items()}
    properties = table.metadata()["properties"]
    for key, reply in replies.items():
        if key in properties:
            reply.ok()
        else:
            reply.error(503, says="--memory-budget")


@pytest.mark.parametrize("start", ["secured"], indirect=True)
def test_strangers_cannot_spend_the_budget_of_those_who_signed_in(start):
    daemon, table = start(memory_budget="8MB", idle_timeout="10m")
    stranger = daemon.client(tls=table.client.tls)
    with ExitStack() as opened:
        opened.enter_context(Wire(stranger)).offer(table.path, MB).error(401)
        assert fill_budget(opened, stranger, "/v1/oauth/tokens", 64 * KB)
        table.append()


@pytest.mark.parametrize("limits", [("16MB", "1GB"), ("1GB", "64MB")], ids=["by size", "by budget"])
def test_gzip_bombs_are_stopped_at_the_nearer_limit(cluster, background, limits):
    size, budget = limits
    namespace = Namespace.fresh(cluster.start(max_metadata_size=size, memory_budget=budget).client())
    bomb = write_metadata(cluster.warehouse / "bomb", gzip.compress(b" " * 16 * MB) * 256)  # 4 GB

    registers = [background.submit(namespace.table(f"b{number}").register, bomb) for number in range(8)]
    namespace.table().create().ok()
    namespace.table().append()

    named = "--memory-budget" if size == "1GB" else "--max-metadata-size"
    for reply in [register.result() for register in registers]:
        reply.error(503 if reply.status == 503 else 413, says=named)
    namespace.view().register(bomb).error(413, says=named)


@pytest.mark.parametrize("place", ["properties", "x-vendor", "schemas", "snapshots", "snapshot-log"])
def test_deep_nesting_in_a_registered_file_is_refused(table, free_directory, place):
    deep = '{"a":' * 100_000 + "1" + "}" * 100_000
    metadata = with_new_uuid(table.metadata()) | {"location": f"file://{free_directory}", place: ["DEEP"]}
    location = write_metadata(free_directory, json.dumps(metadata).replace('"DEEP"', deep).encode())
    table.namespace.table("deep").register(location).error(400, says="512 levels")


def test_100000_snapshots_fit_the_default_limits_and_go_in_one_commit(daemon, table, free_directory):
    metadata = with_new_uuid(table.metadata())
    snapshots = [build.snapshot(metadata, sequence_number=0) for _ in range(100_000)]
    long = table.namespace.table("long")
    long.register(write_metadata(free_directory, metadata | {"snapshots": snapshots})).ok()

    ids = [snapshot["snapshot-id"] for snapshot in snapshots]
    removal = json.dumps(build.commit(build.update("remove-snapshots", snapshot_ids=ids))).encode()
    reply = long.client.post(long.path, removal)

    assert reply.ok()["metadata"]["snapshots"] == []
    assert daemon.log_line(reply)["parsed_bytes"] == len(removal)
