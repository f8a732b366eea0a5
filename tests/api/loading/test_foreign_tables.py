"""Plans and loads on tables whose writers kept their books badly, and on those that really are cut short."""

import bz2
import io

import fastavro
import pytest

from harness import build
from harness.catalog import made
from harness.lake import ADDED, DELETED, EXISTING, Lake, data_file, decode, manifests_of, rows_of
from harness.loading import load
from harness.paths import local_path
from harness.rewriting import cuts_of, rewrite, rewrite_manifests
from harness.upkeep import plan, planned

FILE_COUNTS = ["added_files_count", "existing_files_count", "deleted_files_count"]


@pytest.fixture(scope="module")
def daemon(shared_cluster, imports):
    """Without a cache, since these tests change files that Iceberg never would."""
    return shared_cluster.start(import_location=imports, manifest_cache_size="0B")


def head(table) -> dict:
    return table.metadata()["snapshots"][-1]


def commit(lake, body: dict, keep=None, **summary) -> dict:
    """With changes to the summary, and only the manifests at the positions in `keep`."""
    snapshot = body["updates"][0]["snapshot"]
    snapshot["summary"] |= {key: str(value) for key, value in build.members(**summary).items()}
    if keep is not None:
        path = local_path(snapshot["manifest-list"])
        reader = fastavro.reader(io.BytesIO(path.read_bytes()))
        listed = list(reader)
        with path.open("wb") as file:
            fastavro.writer(file, reader.writer_schema, [listed[at] for at in keep], sync_interval=1)
    lake.table.commit(body).ok()
    return snapshot


def forget(table, snapshot: dict):
    table.update(build.update("remove-snapshots", snapshot_ids=[snapshot["snapshot-id"]])).ok()


def assert_books_are_right(snapshot: dict):
    live = []
    for listed in decode(snapshot["manifest-list"]):
        entries = decode(listed["manifest_path"])
        statuses = [entry["status"] for entry in entries]
        assert [listed[key] for key in FILE_COUNTS] == [*map(statuses.count, (ADDED, EXISTING, DELETED))]
        live += [entry["data_file"] for entry in entries if entry["status"] != DELETED]
    rows = [sum(file["record_count"] for file in live if file["content"] == kind) for kind in range(3)]
    data_files = sum(file["content"] == 0 for file in live)
    assert {key: int(value) for key, value in snapshot["summary"].items() if key.startswith("total-")} == {
        "total-data-files": data_files,
        "total-delete-files": len(live) - data_files,
        "total-files-size": sum(file["file_size_in_bytes"] for file in live),
        "total-records": rows[0],
        "total-position-deletes": rows[1],
        "total-equality-deletes": rows[2],
    }


@pytest.mark.parametrize("has_parent", [True, False])
@pytest.mark.parametrize(
    "wrong",
    [
        {"total_data_files": 9},
        {"total_data_files": 1},
        {"total_data_files": "many"},
        {"total_delete_files": 2, "total_position_deletes": 7},
        {"total_data_files": 9, "added_data_files": 7, "total_records": 90, "added_records": 70},
    ],
    ids=str,
)
def test_wrong_totals_stop_nothing_and_a_load_puts_them_right(table, lake, sources, wrong, has_parent):
    parent = lake.append(2)
    snapshot = commit(lake, lake.prepare([lake.new_file()]), **wrong)
    if not has_parent:
        forget(table, parent)
    assert planned(table) == sorted(rows_of(snapshot))

    load(table, sources.write({"id": [1, 2]}))
    assert set(rows_of(head(table))) > set(rows_of(snapshot))
    assert_books_are_right(head(table))


@pytest.mark.parametrize(
    "counts", [(0, 2, 0), (0, 0, 0), (0, 0, 2), (1, 0, 0), (7, 7, 7), (-5, 0, 0)], ids=str
)
def test_wrong_counts_in_a_list_stop_nothing_and_lose_nothing(table, sources, ids, counts):
    for first in (0, 2):
        load(table, sources.write({"id": [first]}), sources.write({"id": [first + 1]}))
    parent, snapshot = table.metadata()["snapshots"]
    wrong = dict(zip(FILE_COUNTS, counts, strict=True)) | {"added_rows_count": 0}
    rewrite(snapshot["manifest-list"], lambda listed: listed.update(wrong))
    assert planned(table) == sorted(rows_of(snapshot))
    appended = planned(
        table, start_snapshot_id=parent["snapshot-id"], end_snapshot_id=snapshot["snapshot-id"]
    )
    assert set(appended) == set(rows_of(snapshot)) - set(rows_of(parent))

    load(table, sources.write({"id": [4]}))
    assert ids(table) == [0, 1, 2, 3, 4]
    assert_books_are_right(head(table))


@pytest.mark.parametrize("operation", ["overwrite", "delete", "replace"])
def test_a_writer_may_drop_a_manifest_and_forget_to_subtract(table, lake, operation):
    lake.append(2)
    lake.append(2)
    snapshot = commit(lake, lake.prepare([lake.new_file()]), keep=[1, 2], operation=operation)
    assert planned(table) == sorted(rows_of(snapshot))


