"""The policy `--upkeep auto`."""

import pytest

from harness import build
from harness.catalog import Namespace, made
from harness.daemon import run_command
from harness.deletes import delete_positions
from harness.lake import Lake, head_snapshot, live_paths, needed_by
from harness.loading import load
from harness.metrics import Metrics
from harness.paths import files_under, local_path
from harness.upkeep import KEEP_ONLY_HEADS, await_rest, backdate, health_of, jobs_of, set_policy
from harness.waiting import wait_until


@pytest.fixture(scope="module")
def daemon(shared_cluster, imports):
    return shared_cluster.start(import_location=imports, job_poll="50ms", settle_time="0s")


def kinds_of(table) -> set[str]:
    return {job["kind"] for job in jobs_of(table) if job["scheduled"]}


def test_it_is_off_until_set_and_then_inherited(daemon, shared_cluster, namespace, add, ids):
    tables = kept, spared = made(namespace.table("kept")), made(namespace.table("spared"))
    for table in tables:
        for number in range(5):
            add(table, number)
    assert kinds_of(kept) == set()

    set_policy(namespace.client, spared, upkeep="off").ok(204)
    shown = run_command(f"policy set --on namespace:{namespace} --upkeep auto", GROWLER_URL=daemon.url)
    assert ["upkeep", "auto", "namespace"] in [line.split()[:3] for line in shown.splitlines()]
    await_rest(shared_cluster)
    assert (len(live_paths(kept)), ids(kept), kinds_of(spared)) == (1, [0, 1, 2, 3, 4], set())

    run_command(f"policy set --on table:{spared} --upkeep inherit", GROWLER_URL=daemon.url)
    await_rest(shared_cluster)
    assert len(live_paths(spared)) == 1
    set_policy(namespace.client, spared, upkeep="on").error(400, says="auto or off")


def test_it_follows_writes_and_spends_nothing_on_other_tables(shared_cluster, namespace, add, ids):
    idle, busy = made(namespace.table("idle")), made(namespace.table("busy"))
    set_policy(namespace.client, namespace, upkeep="auto").ok(204)
    await_rest(shared_cluster)
    idle_jobs = jobs_of(idle)

    files = [add(busy, number, number + 10) for number in range(4)]
    await_rest(shared_cluster)
    assert "compact" not in kinds_of(busy)
    delete_positions(busy, (files[0], 0))
    await_rest(shared_cluster)
    assert (len(live_paths(busy)), live_paths(busy, 1), len(ids(busy))) == (1, [], 7)
    assert jobs_of(idle) == idle_jobs


def test_a_partition_that_is_being_written_settles_until_its_files_pile_up(cluster, imports, sources):
    daemon = cluster.start(import_location=imports, job_poll="50ms", settle_time="1h")
    table = made(Namespace.fresh(daemon.client()).table())
    set_policy(table.client, None, upkeep="auto").ok(204)
    load(table, *(sources.write({"id": [number]}) for number in range(49)))
    await_rest(cluster)
    assert len(live_paths(table)) == 49
    load(table, sources.write({"id": [49]}))
    await_rest(cluster)
    assert len(live_paths(table)) == 1


def test_it_comes_back_once_a_partition_has_settled(cluster, imports, sources):
    daemon = cluster.start(import_location=imports, job_poll="50ms", settle_time="2s")
    table = made(Namespace.fresh(daemon.client()).table())
    set_policy(table.client, None, upkeep="auto").ok(204)
    load(table, *(sources.write({"id": [number]}) for number in range(5)))
    wait_until(lambda: len(live_paths(table)) == 1, "the compaction")
    written, compacted = (snapshot["timestamp-ms"] for snapshot in table.metadata()["snapshots"])
    assert compacted >= written + 2000


