"""Tables that have changed without the catalog: in another one, or before a restore of PostgreSQL's files."""

import json
from contextlib import ExitStack

import pytest

from harness import build
from harness.catalog import Namespace, made
from harness.cluster import Cluster
from harness.lake import Lake, needed_by, traces
from harness.paths import local_path
from harness.postgres import Postgres
from harness.upkeep import (
    KEEP_ONLY_HEADS,
    await_job,
    backdate,
    dropped_as,
    jobs_of,
    purge,
    purge_now,
    run_job,
    set_policy,
    undrop,
)
from harness.waiting import wait_until

KINDS = ["expire", "clean", "purge"]
SHORT_LOG = {"write.metadata.previous-versions-max": "1"}


def run(table, kind: str, state: str = "done") -> dict:
    return purge_now(table, state) if kind == "purge" else run_job(table, kind, state)


@pytest.fixture(scope="module")
def other_catalog(postgres, shared_cluster, tmp_path_factory):
    """A client of a second catalog with the same warehouse."""
    with Cluster(postgres, tmp_path_factory.mktemp("other")) as other:
        yield other.start(warehouse=f"file://{shared_cluster.warehouse}").client()


@pytest.fixture
def source(other_catalog):
    """A table of that catalog, with files that have expired and metadata files that are off its log."""
    lake = Lake(made(Namespace.fresh(other_catalog).table(), properties=KEEP_ONLY_HEADS | SHORT_LOG))
    for _ in range(4):
        lake.overwrite()
    return lake


@pytest.fixture
def imported(namespace, source):
    namespace.table().register(source.table.metadata_location()).ok()
    return namespace.table()


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_goes_after_the_other_catalog_has_committed(source, imported, kind):
    oldest = source.table.metadata()["snapshots"][0]["snapshot-id"]
    source.table.update(build.set_ref(oldest, "audit", "tag")).ok()
    source.append()
    backdate(before := source.on_disk())

    job = run(imported, kind, "failed")
    assert source.on_disk() == before
    assert f"does not know: {source.table.metadata_location()} (the newest of 2)" in job["error"]
    assert "growler table register --overwrite" in job["error"]
    assert job["progress"]["unknown"]["files"] == 2


@pytest.mark.parametrize("kind", KINDS)
def test_what_the_other_catalog_did_before_the_import_stops_nothing(namespace, source, kind):
    failed = source.table.metadata() | {"properties": {"never": "landed"}}
    source.write(f"{source.location}/metadata/00005-failed.metadata.json", json.dumps(failed).encode())
    source.write(f"{source.location}/metadata/00005-half.metadata.json", b'{"format-vers')
    source.append()
    namespace.table().register(source.table.metadata_location()).ok()
    backdate(source.on_disk())
    assert run(namespace.table(), kind)["progress"]["files"] > 0


def test_a_policy_cleans_nothing_either(client, source, imported):
    source.append()
    backdate(before := source.on_disk())
    set_policy(client, imported, clean_every_ms=3_600_000).ok(204)
    await_job(client, wait_until(lambda: jobs_of(imported), "the round")[0]["id"], "failed")
    assert source.on_disk() == before


def test_later_commits_here_and_earlier_jobs_do_not_hide_it(source, imported):
    run_job(imported, "clean")
    source.append()
    for _ in range(5):
        Lake(imported).append()
    backdate(before := source.on_disk())
    assert source.table.metadata_location() in run_job(imported, "clean", "failed")["error"]
    assert source.on_disk() == before


@pytest.mark.parametrize("name", ["v9.metadata.json", "00009-a.gz.metadata.json", "v9.metadata.json.gz"])
@pytest.mark.parametrize("change", [{"format-version": 9}, {"last-updated-ms": 1}])
def test_it_counts_whatever_its_name_format_or_clock(table, name, change):
    metadata = table.metadata()
    log = [{"metadata-file": table.metadata_location(), "timestamp-ms": metadata["last-updated-ms"]}]
    (table.directory() / "metadata" / name).write_text(json.dumps(metadata | {"metadata-log": log} | change))
    assert name in run_job(table, "clean", "failed")["error"]


def test_registering_the_named_file_is_a_way_on(source, imported):
    Lake(imported).append()
    source.append()
    source.append()
    run_job(imported, "clean", "failed")
    imported.register(source.table.metadata_location(), overwrite=True).ok()
    backdate(source.on_disk())
    run_job(imported, "clean")
    assert source.on_disk() == needed_by(imported) == needed_by(source.table)