def test_a_writer_may_replace_a_delete_file_and_forget_to_subtract(table, lake):
    files = rows_of(lake.append())
    lake.commit([data_file(lake.new_file(), content=1)])
    commit(lake, lake.prepare([data_file(lake.new_file(), content=1)]), keep=[0, 2], operation="delete")
    assert planned(table) == files


def test_a_table_that_was_moved_keeps_the_old_lengths(table, lake):
    snapshot = lake.append(2)
    for length in (1, 10**6):
        rewrite(
            snapshot["manifest-list"], lambda listed, length=length: listed.update(manifest_length=length)
        )
        assert planned(table) == sorted(rows_of(snapshot))


def append_last(lake):
    return commit(lake, lake.prepare([lake.new_file()]), added_data_files=1)


def append_first(lake):
    return commit(lake, lake.prepare([lake.new_file()]), keep=[3, 0, 1, 2], added_data_files=1)


def overwrite_one(lake):
    body = lake.prepare([lake.new_file()])
    return commit(lake, body, keep=[3, 1], operation="overwrite", deleted_data_files=2, total_data_files=3)


def delete_rows(lake):
    body = lake.prepare([data_file(lake.new_file(), content=1)])
    return commit(lake, body, operation="delete", added_delete_files=1)


@pytest.mark.parametrize("change", [append_last, append_first, overwrite_one, delete_rows])
def test_nothing_builds_on_a_list_that_is_cut_short(table, lake, sources, refusal, change):
    lake.append(2)
    lake.append(2)
    lake.commit([data_file(lake.new_file(), content=1)])
    location = change(lake)["manifest-list"]
    assert planned(table)
    for cut in cuts_of(location):
        local_path(location).write_bytes(cut)
        plan(table).error(500, says=f"{location} is cut short")
        assert f"{location} is cut short" in refusal(table, sources.write({"id": [1]}))


def test_a_list_that_lost_its_own_manifest_needs_no_parent_to_show_it(table, lake):
    parent = lake.append()
    location = append_last(lake)["manifest-list"]
    forget(table, parent)
    for cut in cuts_of(location):
        local_path(location).write_bytes(cut)
        plan(table).error(500, says=f"{location} is cut short")


def test_a_load_builds_on_a_v1_snapshot_that_has_no_list(namespace, sources):
    table = made(namespace.table(), properties={"format-version": "1"})
    lake = Lake(table)
    body = lake.prepare([file := lake.new_file()])
    snapshot = body["updates"][0]["snapshot"]
    snapshot["manifests"] = manifests_of(snapshot)
    del snapshot["manifest-list"]
    table.commit(body).ok()
    load(table, sources.write({"id": [1]}))
    assert (file in planned(table), head(table)["summary"]["total-data-files"]) == (True, "2")


def test_statistics_need_no_ids_on_their_keys_and_values(table, sources):
    def drop_ids(part):
        if isinstance(part, dict) and part.get("name") in ("key", "value"):
            del part["field-id"]
        for inner in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
            drop_ids(inner)

    load(table, sources.write({"id": [1, 2]}), sources.write({"id": [8, 9]}))
    rewrite_manifests(head(table), reshape=drop_ids)
    assert len(planned(table)) == 2
    assert len(planned(table, filter={"type": "gt", "term": "id", "value": 5})) == 1


@pytest.mark.parametrize("test", ["lt", "gt", "eq"])
def test_inverted_bounds_rule_out_no_file(table, sources, test):
    def invert(entry):
        file = entry["data_file"]
        file["lower_bounds"], file["upper_bounds"] = file["upper_bounds"], file["lower_bounds"]

    load(table, sources.write({"id": [0, 9], "name": ["a", "z"]}))
    rewrite_manifests(head(table), change=invert)
    for term, value in {"id": 5, "name": "m"}.items():
        assert planned(table, filter={"type": test, "term": term, "value": value})


def test_inverted_bounds_rule_out_no_manifest(namespace, sources):
    def invert(listed):
        (summary,) = listed["partitions"]
        summary["lower_bound"], summary["upper_bound"] = summary["upper_bound"], summary["lower_bound"]

    table = made(namespace.table(), partition_spec={"fields": [build.partition_field(1, "id")]})
    load(table, sources.write({"id": [0]}), sources.write({"id": [9]}))
    rewrite(head(table)["manifest-list"], invert)
    assert len(planned(table, filter={"type": "lt", "term": "id", "value": 5})) == 1


def test_a_block_of_several_bzip2_streams_is_read_whole(table, monkeypatch):
    compress = bz2.compress
    monkeypatch.setattr(bz2, "compress", lambda block: compress(block[:9]) + compress(block[9:]))
    snapshot = Lake(table, "bzip2").append(2)
    assert local_path(snapshot["manifest-list"]).read_bytes().count(b"BZh") == 2
    assert planned(table) == sorted(rows_of(snapshot))
