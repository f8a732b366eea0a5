"""Spark in local mode."""

from pathlib import Path

from pyspark import SparkContext
from pyspark.sql import SparkSession

from engines.clients import documented
from engines.clients.session import SqlSession
from engines.installed import NO_WAY_OUT, QUICK_JVM, installed
from harness.network import LOOPBACK
from harness.waiting import PATIENCE_S

CATALOG_KEY = "spark.sql.catalog.growler"
JVM_OPTIONS = [*QUICK_JVM, "-Xmn400m", "-XX:ReservedCodeCacheSize=256m", *NO_WAY_OUT]


def documented_settings(**choice) -> dict:
    """A further block of the page, as `connect` takes it."""
    lines = documented.properties("Spark", **choice)
    assert all(name.startswith(f"{CATALOG_KEY}.") for name in lines)
    return {name.removeprefix(f"{CATALOG_KEY}."): value for name, value in lines.items()}


class Spark:
    """One JVM, which runs for the length of a `with` block."""

    def __init__(self, directory: Path, settings: dict | None = None):
        self._directory = directory
        self._settings = settings or {}

    @property
    def pid(self) -> int:
        return SparkContext._gateway.proc.pid

    def __enter__(self):
        settings = {
            "spark.master": "local[2]",
            "spark.driver.host": LOOPBACK,
            "spark.driver.bindAddress": LOOPBACK,
            "spark.driver.extraClassPath": f"{installed('spark')}/*",
            "spark.driver.extraJavaOptions": " ".join(JVM_OPTIONS),
            "spark.local.dir": str(self._directory),
            "spark.sql.warehouse.dir": str(self._directory / "warehouse"),
            "spark.sql.shuffle.partitions": "1",
            "spark.sql.session.timeZone": "UTC",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
        }
        as_documented = documented.properties("Spark")
        # Spark would download the runtime itself; here it is on the class path already.
        _, artifact, version = as_documented.pop("spark.jars.packages").split(":")
        assert installed(f"spark/{artifact}-{version}.jar").is_file()
        self._root = SparkSession.builder.config(map=settings | as_documented | self._settings).getOrCreate()
        return self

    def __exit__(self, *_):
        self._root.stop()
        # PySpark's JVM exits when its input closes.
        jvm = SparkContext._gateway.proc
        SparkContext._gateway.shutdown()
        jvm.stdin.close()
        jvm.wait(PATIENCE_S)

    def connect(self, url: str, settings: dict | None = None) -> "SparkSql":
        """`settings` are catalog properties, such as `credential`."""
        session = self._root.newSession()
        session.conf.set(f"{CATALOG_KEY}.uri", url)
        for name, value in (settings or {}).items():
            session.conf.set(f"{CATALOG_KEY}.{name}", value)
        session.sql("USE growler")
        return SparkSql(session)


class SparkSql(SqlSession):
    def __init__(self, session: SparkSession):
        self._session = session

    def sql(self, statement: str) -> list[tuple]:
        return [tuple(row) for row in self._session.sql(statement).collect()]

    def commit_equality_deletes(self, table, file: Path, field_id: int, count: int, pick):
        """Spark's SQL writes none. They get the partition of the data file that `pick` takes from a list."""
        iceberg = self._session._jvm.org.apache.iceberg
        loaded = iceberg.spark.Spark3Util.loadIcebergTable(self._session._jsparkSession, f"growler.{table}")
        tasks = loaded.newScan().planFiles().iterator()
        task = pick(sorted(tasks, key=lambda each: each.file().partition().toString()))
        ids = SparkContext._gateway.new_array(self._session._jvm.int, 1)
        ids[0] = field_id
        builder = iceberg.FileMetadata.deleteFileBuilder(task.spec()).ofEqualityDeletes(ids)
        if task.spec().isPartitioned():
            builder.withPartition(task.file().partition())
        builder.withPath(f"file://{file}").withFileSizeInBytes(file.stat().st_size).withRecordCount(count)
        loaded.newRowDelta().addDeletes(builder.build()).commit()
