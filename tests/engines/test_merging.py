"""Real writers at once on a table that merges appends, and every engine as a reader of what results."""

from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest

from engines.clients import pyiceberg as pyiceberg_client
from harness import manual
from harness.appends import MERGE_AT, MERGING
from harness.lake import manifests_of, needed_by
from harness.loading import load
from harness.metrics import Metrics
from harness.paths import files_under
from harness.relay import Relay
from harness.upkeep import KEEP_ONLY_HEADS, backdate, run_job

NO_RETRIES = {"commit.retry.num-retries": "0"}


@pytest.fixture
def relay(daemon):
    with Relay(daemon.client()) as running:
        yield running


def create(spark, table, version: int, **properties):
    properties = MERGING | {"format-version": version, "write.delete.mode": "merge-on-read"} | properties
    listed = ", ".join(f"'{key}' = '{value}'" for key, value in properties.items())
    spark.sql(
        f"CREATE TABLE {table} (id bigint, part bigint) USING iceberg PARTITIONED BY (part)"
        f" TBLPROPERTIES ({listed})"
    )


def rows_with(ids) -> pa.Table:
    ids = sorted(ids)
    return pa.table({"id": pa.array(ids, pa.int64()), "part": pa.array([id % 2 for id in ids], pa.int64())})


def counts(daemon) -> tuple[float, float]:
    metrics = Metrics(daemon.client())
    return metrics("commit_conflicts_total"), metrics("commit_merged_appends_total")


def test_eight_pyiceberg_writers_land_at_the_first_try(daemon, spark, readers, table):
    create(spark, table, 2, **NO_RETRIES, **dict.fromkeys(MERGING, "false"))
    (turn_on,) = manual.blocks("docs/writers.md", "sql")
    spark.sql(turn_on.replace("sales.orders", str(table)))
    conflicts, merged = counts(daemon)
    opened = [pyiceberg_client.connect(daemon.url).load_table(str(table)) for _ in range(8)]

    def write(writer: int):
        for turn in range(10):
            opened[writer].append(rows_with([10 * writer + turn]))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(8)))

    assert counts(daemon)[0] == conflicts
    assert counts(daemon)[1] >= merged + 7
    readers.expect(table, rows_with(range(80)))


@pytest.mark.parametrize("version", [2, 3])
def test_four_spark_writers_land_at_the_first_try(daemon, spark_engine, spark, table, version):
    create(spark, table, version, **NO_RETRIES)
    conflicts, _ = counts(daemon)

    def write(writer: int):
        session = spark_engine.connect(daemon.url)
        for id in range(5 * writer, 5 * writer + 5):
            session.sql(f"INSERT INTO {table} VALUES ({id}, {id % 2})")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))

    assert counts(daemon)[0] == conflicts
    spark.sql(f"REFRESH TABLE {table}")
    assert spark.sql(f"SELECT id FROM {table} ORDER BY id") == [(id,) for id in range(20)]


@pytest.mark.parametrize("version", [2, 3])
def test_every_snapshot_reads_right_with_deletes_in_between(
    daemon, spark_engine, readers, sources, table, relay, version
):
    spark = spark_engine.connect(daemon.url, {"cache-enabled": "false"})
    late = spark_engine.connect(relay.url, {"cache-enabled": "false"})
    create(spark, table, version, **NO_RETRIES, **{MERGE_AT: "3", "commit.manifest-merge.enabled": "true"})
    live, expected = set(), {}

    def note(added=(), deleted=()):
        live.update(added)
        live.difference_update(deleted)
        expected[table.metadata()["current-snapshot-id"]] = rows_with(live)

    def insert(session, ids):
        values = ", ".join(f"({id}, {id % 2})" for id in ids)
        session.sql(f"INSERT INTO {table} VALUES {values}")

    def delete(id: int):
        spark.sql(f"DELETE FROM {table} WHERE id = {id}")
        note(deleted=[id])

    def load_rows(ids):
        load(table, *(sources.write(rows_with([id])) for id in ids))
        note(ids)

    insert(spark, range(8))
    note(range(8))
    merged = counts(daemon)[1]
    for turn in (1, 2, 3):
        # The late append brings back the row that is deleted while it is on its way.
        ids = [turn, *range(10 * turn, 10 * turn + 4)]
        # An append in which Spark merges manifests itself cannot be proved pure.
        table.set_properties({"commit.manifest-merge.enabled": "false"}).ok()
        with relay.holding_commit(insert, late, ids):
            table.set_properties({"commit.manifest-merge.enabled": "true"}).ok()
            delete(turn)
            load_rows([100 * turn, 100 * turn + 1])
        note(ids)
        delete(10 * turn)

    assert counts(daemon)[1] == merged + 3
    # PyIceberg and DuckDB read both versions. This Trino has no version 3.
    able = readers if version == 2 else readers.without("trino")
    for snapshot_id, rows in expected.items():
        able.expect(table, rows, snapshot_id=snapshot_id)
    if version == 3:
        lineages = [
            set(
                spark.sql(
                    f"SELECT _row_id, id, _last_updated_sequence_number FROM {table} VERSION AS OF {id}"
                )
            )
            for id in expected
        ]
        every = set().union(*lineages)
        assert len(every) == len({row_id for row_id, _, _ in every}) == 8 + 3 * 7

    table.set_properties(KEEP_ONLY_HEADS).ok()
    run_job(table, "expire")
    backdate(files_under(table.directory()))
    run_job(table, "clean")
    assert {file for file in files_under(table.directory()) if file.suffix != ".crc"} == needed_by(table)
    assert spark.sql(f"SELECT id FROM {table} ORDER BY id") == [(id,) for id in sorted(live)]


@pytest.mark.parametrize("writer", ["duckdb", "trino"])
def test_other_engines_appends_are_merged(
    daemon, duckdb_engine, trino_engine, spark, readers, table, relay, writer
):
    create(spark, table, 2, **NO_RETRIES)
    spark.sql(f"INSERT INTO {table} VALUES (0, 0)")
    session = {"duckdb": duckdb_engine, "trino": trino_engine}[writer].connect(relay.url)
    name = f"growler.{table}" if writer == "duckdb" else table
    merged = counts(daemon)[1]

    with relay.holding_commit(session.sql, f"INSERT INTO {name} VALUES (1, 1)"):
        spark.sql(f"INSERT INTO {table} VALUES (2, 0)")

    assert counts(daemon)[1] == merged + 1
    spark.sql(f"REFRESH TABLE {table}")
    readers.expect(table, rows_with(range(3)))


def test_loads_keep_their_manifests_few(spark, readers, sources, table):
    create(spark, table, 2, **{MERGE_AT: "5"})
    for id in range(12):
        load(table, sources.write(rows_with([id])))
    assert [len(manifests_of(each)) for each in table.metadata()["snapshots"]] == [
        1,
        2,
        3,
        4,
        *[2, 3, 4] * 2,
        2,
        3,
    ]
    readers.expect(table, rows_with(range(12)))
