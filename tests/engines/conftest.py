"""Engines, which start once, and sessions of them on the daemon of each test file."""

import os
import time

import pytest

from engines.clients import pyiceberg as pyiceberg_client
from engines.clients.clickhouse import ClickHouse
from engines.clients.duckdb import DuckDb
from engines.clients.spark import Spark
from engines.clients.trino import Trino
from engines.readers import Readers
from engines.writers import Writers
from harness.catalog import Namespace
from harness.loading import Sources
from harness.network import LOOPBACK
from harness.stores.minio import Minio

# PySpark returns timestamps in the local time zone.
os.environ |= {"TZ": "UTC", "SPARK_LOCAL_IP": LOOPBACK}
time.tzset()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Gives one worker every test that needs Spark or Trino, so that each starts once."""
    for item in items:
        needs_server = {"spark_engine", "trino_engine"} & set(item.fixturenames)
        item.add_marker(pytest.mark.xdist_group("servers" if needs_server else "others"))


@pytest.fixture(scope="session")
def spark_engine(tmp_path_factory):
    with Spark(tmp_path_factory.mktemp("spark")) as engine:
        yield engine


@pytest.fixture(scope="session")
def trino_engine(tmp_path_factory):
    with Trino(tmp_path_factory.mktemp("trino")) as engine:
        yield engine


@pytest.fixture(scope="session")
def duckdb_engine(tmp_path_factory):
    return DuckDb(tmp_path_factory.mktemp("duckdb"))


@pytest.fixture(scope="session")
def minio(tmp_path_factory):
    with Minio(tmp_path_factory.mktemp("minio")) as store:
        yield store


@pytest.fixture(scope="module")
def spark(spark_engine, daemon):
    return spark_engine.connect(daemon.url)


@pytest.fixture(scope="module")
def trino(trino_engine, daemon):
    return trino_engine.connect(daemon.url)


@pytest.fixture
def duckdb(duckdb_engine, daemon):
    return duckdb_engine.connect(daemon.url)


@pytest.fixture
def clickhouse(tmp_path):
    return ClickHouse(tmp_path)


@pytest.fixture
def pyiceberg(daemon):
    return pyiceberg_client.connect(daemon.url)


@pytest.fixture
def readers(pyiceberg, spark, trino, duckdb):
    return Readers.of(pyiceberg, spark=spark, trino=trino, duckdb=duckdb)


@pytest.fixture
def sources(shared_cluster):
    return Sources(shared_cluster.warehouse / "incoming")


@pytest.fixture
def writers(sources, spark, duckdb):
    return Writers(sources, spark, duckdb)


@pytest.fixture
def namespace(daemon):
    return Namespace.fresh(daemon.client())


@pytest.fixture
def table(namespace):
    """A name for a table, which prints as `namespace.t` and can ask Growler for the metadata."""
    return namespace.table()