def test_it_moves_no_rows_away_from_an_upsert_that_may_use_the_old_spec(
    shared_cluster, namespace, add, pyiceberg
):
    keyed = build.schema() | {"identifier-field-ids": [1]}
    tables = [made(namespace.table("plain")), made(namespace.table("keyed"), schema=keyed)]
    for table in tables:
        for number in range(5):
            add(table, number)
        with pyiceberg.load_table(str(table)).update_spec() as spec:
            spec.add_identity("name")
    set_policy(namespace.client, namespace, upkeep="auto").ok(204)
    await_rest(shared_cluster)
    assert [len(live_paths(table)) for table in tables] == [1, 5]


def test_it_expires_and_cleans_unless_the_table_says_otherwise(shared_cluster, namespace):
    properties = {"plain": {}, "shared": {"gc.enabled": "false"}, "off": {}}
    lakes = {
        name: Lake(made(namespace.table(name), properties=KEEP_ONLY_HEADS | more))
        for name, more in properties.items()
    }
    for lake in lakes.values():
        lake.append()
        lake.overwrite()
        backdate([local_path(lake.new_file())])
    set_policy(namespace.client, lakes["off"].table, expire_every_ms=0, clean_every_ms=0).ok(204)
    before = {name: lake.on_disk() for name, lake in lakes.items()}

    set_policy(namespace.client, namespace, upkeep="auto").ok(204)
    await_rest(shared_cluster)
    plain = lakes.pop("plain")
    assert (len(plain.table.metadata()["snapshots"]), plain.on_disk()) == (1, needed_by(plain.table))
    assert all(lake.on_disk() == before[name] for name, lake in lakes.items())


def test_it_bounds_the_old_metadata_files(shared_cluster, namespace):
    short_log = {"write.metadata.previous-versions-max": "3"}
    table = made(namespace.table("t"), properties=short_log)
    keeping = made(
        namespace.table("keeping"),
        properties=short_log | {"write.metadata.delete-after-commit.enabled": "false"},
    )
    for number in range(30):
        for each in (table, keeping):
            each.set_properties({"n": str(number)}).ok()
    files = sorted(files_under(table.directory()))
    for age, file in enumerate(reversed(files), 1):
        backdate([file], age / 24 / 60)
    in_flight = files[-1].with_name("00031-in-flight.metadata.json")
    in_flight.write_text('{"format-version":')

    set_policy(namespace.client, namespace, upkeep="auto").ok(204)
    await_rest(shared_cluster)
    assert files_under(table.directory()) == {*files[-4:], in_flight}
    assert len(files_under(keeping.directory())) == 31


def test_a_failure_shows_everywhere_and_is_not_repeated_at_once(shared_cluster, namespace, table, add):
    files = [add(table, number) for number in range(5)]
    local_path(files[0]).unlink()
    failures = Metrics(table.client)("job_attempts_total", kind="compact", state="failed")
    set_policy(namespace.client, table, upkeep="auto").ok(204)
    await_rest(shared_cluster)
    add(table, 5)
    await_rest(shared_cluster)

    (job,) = (job for job in jobs_of(table) if job["kind"] == "compact")
    assert (job["state"], files[0] in job["error"]) == ("failed", True)
    assert health_of(table)["advice"][0]["command"] == f"growler jobs follow {job['id']}"
    assert Metrics(table.client)("job_attempts_total", kind="compact", state="failed") > failures


def test_a_look_that_fails_is_repeated_without_a_write(shared_cluster, table, add):
    for number in range(5):
        add(table, number)
    manifest_list = local_path(head_snapshot(table)["manifest-list"])
    whole = manifest_list.read_bytes()
    manifest_list.write_bytes(b"damaged")
    set_policy(table.client, table, upkeep="auto").ok(204)
    await_rest(shared_cluster)
    assert [job["state"] for job in jobs_of(table) if job["kind"] == "upkeep"] == ["failed"]

    manifest_list.write_bytes(whole)
    with shared_cluster.database.connect() as database:
        database.execute("UPDATE growler.upkeep_states SET due_at = due_at - interval '1 hour'")
    await_rest(shared_cluster)
    assert len(live_paths(table)) == 1
