"""Compaction of what engines have written, as engines read it.

`HISTORY_SEEDS=7:8 tests/run engines -k random_history` repeats one history, and a wider range looks for more.
"""

import os
import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException

from engines.conditions import one_for_each
from engines.histories import History
from harness.catalog import Namespace, made
from harness.daemon import run_command
from harness.lake import Lake, head_snapshot, live_entries, live_paths
from harness.loading import load
from harness.paths import local_path
from harness.random_tables import FOR_SPARK, create, random_rows
from harness.upkeep import await_job, cancel_job, compacted, order, show_job
from harness.waiting import wait_until
from harness.web import WebProxy

SEEDS = range(*map(int, os.environ.get("HISTORY_SEEDS", "0:3").split(":")))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_history_keeps_its_rows(spark, pyiceberg, table, seed):
    history = History(table, spark, pyiceberg, seed)
    for _ in range(2):
        for _ in range(7):
            history.step()
        snapshots = [None, *(snapshot["snapshot-id"] for snapshot in table.metadata()["snapshots"])]
        before = [history.rows(snapshot) for snapshot in snapshots]
        assert compacted(table)["skipped"] == 0
        assert [history.rows(snapshot) for snapshot in snapshots] == before

        files = Counter(
            map(
                repr,
                spark.sql(f"SELECT spec_id, {'partition' if history.partitions else 0} FROM {table}.files"),
            )
        )
        assert set(files.values()) <= {1}, files
        assert set(spark.column(f"SELECT spec_id FROM {table}.files")) <= {
            table.metadata()["default-spec-id"]
        }
        assert live_paths(table, 1) + live_paths(table, 2) == []
        assert compacted(table)["snapshots"] == 0


def test_every_type_comes_through_for_every_engine(sources, readers, namespace):
    chance = random.Random(1)
    for name, types in {"common": FOR_SPARK, "rare": ["time", "uuid"]}.items():
        rows = random_rows(types, chance, 30)
        table = create(namespace.table(name), types, [(types[0], "identity")] * (name == "common"))
        load(table, *(sources.write(rows.slice(first, 10)) for first in (0, 10, 20)))
        load(table, sources.write(rows.slice(0, 0)))
        rows = pa.concat_tables([rows, more := random_rows(types, chance, 40).slice(30)])
        load(table, sources.write(more))
        assert compacted(table)["rows"] == 40
        for engine in ("pyiceberg", "spark") if name == "common" else ("trino",):
            readers.only(engine).expect(table, rows, one_for_each(rows.slice(0, 1)))


@pytest.mark.parametrize("version", [2, 3])
def test_the_other_engines_read_it_and_write_afterwards(spark, duckdb, readers, table, version):
    properties = f"'format-version' = {version}, 'write.delete.mode' = 'merge-on-read'"
    spark.sql(f"CREATE TABLE {table} (id bigint, day int) PARTITIONED BY (day) TBLPROPERTIES ({properties})")
    for first in (0, 10):
        spark.sql(f"INSERT INTO {table} SELECT id, id % 2 FROM range({first}, {first + 10})")
    # In this order: see docs/clients.md on DuckDB and deletion vectors.
    duckdb.sql(f"DELETE FROM growler.{table} WHERE id = 1")
    spark.sql(f"DELETE FROM {table} WHERE id % 3 = 0")
    compacted(table)
    spark.sql(f"DELETE FROM {table} WHERE id = 2")
    ids = [id for id in range(3, 20) if id % 3]
    able = readers if version == 2 else readers.without("trino")
    able.expect(table, pa.table({"id": ids, "day": [id % 2 for id in ids]}))


def test_orc_and_avro_files_stay_with_their_deletes(spark, table):
    spark.sql(f"CREATE TABLE {table} (id bigint) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')")
    for number, format in enumerate(["orc", "avro", "parquet", "parquet"]):
        table.set_properties({"write.format.default": format}).ok()
        spark.sql(
            f"INSERT INTO {table} SELECT /*+ coalesce(1) */ id FROM range({number * 2}, {number * 2 + 2})"
        )
    spark.sql(f"DELETE FROM {table} WHERE id % 2 = 0")
    progress = compacted(table)
    assert (progress["files"], progress["skipped"], len(live_paths(table, 1))) == (2, 2, 2)
    assert spark.column(f"SELECT id FROM {table} ORDER BY id") == [1, 3, 5, 7]


def test_a_damaged_deletion_vector_holds_back_only_its_own_file(duckdb, table):
    duckdb.sql(f"CREATE TABLE growler.{table} (id bigint) WITH ('format-version' = 3)")
    for first in (0, 5, 10):
        duckdb.sql(f"INSERT INTO growler.{table} SELECT range FROM range({first}, {first + 5})")
    duckdb.sql(f"DELETE FROM growler.{table} WHERE id = 1")
    (vector,) = live_paths(table, 1)
    local_path(vector).write_bytes(bytes(local_path(vector).stat().st_size))

    progress = compacted(table)

    assert (progress["files"], progress["skipped"], live_paths(table, 1)) == (2, 1, [vector])
    assert vector in progress["notes"][0]


