"""Which files a compaction takes, and what it makes of them. tests/engines has it with engines' tables."""

import json
import math

import fastavro
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyiceberg.types import DoubleType, LongType

from harness import build
from harness.catalog import made
from harness.daemon import run_command
from harness.deletes import commit_deletes, delete_positions, delete_values
from harness.lake import (
    Lake,
    data_file,
    decode,
    head_snapshot,
    live_entries,
    live_paths,
    manifests_of,
    needed_by,
)
from harness.loading import Sources, load, preview
from harness.paths import files_under, local_path
from harness.upkeep import compacted, health_of, order, run_job

ROW_ID, LAST_UPDATED = "_row_id", "_last_updated_sequence_number"


def assert_nothing_more_to_do(table, **request):
    before = table.metadata_location(), files_under(table.directory())
    assert compacted(table, **request)["snapshots"] == 0
    assert (table.metadata_location(), files_under(table.directory())) == before


@pytest.mark.parametrize("version", [1, 2, 3])
def test_small_files_become_one_and_earlier_snapshots_stay(namespace, add, ids, version):
    table = made(namespace.table(), properties={"format-version": str(version)})
    assert_nothing_more_to_do(table)
    for number in range(4):
        add(table, number, number + 10)
    read = head_snapshot(table)

    progress = compacted(table)
    assert (progress["files"], progress["written-files"], progress["rows"]) == (4, 1, 8)
    assert ids(table) == ids(table, snapshot_id=read["snapshot-id"]) == [0, 1, 2, 3, 10, 11, 12, 13]
    summary = head_snapshot(table)["summary"]
    assert (
        summary.items()
        >= {
            "operation": "replace",
            "deleted-data-files": "4",
            "total-data-files": "1",
            "total-records": "8",
        }.items()
    )
    (entry,) = live_entries(table)
    assert entry.get("sequence_number") == (4 if version > 1 else None)
    assert needed_by(table) == files_under(table.directory())
    assert_nothing_more_to_do(table)


def test_each_partition_is_packed_in_the_tables_order(namespace, sources, rows):
    spec, order = {"fields": [build.partition_field(2, "name")]}, build.sort_order(1)
    order["fields"][0]["direction"] = "desc"
    table = made(namespace.table(), partition_spec=spec, write_order=order)
    for number in (2, 1, 3):
        load(table, sources.write({"id": [number, number + 10], "name": ["a", None]}))
    load(table, sources.write({"id": [7], "name": ["alone"]}))
    before = set(live_paths(table))

    assert compacted(table)["written-files"] == 2
    files = {each["data_file"]["partition"]["name"]: each["data_file"] for each in live_entries(table)}
    stored = {
        name: pq.read_table(local_path(file["file_path"]))["id"].to_pylist() for name, file in files.items()
    }
    assert stored == {"a": [3, 2, 1], None: [13, 12, 11], "alone": [7]}
    assert (files["a"]["sort_order_id"], files["alone"]["file_path"] in before) == (1, True)
    assert rows(table, row_filter="name = 'a' and id > 2") == [{"id": 3, "name": "a"}]


def test_files_reach_the_target_size_over_several_groups(namespace, sources, ids):
    target = 40_000
    properties = {"write.target-file-size-bytes": str(target), "growler.compact.group-size-bytes": "150000"}
    table = made(namespace.table(), properties=properties)
    numbers = [number * 0x9E3779B97F4A7C15 % 2**63 for number in range(40_000)]
    load(table, *(sources.write({"id": numbers[first::40]}) for first in range(40)))

    progress = compacted(table)
    assert progress["done-groups"] == progress["groups"] >= 3
    sizes = sorted(entry["data_file"]["file_size_in_bytes"] for entry in live_entries(table))
    small = [size for size in sizes if size < target * 3 / 4]
    assert (math.ceil(sum(small) / target), sizes[-1] < 2 * target) == (len(small), True), sizes
    assert ids(table) == sorted(numbers)
    assert_nothing_more_to_do(table)


