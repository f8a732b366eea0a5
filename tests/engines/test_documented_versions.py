"""docs/clients.md names the versions that really run here."""

from importlib.metadata import version

import pytest

from engines.clients import documented


@pytest.mark.parametrize(
    ("engine", "package"), [("Spark", "pyspark"), ("DuckDB", "duckdb"), ("PyIceberg", "pyiceberg")]
)
def test_python_package(engine, package):
    assert documented.version(engine) == version(package)


def test_trino(trino):
    assert documented.version("Trino") == trino.value("SELECT version()").partition("-")[0]


def test_clickhouse(clickhouse):
    assert clickhouse.value("SELECT version()").startswith(f"{documented.version('ClickHouse')}.")