@pytest.mark.parametrize("version", [2, 3])
def test_with_racing_writers_and_kills_every_row_is_as_its_writer_left_it(cluster, spark_engine, version):
    daemon = cluster.start(compaction_workers=0)
    compactor = cluster.start(job_poll="50ms", job_lease="1s")
    spark, table = spark_engine.connect(daemon.url), Namespace.fresh(daemon.client()).table()
    properties = f"'format-version' = {version}, 'write.delete.mode' = 'merge-on-read'"
    spark.sql(f"CREATE TABLE {table} (id bigint, day int) PARTITIONED BY (day) TBLPROPERTIES ({properties})")
    table.set_properties({"growler.compact.group-size-bytes": "5000", "commit.retry.num-retries": "20"}).ok()
    chance, ids, is_over = random.Random(version), set(), threading.Event()

    def keep_compacting():
        pace = random.Random(version)
        while not is_over.is_set():
            job = order(table, "compact").ok(202)["job-id"]
            wait_until(lambda job=job: show_job(table.client, job)["state"] != "queued", "the job to begin")
            if pace.random() < 0.5 and show_job(table.client, job)["progress"].get("groups"):
                is_over.wait(pace.random() / 2)
                compactor.kill()
                compactor.start()
            await_job(table.client, job)
            is_over.wait(0.2)

    with ThreadPoolExecutor() as background:
        compacting = background.submit(keep_compacting)
        try:
            for first in range(0, 120, 10):
                spark.sql(f"INSERT INTO {table} SELECT id, id % 2 FROM range({first}, {first + 10})")
                ids |= set(range(first, first + 10))
                doomed = chance.sample(sorted(ids), 2)
                try:
                    spark.sql(f"DELETE FROM {table} WHERE id IN {tuple(doomed)}")
                    ids -= set(doomed)
                except (Py4JJavaError, PySparkException) as error:
                    if "ValidationException" not in str(error):  # a group has replaced its file first
                        raise
        finally:
            is_over.set()
        compacting.result()
    assert any(snapshot["summary"]["operation"] == "replace" for snapshot in table.metadata()["snapshots"])
    compacted(table)
    assert (spark.column(f"SELECT id FROM {table} ORDER BY id"), len(live_entries(table))) == (sorted(ids), 2)


def test_a_warehouses_trino_compacts_and_reports_its_errors(cluster, trino_engine):
    daemon = cluster.start()
    trino, table = trino_engine.connect(daemon.url), Namespace.fresh(daemon.client()).table('it"s')
    name = f'{table.namespace}."it""s"'
    trino.sql(f"CREATE TABLE {name} (id bigint)")
    for first in (1, 3, 5):
        trino.sql(f"INSERT INTO {name} VALUES {first}, {first + 1}")
    trino.sql(f"DELETE FROM {name} WHERE id = 3")

    def use(catalog: str):
        flags = f"--compact-with {trino_engine.url} --trino-catalog {catalog}"
        run_command(f"warehouse update default {flags}", GROWLER_URL=daemon.url)

    use("none")
    assert "'none" in await_job(table.client, order(table, "compact").ok(202)["job-id"], "failed")["error"]
    use(trino.catalog)
    query = compacted(table)["trino-query"]
    assert query in {each["summary"].get("trino_query_id") for each in table.metadata()["snapshots"]}
    assert (len(live_paths(table)), live_paths(table, 1), trino.rows(name)) == (
        1,
        [],
        [(n,) for n in (1, 2, 4, 5, 6)],
    )
    assert head_snapshot(table)["summary"]["operation"] == "replace"


def test_cancelling_the_job_cancels_trinos_query(cluster, trino_engine):
    """Trino is held at its first request to the catalog."""
    daemon = cluster.start()
    table = made(Namespace.fresh(daemon.client()).table())
    Lake(table).append(2)
    with WebProxy(daemon.port) as proxy:
        trino = trino_engine.connect(proxy.url)
        flags = f"--compact-with {trino_engine.url} --trino-catalog {trino.catalog}"
        run_command(f"warehouse update default {flags}", GROWLER_URL=daemon.url)
        proxy.respond = proxy.hang
        job = order(table, "compact").ok(202)["job-id"]
        query = wait_until(
            lambda: proxy.requests and show_job(table.client, job)["progress"].get("trino-query"), "it"
        )
        cancel_job(table.client, job).ok(204)
        wait_until(lambda: any(line.get("state") == "cancelled" for line in daemon.log()), "the job to stop")
        proxy.respond = proxy.forward
        proxy.release()
        state = f"SELECT error_code FROM system.runtime.queries WHERE query_id = '{query}'"
        assert wait_until(lambda: trino_engine.system().value(state), "the query to end") == "USER_CANCELED"
