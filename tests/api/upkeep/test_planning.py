"""The four routes of scan planning. tests/engines compares the plans themselves with Java's."""

import re

import pyarrow as pa
import pytest
from pyiceberg.catalog import load_catalog

from harness import build
from harness.counting import DELETED_PATH_FIELD_ID, DUCKDB_PATH_FIELD_ID, position_deletes
from harness.lake import Lake, data_file, manifests_of, rows_of
from harness.paths import local_path
from harness.upkeep import fetch_tasks, pages, paths_in, plan, planned, run_job

BY_ID = {"type": "reference", "name": "id"}


@pytest.fixture
def numbered(lake):
    """Ten files in two manifests. The n-th holds the id n."""
    files = [lake.new_file(f"data/{number}.parquet") for number in range(10)]
    for half in (range(5), range(5, 10)):
        lake.commit([data_file(files[number], number) for number in half])
    return files


@pytest.fixture(scope="module")
def small_pages(shared_cluster):
    return shared_cluster.start(plan_page_size="1B", manifest_cache_size="0B").client()


def test_an_empty_table_has_an_empty_plan(table):
    first = plan(table).ok()
    assert (first["status"], first["file-scan-tasks"], first["delete-files"]) == ("completed", [], [])


@pytest.mark.parametrize("codec", ["null", "deflate", "snappy", "zstandard", "bzip2"])
def test_every_codec_is_read(table, codec):
    snapshot = Lake(table, codec).append(3)
    assert planned(table) == sorted(rows_of(snapshot))


@pytest.mark.parametrize(
    ("filter", "numbers"),
    [
        (True, range(10)),
        (False, []),
        ({"type": "eq", "term": "id", "value": 3}, [3]),
        ({"type": "lt", "term": "id", "value": 2}, [0, 1]),
        ({"type": "not", "child": {"type": "lt-eq", "term": "id", "value": 7}}, [8, 9]),
        ({"type": "in", "term": "id", "values": [9, 4, 77]}, [4, 9]),
        ({"type": "gt", "left": BY_ID, "right": {"type": "literal", "value": 8}}, [9]),
        ({"type": "eq", "term": "name", "value": "no statistics"}, range(10)),
    ],
)
def test_bounds_rule_files_out(table, numbered, filter, numbers):
    assert planned(table, filter=filter) == [numbered[number] for number in numbers]


def test_letter_case_counts_unless_it_is_waived(table, numbered):
    filter = {"type": "eq", "term": "ID", "value": 3}
    plan(table, filter=filter).error(400, says="ID")
    assert planned(table, filter=filter, case_sensitive=False) == [numbered[3]]


def test_statistics_come_only_when_asked_for(table, numbered):
    filter = {"type": "eq", "term": "id", "value": 1}
    (bare,) = plan(table, filter=filter).ok()["file-scan-tasks"]
    (full,) = plan(table, filter=filter, stats_fields=["id"]).ok()["file-scan-tasks"]
    assert "lower-bounds" not in bare["data-file"]
    assert full["data-file"]["lower-bounds"] == {"keys": [1], "values": ["0100000000000000"]}
    assert full["residual-filter"] == filter


@pytest.mark.parametrize(
    ("request_", "says"),
    [
        ({"snapshot_id": 7}, "no snapshot 7"),
        ({"snapshot_id": 7, "start_snapshot_id": 1, "end_snapshot_id": 2}, "cannot be given with"),
        ({"start_snapshot_id": 1}, "end-snapshot-id"),
        ({"stats_fields": ["absent"]}, "absent"),
        ({"select": "id"}, "select"),
        ({"filter": {"type": "resembles", "term": "id", "value": 1}}, "resembles"),
        ({"filter": {"type": "eq", "term": "id", "value": "one"}}, "filter"),
        ({"filter": {"type": "and", "left": True}}, "right"),
    ],
)
def test_a_bad_request_names_its_fault(table, request_, says):
    plan(table, **request_).error(400, says=says)


