"""What Growler makes of real writers' deletes and rewrites: its row counts, and which files a load skips."""

import pyarrow as pa
import pytest

from harness.catalog import made
from harness.counting import count_rows
from harness.loading import expire_all_but_heads, load


def counted(table) -> tuple[str, int]:
    count = count_rows(table).ok()
    return count["accuracy"], count["rows"]


def loads(table, *files, **options) -> int:
    return load(table, *files, **options)["progress"]["files"]


def create(spark, table, mode: str, version: int = 2, clauses: str = ""):
    modes = f"'write.delete.mode' = '{mode}', 'write.update.mode' = '{mode}'"
    properties = f"'format-version' = '{version}', {modes}"
    spark.sql(f"CREATE TABLE {table} (id bigint, day int) {clauses} TBLPROPERTIES ({properties})")


@pytest.fixture
def days(sources) -> list[str]:
    return [
        sources.write({"id": range(day * 300, day * 300 + 300), "day": pa.array([day] * 300, pa.int32())})
        for day in (0, 1)
    ]


@pytest.mark.parametrize("version", [2, 3])
def test_the_rows_that_spark_leaves_are_counted(spark, table, days, version):
    create(spark, table, "merge-on-read", version)
    load(table, *days)
    spark.sql(f"UPDATE {table} SET day = 2 WHERE id % 6 > 0")
    assert table.metadata()["snapshots"][-1]["summary"]["total-records"] == "1100"
    assert counted(table) == ("exact", 600)
    spark.sql(f"DELETE FROM {table} WHERE id % 100 = 0")
    assert counted(table) == ("exact", 594)


def test_a_delete_file_for_a_whole_partition_gives_a_bound_until_vectors_replace_it(spark, table, days):
    create(spark, table, "merge-on-read")
    table.set_properties({"write.delete.granularity": "partition"}).ok()
    load(table, *days)
    spark.sql(f"DELETE FROM {table} WHERE id % 100 = 0")
    assert counted(table) == ("at-most", 600)
    spark.sql(f"ALTER TABLE {table} SET TBLPROPERTIES ('format-version' = '3')")
    spark.sql(f"DELETE FROM {table} WHERE id % 100 = 1")
    assert counted(table) == ("exact", 588)


@pytest.mark.parametrize("version", [2, 3])
def test_duckdb_takes_a_file_out_with_its_last_row(duckdb, table, sources, version):
    made(table, properties={"format-version": str(version)})
    files = [sources.write({"id": ids}) for ids in ([1, 2, 3], [4, 5])]
    load(table, *files)
    duckdb.sql(f"DELETE FROM growler.{table} WHERE id = 1")
    assert (counted(table), loads(table, *files)) == (("exact", 4), 0)
    duckdb.sql(f"DELETE FROM growler.{table} WHERE id > 3")
    assert (counted(table), loads(table, *files)) == (("exact", 2), 1)
    duckdb.sql(f"DELETE FROM growler.{table} WHERE id = 2")
    assert counted(table) == (("exact", 3) if version == 3 else ("at-most", 4))


@pytest.mark.parametrize(
    ("statement", "taken_out"),
    [
        ("UPDATE {} SET id = id + 1", 0),
        ("DELETE FROM {} WHERE id % 2 = 0", 0),
        ("CALL system.rewrite_data_files(table => '{}', options => map('rewrite-all', 'true'))", 0),
        ("DELETE FROM {} WHERE day = 1", 1),
        ("TRUNCATE TABLE {}", 2),
        ("REPLACE TABLE {} AS SELECT 1L AS id, 1 AS day", 2),
    ],
)
def test_what_spark_takes_out_loads_again(spark, table, days, statement, taken_out):
    create(spark, table, "copy-on-write", clauses="PARTITIONED BY (day)")
    load(table, *days)
    spark.sql(statement.format(table))
    expire_all_but_heads(table)
    assert loads(table, *days) == taken_out


def test_a_partition_that_spark_overwrites_loads_again(spark, table, days):
    create(spark, table, "copy-on-write", clauses="PARTITIONED BY (day)")
    load(table, *days)
    spark.sql("SET spark.sql.sources.partitionOverwriteMode = dynamic")
    spark.sql(f"INSERT OVERWRITE {table} VALUES (7, 1)")
    spark.sql("RESET spark.sql.sources.partitionOverwriteMode")
    assert (loads(table, days[0]), loads(table, days[1])) == (0, 1)


def test_a_load_that_spark_cherry_picks_is_in_main(spark, table, days):
    create(spark, table, "copy-on-write")
    load(table, days[0])
    picked = load(table, days[1], branch="audit")["progress"]["snapshot-id"]
    spark.sql(f"INSERT INTO {table} VALUES (-1, 0)")
    spark.sql(f"CALL system.cherrypick_snapshot('{table}', {picked})")
    spark.sql(f"ALTER TABLE {table} DROP BRANCH audit")
    spark.sql(f"CALL system.rewrite_data_files(table => '{table}', options => map('rewrite-all', 'true'))")
    expire_all_but_heads(table)
    assert (loads(table, *days), counted(table)) == (0, ("exact", 601))
