"""Tables in which real writers have left wrong counts. Plans, loads and upkeep must all work on them."""

import pytest

from engines.clients import pyiceberg as pyiceberg_client
from engines.clients.clickhouse import ClickHouse
from harness.lake import decode, needed_by
from harness.loading import load
from harness.upkeep import KEEP_ONLY_HEADS, backdate, plan, run_job


def head(table) -> dict:
    metadata = table.metadata()
    return next(s for s in metadata["snapshots"] if s["snapshot-id"] == metadata["current-snapshot-id"])


def rows_in_plan(table) -> int:
    page = plan(table).ok()
    files = [task["data-file"] for task in page["file-scan-tasks"]]
    return sum(file["record-count"] for file in files) - sum(
        file["record-count"] for file in page["delete-files"]
    )


def keep_up(table):
    table.set_properties(KEEP_ONLY_HEADS).ok()
    backdate(table.directory().rglob("*"))
    for kind in ("clean", "expire"):
        run_job(table, kind)
    assert all(file.exists() for file in needed_by(table))


@pytest.mark.parametrize("loads_first", [True, False])
def test_duckdb_counts_the_deletion_vectors_that_it_replaced(duckdb, table, sources, loads_first):
    name = f"growler.{table}"
    duckdb.sql(f"CREATE TABLE {name} (id bigint) WITH ('format-version' = 3)")
    for change, rows in [
        (f"INSERT INTO {name} SELECT range FROM range(0, 5)", 5),
        (f"INSERT INTO {name} SELECT range FROM range(5, 10)", 10),
        (f"DELETE FROM {name} WHERE id IN (1, 6)", 8),
        (f"DELETE FROM {name} WHERE id = 2", 7),
        (f"UPDATE {name} SET id = id + 10 WHERE id IN (3, 7)", 7),
        (f"INSERT INTO {name} VALUES (20)", 8),
    ]:
        duckdb.sql(change)
        assert rows_in_plan(table) == rows
    assert int(head(table)["summary"]["total-delete-files"]) > 2

    if not loads_first:
        keep_up(table)
    load(table, sources.write({"id": [30]}))
    totals = {"total-data-files": "5", "total-delete-files": "2", "total-position-deletes": "5"}
    assert head(table)["summary"].items() >= totals.items()
    keep_up(table)
    assert duckdb.column(f"SELECT id FROM {name} ORDER BY id") == [0, 4, 5, 8, 9, 13, 17, 20, 30]


def test_clickhouse_lists_added_files_as_existing_after_optimize(daemon, shared_cluster, table, sources):
    (folder := shared_cluster.warehouse / "clickhouse").mkdir(parents=True)
    clickhouse = ClickHouse(shared_cluster.warehouse)
    clickhouse.prepare(
        "SET allow_experimental_insert_into_iceberg = 1, allow_experimental_iceberg_compaction = 1",
        f"CREATE TABLE t (id Int64) ENGINE = IcebergLocal('{folder}/')",
        *(f"INSERT INTO t VALUES ({first}), ({first + 1})" for first in (1, 3)),
        "ALTER TABLE t DELETE WHERE id = 1",
    )
    clickhouse.sql("OPTIMIZE TABLE t")
    newest = max(folder.glob("metadata/*.metadata.json"), key=lambda path: path.stat().st_mtime_ns)
    table.register(f"file://{newest}").ok()
    listed = decode(head(table)["manifest-list"])[0]
    assert listed["added_files_count"] < len(decode(listed["manifest_path"]))

    assert rows_in_plan(table) == 3
    load(table, sources.write({"id": [5]}))
    keep_up(table)
    reader = pyiceberg_client.connect(daemon.url, {"scan-planning-mode": "server"})
    assert pyiceberg_client.rows(reader.load_table(str(table)).scan()) == [(2,), (3,), (4,), (5,)]