def test_registering_the_current_file_gives_up_older_changes(source, imported):
    source.append()
    Lake(imported).append()
    error = run_job(imported, "clean", "failed")["error"]
    assert "diverged" in error
    assert "with that file" not in error
    imported.register(imported.metadata_location(), overwrite=True).ok()
    backdate(source.on_disk())
    run_job(imported, "clean")
    assert source.on_disk() == needed_by(imported)


def test_a_gap_in_the_logs_does_not_make_strangers_of_older_files(source, imported):
    imported.set_properties({"write.metadata.delete-after-commit.enabled": "true"}).ok()
    for _ in range(3):
        Lake(imported).append()
    backdate(source.on_disk())
    run_job(imported, "clean")
    assert source.on_disk() == needed_by(imported)


def test_a_cleaning_sees_commits_that_moved_the_metadata_folder(source, imported):
    source.table.set_properties({"write.metadata.path": f"{source.location}/moved"}).ok()
    source.append()
    backdate(before := source.on_disk())
    assert source.table.metadata_location() in run_job(imported, "clean", "failed")["error"]
    assert source.on_disk() == before


def test_moving_the_files_away_is_another(source, imported):
    source.append()
    for file in run_job(imported, "clean", "failed")["progress"]["unknown"]["paths"]:
        local_path(file).unlink()
    backdate(source.on_disk())
    run_job(imported, "clean")
    assert source.on_disk() == needed_by(imported)


def test_an_earlier_table_in_the_folder_is_not_cleaned_away(table, lake):
    lake.append()
    table.unregister().ok()
    theirs = lake.on_disk()
    deleting = SHORT_LOG | {"write.metadata.delete-after-commit.enabled": "true"}
    table.create(location=lake.location, properties=deleting).ok()
    for number in range(3):
        table.set_properties({"number": str(number)}).ok()
    backdate(theirs)
    assert "another table" in run_job(table, "clean", "failed")["error"]
    purge_now(table)
    assert lake.on_disk() == theirs


def test_the_catalogs_own_failed_commit_stops_nothing(table, lake, start_proxied, hold):
    doomed = start_proxied(job_workers=0)
    swap, _ = hold(table.via(doomed.client()).commit, lake.prepare([lake.new_file()]))
    doomed.kill()
    swap.cut()
    backdate(lake.on_disk())
    assert run_job(table, "clean")["progress"]["files"] == 4
    assert lake.on_disk() == needed_by(table)


@pytest.fixture
def restorable(tmp_path):
    """A server of its own, and a namespace on it. The daemon outlives its restarts."""
    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres())
        client = stack.enter_context(Cluster(postgres, tmp_path)).start(job_poll="50ms").client()
        yield postgres, Namespace.fresh(client)


@pytest.mark.parametrize("kind", KINDS)
def test_commits_that_a_restore_has_lost_keep_their_files(restorable, kind):
    postgres, namespace = restorable
    lake = Lake(table := made(namespace.table(), properties=KEEP_ONLY_HEADS))
    old = lake.append()
    lake.overwrite()
    postgres.back_up_files()
    table.update(build.set_ref(old["snapshot-id"], "audit", "tag")).ok()
    lake.append()
    latest = table.metadata_location()
    postgres.restore_files()

    backdate(before := lake.on_disk())
    assert latest in run(table, kind, "failed")["error"]
    assert lake.on_disk() == before

    table.register(latest, overwrite=True).ok()
    run_job(table, "clean")
    assert lake.on_disk() - traces(lake) == before


def test_a_restart_loses_nothing_and_stops_nothing(restorable):
    postgres, namespace = restorable
    lake = Lake(table := made(namespace.table(), properties=SHORT_LOG))
    for _ in range(5):
        lake.append()
    postgres.crash()
    postgres.start()
    backdate(lake.on_disk())
    assert run_job(table, "clean")["progress"]["files"] == 4


@pytest.mark.parametrize("way", ["undrop", "register"])
@pytest.mark.parametrize("kind", ["table", "view"])
def test_what_was_brought_back_since_is_not_purged(restorable, kind, way):
    postgres, namespace = restorable
    relation, client = made(getattr(namespace, kind)()), namespace.client
    file = relation.metadata_location()
    relation.drop().ok(204)
    postgres.back_up_files()
    (dropped,) = dropped_as(relation)
    undrop(client, dropped).ok(204) if way == "undrop" else relation.register(file).ok()
    postgres.restore_files()

    error = await_job(client, purge(client, dropped).ok(202)["job-id"], "failed")["error"]
    assert "_undropped-" in error
    assert "growler table undrop" in error
    undrop(client, dropped).ok(204)
    assert relation.metadata_location() == file

    purge_now(relation)
    assert list(local_path(file).parent.iterdir()) == []