def test_an_exponent_has_one_sign(namespace):
    table = namespace.table()
    table.create(schema=build.schema(build.field(3, "price", "decimal(9, 2)"))).ok()
    for value, status in {"1e+2": 200, "1e-2": 200, "1e+-2": 400}.items():
        plan(table, filter={"type": "eq", "term": "price", "value": value}).ok(status)


def test_a_huge_request_is_refused(table):
    plan(table, filter={"type": "eq", "term": "name", "value": "x" * 5_000_000}).error(413, says="limit")


def test_the_past_and_the_appends_between_two_snapshots(table, lake):
    first, second, _, last = lake.append(), lake.append(), lake.overwrite(), lake.append()
    assert planned(table, snapshot_id=second["snapshot-id"]) == sorted(rows_of(second))

    appended = planned(table, start_snapshot_id=first["snapshot-id"], end_snapshot_id=last["snapshot-id"])
    assert appended == sorted([rows_of(second)[-1], rows_of(last)[-1]])
    backwards = plan(table, start_snapshot_id=last["snapshot-id"], end_snapshot_id=first["snapshot-id"])
    backwards.error(400, says="not an ancestor")


def test_a_v1_snapshot_may_name_its_manifests_itself(namespace):
    table = namespace.table()
    table.create(properties={"format-version": "1"}).ok()
    lake = Lake(table)
    body = lake.prepare([file := lake.new_file()])
    snapshot = body["updates"][0]["snapshot"]
    snapshot["manifests"] = manifests_of(snapshot)
    del snapshot["manifest-list"]
    table.commit(body).ok()
    assert planned(table) == [file]


def test_any_daemon_serves_the_pages_of_the_table_as_it_was(table, lake, numbered, small_pages):
    first = plan(table.via(small_pages)).ok()
    lake.overwrite()
    table.update(build.update("add-schema", schema=build.schema(build.field(3, "more")))).ok()

    one_by_one = list(pages(table.via(small_pages), first))
    assert [paths_in(page) for page in one_by_one] == [[file] for file in numbered]
    assert paths_in(*pages(table, first)) == numbered
    assert paths_in(table.client.get(f"{table.path}/plan/{first['plan-id']}").ok()) == numbered


def test_each_page_has_the_delete_files_of_its_own_tasks(table, lake, small_pages):
    lake.append(2)
    lake.commit([data_file(deletes := lake.new_file(), content=1)])
    lake.append()
    table = table.via(small_pages)
    seen = [
        [page["delete-files"][index]["file-path"] for index in task.get("delete-file-references", [])]
        for page in pages(table, plan(table).ok())
        for task in page["file-scan-tasks"]
    ]
    assert seen == [[deletes], [deletes], []]


@pytest.mark.parametrize("field_id", [DELETED_PATH_FIELD_ID, DUCKDB_PATH_FIELD_ID])
def test_position_deletes_for_one_file_go_with_that_file_alone(table, lake, field_id):
    first, second, deletes = (lake.new_file() for _ in range(3))
    lake.commit([first, second])
    lake.commit([position_deletes(deletes, 1, about=second, field_id=field_id)])
    page = plan(table).ok()
    references = {
        task["data-file"]["file-path"]: task.get("delete-file-references") for task in page["file-scan-tasks"]
    }
    assert references == {first: None, second: [0]}
    assert [file["file-path"] for file in page["delete-files"]] == [deletes]


def test_a_cancelled_plan_gives_no_more(table, numbered, small_pages):
    first = plan(table.via(small_pages)).ok()
    path = f"{table.path}/plan/{first['plan-id']}"
    for _ in range(2):
        table.client.delete(path).ok(204)
    assert table.client.get(path).ok() == {"status": "cancelled"}
    fetch_tasks(table, first["plan-tasks"][0]).error(404, "NoSuchPlanTaskException")


