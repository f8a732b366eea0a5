"""Counting rows from manifests. tests/engines/test_rows.py compares the counts with real writers' own."""

import pytest

from harness.counting import count_rows, position_deletes, rows_file
from harness.lake import DATA_FILE, data_file, manifests_of
from harness.paths import local_path


def counted(table) -> tuple[str, int]:
    count = count_rows(table).ok()
    return count["accuracy"], count["rows"]


@pytest.fixture
def files(lake):
    """Of 100 and 10 rows."""
    paths = [lake.new_file(), lake.new_file()]
    lake.commit([rows_file(paths[0], 100), rows_file(paths[1], 10)])
    return paths


def test_the_manifests_decide_and_not_the_summary(table, lake):
    assert count_rows(table).ok() == {"accuracy": "exact", "rows": 0}
    first = lake.append(3)["snapshot-id"]
    body = lake.prepare([rows_file(lake.new_file(), 5)], replace=True)
    body["updates"][0]["snapshot"]["summary"]["total-records"] = "8"
    table.commit(body).ok()
    assert counted(table) == ("exact", 5)
    assert count_rows(table, snapshot_id=first).ok() == {"snapshot-id": first, "accuracy": "exact", "rows": 3}


@pytest.mark.parametrize(
    ("deletes", "expected"),
    [
        pytest.param([(30, 0), (4, 1)], ("exact", 76), id="one for each data file"),
        pytest.param([(30, 0), (20, 0)], ("at-most", 80), id="two that may overlap"),
        pytest.param([(30, 0), (100, 0)], ("exact", 10), id="two of which one takes all"),
        pytest.param([(30, None)], ("at-most", 110), id="about unnamed files"),
        pytest.param([(11, 1)], ("at-most", 110), id="more positions than rows"),
        pytest.param([(30, 2)], ("exact", 110), id="about a file that is gone"),
    ],
)
def test_position_deletes_count_where_that_is_certain(table, lake, files, deletes, expected):
    paths = dict(enumerate([*files, lake.new_file()]))
    for count, about in deletes:
        lake.commit([position_deletes(lake.new_file(), count, paths.get(about))])
    assert counted(table) == expected


@pytest.mark.parametrize(("deleted_id", "accuracy"), [(0, "at-most"), (5, "exact")])
def test_equality_deletes_leave_a_bound_if_they_may_match(
    table, lake, files, monkeypatch, deleted_id, accuracy
):
    keys = {"field-id": 135, "name": "equality_ids", "type": {"type": "array", "items": "int"}}
    monkeypatch.setitem(DATA_FILE, "fields", [*DATA_FILE["fields"], keys])
    lake.commit([data_file(lake.new_file(), deleted_id, content=2) | {"equality_ids": [1]}])
    assert counted(table) == (accuracy, 110)


def test_deletes_do_not_reach_later_files(table, lake):
    lake.commit([position_deletes(lake.new_file(), 30)])
    lake.append(2)
    assert counted(table) == ("exact", 2)


def test_a_table_of_many_manifests_is_counted(table, lake):
    for _ in range(35):
        lake.commit([rows_file(path := lake.new_file(), 3)])
        lake.commit([position_deletes(lake.new_file(), 1, path)])
    assert counted(table) == ("exact", 70)


@pytest.mark.parametrize("count", [-1, 2**63 - 1])
def test_a_count_that_cannot_be_added_is_unknown(table, lake, files, count):
    lake.commit([rows_file(lake.new_file(), count)])
    reply = count_rows(table).ok()
    assert (reply["accuracy"], "rows" in reply) == ("unknown", False)
    assert "no usable record count" in reply["reason"]


def test_a_missing_manifest_is_named(table, lake):
    (manifest,) = manifests_of(lake.append())
    local_path(manifest).unlink()
    assert manifest in count_rows(table).ok()["reason"]


def test_a_bad_request_is_refused(table):
    count_rows(table, snapshot_id="new").error(400, says="whole number")
    count_rows(table, snapshot_id=7).error(404, says="no snapshot 7")
    count_rows(table.namespace.table("missing")).error(404, "NoSuchTableException")
