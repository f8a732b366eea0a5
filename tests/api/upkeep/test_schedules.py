"""Upkeep that nobody asks for, and upkeep beside everything else that can happen to a table."""

import random
import threading

import pytest

from harness import build
from harness.catalog import Namespace, made
from harness.lake import Lake, needed_by, rows_of
from harness.paths import local_path
from harness.upkeep import KEEP_ONLY_HEADS, await_job, backdate, jobs_of, order, run_job, set_policy, show_job
from harness.waiting import wait_until

HOUR_MS = 60 * 60 * 1000


@pytest.fixture
def client(cluster):
    return cluster.start(job_poll="50ms").client()


def with_history(table) -> Lake:
    lake = Lake(made(table, properties=KEEP_ONLY_HEADS))
    lake.append()
    lake.overwrite()
    return lake


def await_round(cluster):
    busy = (
        "SELECT id FROM growler.policies WHERE due_at <= now()"
        " UNION SELECT id FROM growler.jobs WHERE finished_at IS NULL"
    )
    wait_until(lambda: not cluster.database.rows(busy), "the round to end")


def test_the_nearest_policy_decides(cluster, client):
    on, elsewhere = Namespace(client, ("on",)), Namespace(client, ("on too",))
    inner, off = on.child("inner"), on.child("off")
    for namespace in (inner, off, elsewhere):
        namespace.create().ok()
    tables = [on.table(), inner.table(), off.table("on"), off.table(), on.table("off"), elsewhere.table()]
    lakes = list(map(with_history, tables))
    on.view().create().ok()
    for place, interval_ms in ((off, 0), (on.table("off"), 0), (off.table("on"), HOUR_MS), (on, HOUR_MS)):
        set_policy(client, place, expire_every_ms=interval_ms).ok(204)

    await_round(cluster)
    assert [len(table.metadata()["snapshots"]) for table in tables] == [1, 1, 1, 2, 2, 2]
    assert all(lake.on_disk() == needed_by(lake.table) for lake in lakes)
    assert cluster.database.column("SELECT principal FROM growler.jobs") == ["growler"] * 3

    backdate([orphan := local_path(lakes[-1].new_file())])
    set_policy(client, None, clean_every_ms=HOUR_MS).ok(204)
    await_round(cluster)
    assert not orphan.exists()


def test_rounds_repeat_and_idle_ones_leave_one_row(client, namespace):
    lake = with_history(namespace.table())
    set_policy(client, namespace, expire_every_ms=1000).ok(204)
    seen = set()

    def has_had_four_rounds():
        seen.update(job["id"] for job in jobs_of(lake.table) if job["state"] == "done")
        return len(seen) >= 4

    wait_until(has_had_four_rounds, "four rounds")
    assert [job["progress"]["snapshots"] for job in jobs_of(lake.table) if job["state"] == "done"] == [0, 1]


def test_a_round_reaches_every_table_of_a_large_namespace_once(cluster):
    namespace = Namespace.fresh(cluster.start(job_workers=0).client())
    made(namespace.table())
    cluster.database.rows(
        "INSERT INTO growler.relations (id, warehouse_id, namespace, name, kind, metadata_location)"
        " SELECT gen_random_uuid(), warehouse_id, namespace, number, kind, metadata_location"
        " FROM growler.relations, generate_series(1, 2500) AS number"
    )
    set_policy(namespace.client, namespace, clean_every_ms=HOUR_MS).ok(204)
    with cluster.database.connect() as connection:
        connection.execute("SET search_path = growler")
        steps = [connection.execute("SELECT schedule_jobs(1000, 'growler')").fetchone()[0] for _ in range(4)]
    assert steps == [True, True, True, False]
    assert cluster.database.rows("SELECT count(*), count(DISTINCT name) FROM growler.jobs") == [(2501, 2501)]


def test_every_snapshot_reads_in_full_after_upkeep_among_writers_rollbacks_and_kills(cluster, background):
    client = cluster.start(job_workers=0).client()
    retention = KEEP_ONLY_HEADS | {"history.expire.min-snapshots-to-keep": "3"}
    table = made(Namespace.fresh(client).table(), properties=retention)
    Lake(table).append()
    stopping = threading.Event()

    def keep_writing(seed: int) -> int:
        chance, lake, landed = random.Random(seed), Lake(table), 0
        while not stopping.wait(0.02):
            metadata = table.metadata()
            try:
                body = lake.prepare(
                    [lake.new_file()],
                    replace=chance.random() < 0.5,
                    branch=chance.choice(["main", "side"]),
                    metadata=metadata,
                )
            except FileNotFoundError:  # its parent has expired meanwhile
                continue
            if chance.random() < 0.2:
                body = build.commit(build.set_ref(chance.choice(metadata["snapshots"])["snapshot-id"]))
            reply = table.commit(body)
            assert reply.status in (200, 400, 409), reply
            landed += reply.status == 200
        return landed

    def assert_whole():
        """Files may go while they are looked at, but only with their snapshot."""
        for snapshot in table.metadata()["snapshots"]:
            try:
                is_whole = all(local_path(file).exists() for file in rows_of(snapshot))
            except FileNotFoundError:
                is_whole = False
            assert is_whole or snapshot not in table.metadata()["snapshots"]

    writers = [background.submit(keep_writing, seed) for seed in range(2)]
    workers = [cluster.start(job_poll="50ms", job_lease="3s") for _ in range(2)]
    try:
        for round_number in range(12):
            jobs = [order(table, kind).ok(202)["job-id"] for kind in ("expire", "clean")]
            if round_number % 3 == 0:
                wait_until(lambda job=jobs[0]: show_job(client, job)["attempts"], "the job to be taken")
                for worker in workers:
                    worker.kill()
                    worker.start()
            for job in jobs:
                await_job(client, job)
            assert_whole()
    finally:
        stopping.set()

    assert all(writer.result() for writer in writers)
    assert sum(job["progress"]["files"] for job in jobs_of(table)) > 0
    backdate(files := Lake(table).on_disk())
    assert needed_by(table) <= files
    run_job(table, "clean")
    assert Lake(table).on_disk() == needed_by(table)