def test_many_partitions_get_one_file_each(table_of, sources, ids):
    table = table_of("id long, day int", "--partition-by day")
    for first in (0, 1000):
        load(table, sources.write({"id": range(first, first + 130), "day": pa.array(range(130), pa.int32())}))
    progress = compacted(table)
    assert (progress["groups"], progress["written-files"], len(ids(table))) == (2, 130, 260)


def test_files_of_an_older_spec_move_to_the_current_one(table, add, pyiceberg, ids):
    add(table, 1, 2, 3, name=["a", "b", "a"])
    with pyiceberg.load_table(str(table)).update_spec() as spec:
        spec.add_identity("name")
    add(table, 4, name=["a"])
    assert health_of(table)["advice"][0]["action"] == "compact"

    compacted(table)
    files = [entry["data_file"] for entry in live_entries(table)]
    assert sorted((file["partition"]["name"], file["record_count"]) for file in files) == [("a", 3), ("b", 1)]
    assert ids(table, row_filter="name = 'a'") == [1, 3, 4]


def test_columns_go_by_their_ids_at_every_depth(daemon, table_of, sources, pyiceberg, rows):
    table = table_of("id int, a string, b string, s struct<x:int, gone:string, l:list<struct<f:float>>>")
    load(
        table,
        sources.save('{"id": 1, "a": "was a", "b": "was b", "s": {"x": 5, "gone": "g", "l": [{"f": 0.5}]}}'),
    )
    for change in (
        "rename-column {} a c",
        "rename-column {} b a",
        "drop-column {} s.gone",
        "rename-column {} s.x y",
    ):
        run_command(f"table {change.format(table)}", GROWLER_URL=daemon.url)
    run_command(f"table add-column {table} s.gone string", GROWLER_URL=daemon.url)
    with pyiceberg.load_table(str(table)).update_schema() as schema:
        schema.update_column("id", LongType()).update_column(("s", "l", "element", "f"), DoubleType())
    load(table, sources.save('{"id": 9000000000, "a": "new", "s": {"l": [{"f": 0.1}, null]}}\n{"id": 2}'))
    before = sorted(rows(table), key=str)

    assert compacted(table)["files"] == 2
    assert sorted(rows(table), key=str) == before
    assert before[0] == {"id": 1, "c": "was a", "a": "was b", "s": {"y": 5, "l": [{"f": 0.5}], "gone": None}}


def test_old_rows_get_a_columns_initial_default_and_keep_their_lineage(namespace, add):
    table = made(namespace.table(), properties={"format-version": "3"})
    add(table, 10, 11)
    wider = build.schema(build.field(3, "level", "int", initial_default=7, write_default=8))
    table.update(
        build.update("add-schema", schema=wider), build.update("set-current-schema", schema_id=-1)
    ).ok()
    add(table, 12, level=pa.array([None], pa.int32()))

    def stored() -> list[tuple]:
        (path,) = live_paths(table)
        columns = pq.read_table(local_path(path), columns=["id", "level", ROW_ID, LAST_UPDATED])
        return sorted(zip(*columns.to_pydict().values(), strict=True))

    compacted(table)
    assert stored() == (first := [(10, 7, 0, 1), (11, 7, 1, 1), (12, None, 2, 2)])
    next_id = table.metadata()["next-row-id"]
    add(table, 13, level=pa.array([1], pa.int32()))
    compacted(table)
    assert stored() == [*first, (13, 1, next_id, 4)]


def test_files_without_field_ids_go_by_the_name_mapping(daemon, table_of, pyiceberg, rows):
    table = table_of("id long, s struct<a:long>")
    folder = Sources(table.directory() / "data")
    pyiceberg.load_table(str(table)).add_files(
        [folder.write({"s": [{"a": n + 5}], "id": [n]}) for n in (1, 2)]
    )
    run_command(f"table rename-column {table} s.a b", GROWLER_URL=daemon.url)
    assert compacted(table)["files"] == 2
    assert sorted(rows(table), key=str) == [{"id": 1, "s": {"b": 6}}, {"id": 2, "s": {"b": 7}}]


