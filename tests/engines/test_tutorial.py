"""docs/tutorial.md, run as it is written on each store, and followed by every engine."""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
import pytest
from pyiceberg.io import load_file_io

from engines import gcs as gcs_clients
from engines.clients import pyiceberg as pyiceberg_client
from engines.clients.duckdb import secret
from engines.clients.trino import settings_for
from engines.conditions import Condition, one_for_each
from harness import build, tutorial
from harness.catalog import Namespace
from harness.daemon import SANITIZER_REPORT
from harness.environment import product_environment
from harness.paths import growler_binary
from harness.stores.fake_gcs import FakeGcs
from harness.stores.minio import REGION, ROOT_KEYS
from harness.stores.warehouse import start_on
from harness.upkeep import await_job
from harness.waiting import PATIENCE_S

ORDERS = pa.table(
    {
        "order_id": [1, 2, 3, 4, 5],
        "product": ["ice", "snow", "hail", "ice", "sleet"],
        "note": [None, None, "gift", None, "urgent"],
    }
)
WITHOUT_NOTE = ORDERS.drop_columns("note")
FIRST = WITHOUT_NOTE.slice(0, 2)


@pytest.fixture(scope="module")
def gcs(tmp_path_factory):
    with FakeGcs(tmp_path_factory.mktemp("gcs")) as store:
        yield store


@pytest.fixture(params=["file", "minio", "gcs"])
def store(request):
    return None if request.param == "file" else request.getfixturevalue(request.param)


@pytest.fixture
def src(store, tmp_path):
    return store.fresh_folder() if store else f"{tmp_path}/samples"


@pytest.fixture
def daemon(cluster, store, src):
    """With the page's flag, but on a free port and the tests' database."""
    flag = re.search(r'^growler serve --([a-z-]+)="\$SRC"$', tutorial.SERVE, re.M)[1]
    return start_on(cluster, store, **{flag: src}) if store else cluster.start(**{flag: src})


@pytest.fixture
def pyiceberg(daemon, store):
    return pyiceberg_client.connect(daemon.url, store and store.client_keys())


@pytest.fixture
def spark(spark_engine, daemon, store):
    return spark_engine.connect(daemon.url, store and store.client_keys())


@pytest.fixture
def trino(trino_engine, daemon, store, tmp_path):
    if isinstance(store, FakeGcs):
        return trino_engine.connect(daemon.url, gcs_clients.trino_settings(store, tmp_path))
    return trino_engine.connect(daemon.url, store and settings_for(store))


@pytest.fixture
def duckdb(duckdb_engine, daemon, store):
    session = duckdb_engine.connect(daemon.url, {"ACCESS_DELEGATION_MODE": "none"})
    with ExitStack() as stack:
        if isinstance(store, FakeGcs):
            session.sql(secret("gcs", stack.enter_context(gcs_clients.XmlApi(store)).url))
        elif store:
            session.sql(secret("s3", store.url, ROOT_KEYS.id, ROOT_KEYS.secret, REGION))
        yield session


@pytest.fixture
def shell(daemon, src, tmp_path):
    (programs := tmp_path / "bin").mkdir()
    (programs / "growler").symlink_to(growler_binary())
    variables = {"SRC": src, "GROWLER_URL": daemon.url, "PATH": f"{programs}:{os.environ['PATH']}"}

    def run(*lines: str) -> str:
        result = subprocess.run(
            ["bash", "-eu", "-c", "\n".join(lines)],
            cwd=tmp_path,
            env=product_environment(variables),
            capture_output=True,
            text=True,
            timeout=PATIENCE_S,
        )
        assert result.returncode == 0, result.stderr
        assert not SANITIZER_REPORT.search(result.stderr), result.stderr
        return result.stdout

    return run


def upload(folder: Path, destination: str, properties: dict):
    for file in folder.iterdir():
        with load_file_io(properties).new_output(f"{destination}/{file.name}").create() as copy:
            copy.write(file.read_bytes())


def test_the_tutorial(daemon, store, src, shell, pyiceberg, spark, trino, duckdb, readers, tmp_path):
    table = Namespace(daemon.client(), ("sales",)).table("orders")

    def everyone_reads(rows: pa.Table, snapshot_id: int | None = None):
        # PyIceberg cannot filter by a column that has since been dropped.
        filtered = rows.select(FIRST.column_names) if snapshot_id else rows
        at_the_ends = one_for_each(filtered.take([0, len(rows) - 1]))
        readers.expect(table, rows, [*at_the_ends, [Condition("order_id", ">", 2)]], snapshot_id)

    subprocess.run([sys.executable, "-c", tutorial.MAKE_SAMPLES], cwd=tmp_path, check=True)
    if store:
        address = {"gcs.service.host": store.bare_url} if isinstance(store, FakeGcs) else store.settings()
        upload(tmp_path / "samples", src, address | store.client_keys())

    assert shell(tutorial.CREATE).split()[-6:] == ["order_id", "product", "1", "ice", "2", "snow"]
    assert table.metadata()["location"].startswith(store.root if store else "file:")
    everyone_reads(FIRST)
    shell(tutorial.ADD_COLUMN)
    everyone_reads(ORDERS)
    first, second = map(int, re.findall(r"^\W*(\d{10,})\s", shell(tutorial.DROP_COLUMN), re.M))
    everyone_reads(WITHOUT_NOTE)
    everyone_reads(FIRST, first)

    for line in tutorial.QUERY.replace("SNAPSHOT_ID", str(first)).splitlines():
        query, _, answer = line.partition("--")
        assert duckdb.value(query) == int(answer)

    shell(tutorial.ROLL_BACK.replace("SNAPSHOT_ID", str(first)))
    assert build.head_of(table.metadata()) == first
    everyone_reads(FIRST)
    everyone_reads(ORDERS, second)

    job = await_job(table.client, json.loads(shell(tutorial.SET_API, tutorial.ORDER))["job-id"])
    assert json.loads(shell(tutorial.SET_API, tutorial.ASK.replace("JOB_ID", job["id"]))) == job

    spark.sql(f"INSERT INTO {table} VALUES (6, 'spark')")
    trino.sql(f"INSERT INTO {table} VALUES (7, 'trino')")
    duckdb.sql(f"INSERT INTO growler.{table} VALUES (8, 'duckdb')")
    pyiceberg.load_table(str(table)).append(pa.table({"order_id": [9], "product": ["pyiceberg"]}))
    written = pa.table({"order_id": [6, 7, 8, 9], "product": ["spark", "trino", "duckdb", "pyiceberg"]})
    everyone_reads(pa.concat_tables([FIRST, FIRST, written]))