def test_a_plan_belongs_to_its_table_and_runs_out(shared_cluster, table, numbered, small_pages):
    first = plan(table.via(small_pages)).ok()
    other = table.namespace.table("other")
    other.create().ok()

    def is_unknown_to(asked, plan_id, task):
        asked.client.get(f"{asked.path}/plan/{plan_id}").error(404, "NoSuchPlanIdException")
        asked.client.delete(f"{asked.path}/plan/{plan_id}").error(404, "NoSuchPlanIdException")
        fetch_tasks(asked, task).error(404, "NoSuchPlanTaskException")

    is_unknown_to(other, first["plan-id"], first["plan-tasks"][0])
    is_unknown_to(table, "nonsense", f"-1_0_{first['plan-id']}")
    shared_cluster.database.rows("UPDATE growler.plans SET expires_at = now()")
    is_unknown_to(table, first["plan-id"], first["plan-tasks"][0])


def test_a_plan_whose_snapshot_has_expired_says_so(table, lake, numbered, small_pages):
    first = plan(table.via(small_pages)).ok()
    lake.overwrite()
    run_job(table, "expire")
    fetch_tasks(table, first["plan-tasks"][0]).error(404, "NoSuchPlanTaskException", says="removed")


@pytest.mark.parametrize("victim", ["list", "manifest"])
def test_a_file_that_is_cut_off_is_never_a_shorter_plan(table, lake, victim):
    lake.append(2)
    snapshot = lake.append(3)
    location = snapshot["manifest-list"] if victim == "list" else manifests_of(snapshot)[-1]
    whole = local_path(location).read_bytes()
    block_ends = [match.end() for match in re.finditer(re.escape(whole[-16:]), whole)][:-1]
    assert len(block_ends) >= 2
    for length in [0, 3, 200, *(end + shift for end in block_ends for shift in (-1, 0, 1)), len(whole) - 1]:
        local_path(location).write_bytes(whole[:length])
        plan(table).error(500, says=location)

    local_path(location).unlink()
    plan(table).error(404, "NotFoundException", says=location)
    local_path(location).write_bytes(whole)
    assert len(planned(table)) == 5


@pytest.mark.parametrize("through_link", [False, True])
def test_another_tables_manifests_are_not_read_even_when_cached(table, lake, through_link):
    location = lake.append()["manifest-list"]
    assert planned(table)
    borrower = table.namespace.table("borrower")
    metadata = borrower.create().ok()["metadata"]
    if through_link:
        (link := borrower.directory() / "list.avro").symlink_to(local_path(location))
        location = f"file://{link}"
    borrower.commit(build.append(metadata, manifest_list=location)).ok()
    plan(borrower).error(403, says="outside the table's locations")


def test_manifests_are_read_once_unless_the_cache_is_too_small(table, lake, small_pages):
    snapshot = lake.append()
    files = planned(table)
    assert planned(table.via(small_pages)) == files
    local_path(manifests_of(snapshot)[0]).unlink()
    assert planned(table) == files
    plan(table.via(small_pages)).error(404)


@pytest.mark.parametrize("version", [1, 2])
def test_pyiceberg_reads_the_same_rows_with_planning_on_the_server(daemon, small_pages, namespace, version):
    here = load_catalog("here", type="rest", uri=daemon.url)
    there = load_catalog("there", type="rest", uri=small_pages.url, **{"scan-planning-mode": "server"})
    rows = pa.Table.from_pylist([{"id": number, "shop": f"shop {number % 3}"} for number in range(30)])
    table = here.create_table(f"{namespace}.t", rows.schema, properties={"format-version": str(version)})
    table.append(rows[:10])
    past = table.current_snapshot().snapshot_id
    table.update_spec().add_identity("shop").commit()
    table.append(rows[10:])
    table.delete("id = 12")

    assert there.supports_server_side_planning()
    for options in ({}, {"row_filter": "shop = 'shop 1' and id > 5"}, {"snapshot_id": past}):
        ours, theirs = (catalog.load_table(table.name()).scan(**options) for catalog in (there, here))
        assert ours.to_arrow().sort_by("id") == theirs.to_arrow().sort_by("id")
        assert ours.count() == theirs.count() > 0