def test_a_file_stays_if_a_column_without_an_id_may_be_one_that_it_seems_to_lack(table_of, pyiceberg, add):
    """Trino reads `Name` by a mapping that says `name`."""
    table = table_of("id long, name string")
    doubtful = Sources(table.directory() / "data").write({"id": [1], "Name": ["a"]})
    mapping = [{"field-id": 1, "names": ["id"]}, {"field-id": 2, "names": ["name"]}]
    table.set_properties({"schema.name-mapping.default": json.dumps(mapping)}).ok()
    Lake(table).commit([doubtful])
    add(table, 2)
    (note,) = compacted(table)["notes"]
    assert ("column Name: it has no field id" in note, doubtful in live_paths(table)) == (True, True)

    mapping[1]["names"].append("Name")
    table.set_properties({"schema.name-mapping.default": json.dumps(mapping)}).ok()
    compacted(table)
    assert pyiceberg.load_table(str(table)).scan("id = 1").to_arrow()["name"].to_pylist() == ["a"]


@pytest.mark.parametrize("content", [1, 2])
def test_a_delete_file_without_its_columns_keeps_only_its_own_files_from_being_rewritten(table, add, content):
    file = add(table, 1, 2, name=["a", None])
    commit_deletes(table, {998: [file], 999: [0]}, content, {"equality_ids": [2]} if content == 2 else {})
    add(table, 3)
    add(table, 4)
    progress = compacted(table)
    assert (progress["files"], "no column with the field id" in progress["notes"][0]) == (2, True)
    assert (file in live_paths(table), len(live_paths(table, content))) == (True, 1)
    preview(table).error(400, says="no column with the field id")


def test_manifests_of_a_spec_whose_column_is_gone_name_a_schema_that_has_it(daemon, table_of, add, pyiceberg):
    table = table_of("id long, day long", "--partition-by day")
    add(table, 1, 2, day=[1, 2])
    with pyiceberg.load_table(str(table)).update_spec() as spec:
        spec.remove_field("day")
    run_command(f"table drop-column {table} day", GROWLER_URL=daemon.url)
    assert compacted(table)["written-files"] == 1
    for manifest in manifests_of(head_snapshot(table)):
        with local_path(manifest).open("rb") as file:
            header = fastavro.reader(file).metadata
        columns = {field["id"] for field in json.loads(header["schema"])["fields"]}
        assert {field["source-id"] for field in json.loads(header["partition-spec"])} <= columns


def test_deletes_are_applied_and_their_files_removed(table, add, ids):
    first, second = add(table, 0, 1, 2, 3, name=list("abcd")), add(table, 4, 5, 6, name=list("efg"))
    delete_values(table, 2, "c", "f")
    add(table, 7, name=["c"])
    delete_positions(table, (first, 0), (first, 2), (first, 99))
    delete_positions(table, (first, 0), (second, 2))

    progress = compacted(table)
    assert (progress["files"], progress["rows"], progress["removed-delete-files"]) == (3, 4, 3)
    assert (ids(table), live_paths(table, 1), live_paths(table, 2)) == ([1, 3, 4, 7], [], [])
    assert_nothing_more_to_do(table)


def test_a_file_whose_rows_are_all_deleted_leaves_nothing(table, add, ids):
    delete_positions(table, (add(table, 1), 0))
    assert (compacted(table)["written-files"], ids(table), live_paths(table)) == (0, [], [])


def test_a_filter_leaves_other_files_and_the_deletes_that_they_need(table, add, shown):
    low, high = add(table, 1, 2), add(table, 101, 102)
    delete_positions(table, (low, 0), (high, 0))
    assert compacted(table, filter={"type": "lt", "term": "ID", "value": "50"})["files"] == 1
    assert (high in live_paths(table), len(live_paths(table, 1)), shown(table)) == (True, 1, [2, 102])
    compacted(table, filter={"type": "gt", "term": "id", "value": 50})
    assert (live_paths(table, 1), shown(table)) == ([], [2, 102])


