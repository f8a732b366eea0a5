"""A table that Spark has filled with another table's files."""

import pytest

from harness.upkeep import KEEP_ONLY_HEADS, purge_now, run_job


@pytest.mark.parametrize("kind", ["expire", "purge"])
def test_added_files_outlive_the_table_that_wrote_them(spark, table, kind):
    borrower = table.namespace.table("borrower")
    spark.sql(f"CREATE TABLE {table} AS SELECT id FROM range(3)")
    spark.sql(f"CREATE TABLE {borrower} (id bigint)")
    spark.sql(f"CALL system.add_files('{borrower}', '`parquet`.`{table.directory()}/data`')")
    spark.sql(f"TRUNCATE TABLE {table}")
    table.set_properties(KEEP_ONLY_HEADS).ok()

    job = purge_now(table) if kind == "purge" else run_job(table, kind)
    assert [each["name"] for each in job["progress"]["kept-for"]] == ["borrower"]
    assert spark.rows(borrower) == [(0,), (1,), (2,)]
