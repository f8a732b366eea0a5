"""DuckDB in this process."""

from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

import duckdb

from engines.clients import documented
from engines.clients.session import SqlSession
from harness.network import DEAD_PORT, LOOPBACK

EXTENSIONS = ("avro", "httpfs", "iceberg")


def secret(kind: str, url: str, key_id: str = "any", key: str = "any", region: str = "auto") -> str:
    """The statement that gives a session keys of its own, for an emulator of `s3` or `gcs`."""
    address = f"ENDPOINT '{urlsplit(url).netloc}', USE_SSL false, URL_STYLE 'path', REGION '{region}'"
    return f"CREATE SECRET (TYPE {kind}, KEY_ID '{key_id}', SECRET '{key}', {address})"


class DuckDb:
    """Takes its extensions from Python packages, so it downloads nothing. DuckDB checks their signatures."""

    def __init__(self, directory: Path):
        configuration = {"extension_directory": str(directory), "autoinstall_known_extensions": False}
        with duckdb.connect(config=configuration) as installer:
            for name in EXTENSIONS:
                folder = files(f"duckdb_extension_{name}") / "extensions" / f"v{duckdb.__version__}"
                installer.install_extension(str(folder / f"{name}.duckdb_extension"))
                installer.load_extension(name)
        # The signatures are checked by now, and would cost each session half a second again.
        self._configuration = configuration | {"allow_unsigned_extensions": True}

    def connect(self, url: str, settings: dict | None = None, **choice) -> "DuckDbSql":
        """`settings` are further options of ATTACH, and `choice` picks another block of the page."""
        options = "".join(f", {name} '{value}'" for name, value in (settings or {}).items())
        connection = duckdb.connect(config=self._configuration)
        connection.execute(documented.configuration("DuckDB", url, **choice).replace(");", f"{options});"))
        connection.execute("SET TimeZone = 'UTC'")
        # Without a secret that names an endpoint, it would turn to AWS.
        connection.execute(f"SET s3_endpoint = '{LOOPBACK}:{DEAD_PORT}'; SET s3_url_style = 'path'")
        return DuckDbSql(connection)


class DuckDbSql(SqlSession):
    def __init__(self, connection: duckdb.DuckDBPyConnection):
        self._connection = connection

    def sql(self, statement: str) -> list[tuple]:
        return self._connection.execute(statement).fetchall()