def test_a_delete_stays_for_a_file_that_was_added_again_with_its_old_number(table, add, shown):
    """The file is newer than the delete by its own number, as a compaction's are, and yet is named in it."""
    table.set_properties({"write.target-file-size-bytes": "1"}).ok()
    lake, file = Lake(table), f"{table.metadata()['location']}/data/again.parquet"
    original = add(table, 1, 2)
    local_path(file).write_bytes(local_path(original).read_bytes())
    delete_positions(table, (file, 0), ("file:///gone", 0))
    lake.commit([data_file(file) | {"record_count": 2}], sequence_number=1)
    assert shown(table) == [1, 2, 2]
    compacted(table)
    assert (len(live_paths(table, 1)), shown(table)) == (1, [1, 2, 2])


def test_a_branch_is_compacted_by_itself(table, add, ids):
    add(table, 1)
    add(table, 2, branch="b")
    main = head_snapshot(table)
    assert compacted(table, branch="b")["files"] == 2
    assert (head_snapshot(table), ids(table, snapshot_id=head_snapshot(table, "b")["snapshot-id"])) == (
        main,
        [1, 2],
    )

    table.update(build.set_ref(main["snapshot-id"], "t", "tag")).ok()
    order(table, "compact", branch="t").error(400, says="is a tag")
    order(table, "compact", branch="none").error(400, says="no branch none")
    order(table, "compact", filter={"type": "is-null", "term": "none"}).error(400, says="no column 'none'")
    order(table, "compact", dryrun=True).error(400)


def damage(location: str):
    """Its footer stays whole, so only a reader of its values notices."""
    with local_path(location).open("r+b") as file:
        file.seek(4)
        file.write(b"\xff" * 40)


@pytest.mark.parametrize("kind", ["positions", "positions of two files", "values"])
def test_a_damaged_delete_file_holds_back_only_the_files_that_it_is_about(table, add, kind):
    held = [add(table, *range(1000)) for _ in range(1 + (kind == "positions of two files"))]
    if kind == "values":
        delete_values(table, 1, *range(500))
    else:
        delete_positions(table, *((path, position) for path in held for position in range(500)))
    (deletes,) = live_paths(table, 1) + live_paths(table, 2)
    damage(deletes)
    add(table, 1)
    add(table, 2)

    progress = compacted(table)

    assert (progress["files"], progress["skipped"]) == (2, len(held))
    assert all(f"{deletes}: it is damaged" in note for note in progress["notes"])
    assert set(held) < set(live_paths(table))
    assert live_paths(table, 1) + live_paths(table, 2) == [deletes]


def test_the_codec_and_its_level_are_the_tables(table, add):
    def compact_with(codec: str, level: int) -> tuple[str, int]:
        table.set_properties({"write.parquet.compression-codec": codec}).ok()
        table.set_properties({"write.parquet.compression-level": str(level)}).ok()
        add(table, 0)
        compacted(table)
        (file,) = map(local_path, live_paths(table))
        return pq.read_metadata(file).row_group(0).column(0).compression, file.stat().st_size

    add(table, *range(20_000))
    (fast, fast_size), (small, small_size) = compact_with("zstd", -100), compact_with("zstd", 99)
    assert (fast, small, compact_with("GZIP", 9)[0]) == ("ZSTD", "ZSTD", "GZIP")
    assert small_size < fast_size / 2


def test_what_cannot_be_carried_over_is_left_alone_and_reported(table, add, tmp_path):
    good = [add(table, number) for number in (1, 2)]
    damaged, miscounted = add(table, *range(1000)), f"{table.metadata()['location']}/data/miscounted.parquet"
    damage(damaged)
    local_path(miscounted).write_bytes(local_path(good[0]).read_bytes())
    lake = Lake(table)
    reasons = {
        damaged: "it is damaged",
        miscounted: "but its manifest counts 5",
        (orc := lake.new_file("data/a.orc")): "it is ORC",
        (empty := lake.new_file()): "Parquet",
        (outside := f"file://{tmp_path}/a.parquet"): "outside the table's locations",
    }
    lake.commit(
        [data_file(orc) | {"file_format": "ORC"}, data_file(miscounted) | {"record_count": 5}, empty, outside]
    )

    progress = compacted(table)
    assert (progress["files"], progress["skipped"]) == (2, len(reasons))
    notes = dict(note.split(": ", 1) for note in progress["notes"])
    assert all(reason in notes[path] for path, reason in reasons.items()), notes
    assert set(reasons) < set(live_paths(table))
    assert_nothing_more_to_do(table)


