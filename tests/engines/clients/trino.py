"""A Trino server of one node."""

import itertools
import subprocess
from pathlib import Path

import trino.dbapi

from engines.clients import documented
from engines.clients.session import SqlSession
from engines.installed import NO_WAY_OUT, QUICK_JVM, installed
from harness.network import LOOPBACK, free_port
from harness.stores.minio import REGION, ROOT_KEYS, Minio
from harness.waiting import PATIENCE_S, wait_until

JVM_OPTIONS = [
    "-Xmx1G",
    "-Xmn400m",
    *QUICK_JVM,
    "-XX:ReservedCodeCacheSize=256m",
    "-XX:+ExitOnOutOfMemoryError",
    "-Djdk.attach.allowAttachSelf=true",
    *NO_WAY_OUT,
]


def settings_for(minio: Minio) -> dict:
    """The page's block for S3, filled in."""
    blanks = {"REGION": REGION, "ENDPOINT": minio.url, "KEY_ID": ROOT_KEYS.id, "SECRET": ROOT_KEYS.secret}
    lines = documented.properties("Trino", holding="s3.region")
    return {name: blanks.get(value, value) for name, value in lines.items()}


class Trino:
    """Runs for the length of a `with` block. Its log is `server.log` in the directory."""

    def __init__(self, directory: Path):
        self._directory = directory
        self._log = directory / "server.log"
        self._port = free_port()
        self._catalog_numbers = itertools.count()

    def __enter__(self):
        home = installed("trino/opt/trino-server")
        options = [*JVM_OPTIONS, f"-Dconfig={self._write_configuration(home)}", "-cp", f"{home}/lib/*"]
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [installed("trino/bin/java"), *options, "io.trino.server.TrinoServer"],
                cwd=self._directory,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        try:
            wait_until(self._has_started, "Trino to start", 4 * PATIENCE_S)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self._port}"

    def system(self) -> "TrinoSql":
        return TrinoSql(self._port, "system")

    def connect(self, url: str, settings: dict | None = None) -> "TrinoSql":
        """`settings` are lines of the catalog's properties file."""
        properties = documented.properties("Trino", url) | (settings or {})
        connector = properties.pop("connector.name")
        pairs = ", ".join(f"\"{name}\" = '{value}'" for name, value in properties.items())
        catalog = f"growler_{next(self._catalog_numbers)}"
        self.system().sql(f"CREATE CATALOG {catalog} USING {connector} WITH ({pairs})")
        return TrinoSql(self._port, catalog)

    def _write_configuration(self, home: Path) -> Path:
        # Loading the other plugins would triple the time to start.
        plugins = self._directory / "plugin"
        plugins.mkdir()
        (plugins / "iceberg").symlink_to(home / "plugin" / "iceberg")
        settings = {
            "node.environment": "test",
            "node.bind-ip": LOOPBACK,
            "node.internal-address": LOOPBACK,
            "http-server.http.port": self._port,
            "http-server.log.enabled": "false",
            "discovery.uri": f"http://{LOOPBACK}:{self._port}",
            "plugin.dir": plugins,
            "catalog.management": "dynamic",
            "catalog.store": "memory",
        }
        path = self._directory / "config.properties"
        path.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
        return path

    def _has_started(self) -> bool:
        log = self._log.read_text(errors="replace")
        assert self._process.poll() is None, f"Trino did not start:\n{log[-4000:]}"
        return "SERVER STARTED" in log


class TrinoSql(SqlSession):
    def __init__(self, port: int, catalog: str):
        self.catalog = catalog
        self._connection = trino.dbapi.connect(LOOPBACK, port, user="test", catalog=catalog, timezone="UTC")

    def sql(self, statement: str) -> list[tuple]:
        return [tuple(row) for row in self._connection.cursor().execute(statement).fetchall()]
