"""Commits whose files were cleaned away before they came."""

import pytest

from harness import build
from harness.catalog import Namespace, made, transact
from harness.lake import Lake, manifests_of, rows_of
from harness.paths import local_path
from harness.stores.memory_s3 import MemoryS3
from harness.upkeep import backdate, run_job


def snapshot_in(commit: dict) -> dict:
    return commit["updates"][0]["snapshot"]


def clean_away(table, location: str):
    backdate([local_path(location)])
    assert run_job(table, "clean")["progress"]["files"] == 1


@pytest.mark.parametrize(
    "pick", [lambda s: rows_of(s)[-1], lambda s: manifests_of(s)[-1], lambda s: s["manifest-list"]]
)
def test_a_commit_that_needs_a_cleaned_file_is_refused(table, lake, peer, pick):
    lake.append()
    before, late = table.metadata(), lake.prepare([lake.new_file(), lake.new_file()])
    clean_away(table, lost := pick(snapshot_in(late)))

    for reply in (table.commit(late), table.via(peer).commit(late), transact((table, late))):
        reply.error(409, "CommitFailedException", says=f"{lost}: cleaning has deleted it")
    assert table.metadata() == before
    lake.append()


@pytest.mark.parametrize("scheme", ["file://", "file:", ""])
def test_so_is_adding_such_a_file_later(table, lake, scheme):
    clean_away(table, lost := lake.new_file())
    lake.append()
    table.rename(renamed := table.namespace.table("renamed")).ok(204)
    late = Lake(renamed).prepare([lost.replace("file://", scheme)], branch="side")
    renamed.commit(late).error(409, says="--orphan-age")


def test_registering_the_table_again_does_not_forget_it(table, lake):
    clean_away(table, lost := lake.new_file())
    table.register(table.unregister().ok()["metadata-location"]).ok()
    table.commit(lake.prepare([lost])).error(409, says=lost)


def test_a_file_that_was_written_again_can_be_added(table, lake):
    clean_away(table, lake.new_file("data/a.parquet"))
    assert rows_of(lake.commit([file := lake.new_file("data/a.parquet")])) == [file]


def test_a_snapshot_among_others_is_checked(table, lake):
    old = lake.append()
    lake.append()
    clean_away(table, lost := lake.new_file())
    late = lake.prepare([lost])
    late["updates"].insert(0, build.update("remove-snapshots", snapshot_ids=[old["snapshot-id"]]))
    table.commit(late).error(409, says=lost)


def test_cleaned_statistics_are_refused(table, lake):
    statistics = build.statistics(table.metadata(), lake.append()["snapshot-id"])
    lake.write(lost := statistics["statistics-path"], b"x")
    clean_away(table, lost)
    table.update(build.update("set-statistics", statistics=statistics)).error(409, says=lost)


def test_only_a_table_that_lost_such_files_pays_for_the_check(cluster):
    with MemoryS3() as store:
        namespace = Namespace.fresh(cluster.start(**store.daemon_settings()).client())
        short_log = {"write.metadata.previous-versions-max": "1"}
        lake = Lake(made(namespace.table(), properties=short_log), write=store.write)

        def manifests_read_by_a_commit() -> int:
            store.requests.clear()
            lake.append()
            return sum(request.path.endswith(".avro") for request in store.requests)

        for _ in range(5):
            lake.append()
        assert run_job(lake.table, "clean")["progress"]["files"] == 4  # metadata files
        assert manifests_read_by_a_commit() == 0

        lake.new_file()
        run_job(lake.table, "clean")
        manifests_read_by_a_commit()
        assert manifests_read_by_a_commit() == 2  # its own list and manifest