def test_a_table_with_a_variant_keeps_its_files_and_loses_only_manifests(namespace, add):
    table = made(namespace.table(), properties={"format-version": "3"})
    files = {add(table, number) for number in (1, 2)}
    wider = build.schema(build.field(3, "v", "variant"))
    table.update(
        build.update("add-schema", schema=wider), build.update("set-current-schema", schema_id=-1)
    ).ok()
    progress = compacted(table)
    assert (progress["skipped"], progress["merged-manifests"], set(live_paths(table))) == (2, 2, files)
    assert "the column v has a type that cannot be rewritten" in progress["notes"][0]
    assert sorted(entry["data_file"]["first_row_id"] for entry in live_entries(table)) == [0, 1]


def test_a_failed_group_costs_only_itself(table_of, sources, ids):
    table = table_of(
        "id long, day long", "--partition-by day --property growler.compact.group-size-bytes=1500"
    )
    for number in range(4):
        load(table, sources.write({"id": [number], "day": [number % 2]}))
    lost = local_path(live_paths(table)[0])
    content = lost.read_bytes()
    lost.unlink()

    job = run_job(table, "compact", "failed")
    assert ("1 of 2 groups failed" in job["error"], lost.name in job["error"]) == (True, True), job
    assert (job["progress"]["files"], health_of(table)["failed-job"]["id"]) == (2, job["id"])
    lost.write_bytes(content)
    assert (compacted(table)["files"], ids(table)) == (2, [0, 1, 2, 3])
    assert "failed-job" not in health_of(table)


def test_manifests_are_grouped_by_partition_at_their_target_size(table_of, sources, ids):
    table = table_of("id long, day long", "--partition-by day --property write.target-file-size-bytes=1")
    for first in range(12):
        days = range(first, 120, 12)
        load(table, *(sources.write({"id": [day], "day": [day]}) for day in days))
    size = max(each["manifest_length"] for each in decode(head_snapshot(table)["manifest-list"]))
    table.set_properties({"commit.manifest.target-size-bytes": str(size * 4)}).ok()
    assert (compacted(table)["merged-manifests"], len(manifests_of(head_snapshot(table)))) == (12, 1)
    days = [entry["data_file"]["partition"]["day"] for entry in live_entries(table)]
    assert days == ids(table) == list(range(120))
    assert {entry["sequence_number"] for entry in live_entries(table)} == set(range(1, 13))
    assert_nothing_more_to_do(table)


def test_loaded_files_are_still_skipped_afterwards(table, sources):
    files = [sources.write({"id": [number]}) for number in (1, 2)]
    load(table, *files)
    compacted(table)
    assert load(table, *files)["progress"].items() >= {"files": 0, "skipped": 2}.items()


def test_the_command_and_its_dry_run(daemon, table, add):
    files = {add(table, number) for number in (1, 2, 300)}
    before = table.metadata_location()

    def run(flags: str, status: int = 0) -> str:
        return run_command(f"table compact {table} {flags}", status, GROWLER_URL=daemon.url)

    said = run("--dry-run")
    assert ("Files to rewrite: 3" in said, files < set(said.splitlines())) == (True, True), said
    assert table.metadata_location() == before
    assert "Files rewritten: 2" in run("--where 'id < 100'")
    assert json.loads(run("--json"))["progress"]["files"] == 2
    assert run("") == "There is nothing to compact.\n"
    assert "finish-compact" in run_command("history --limit 20", GROWLER_URL=daemon.url)
