"""growler table load, and table create --like."""

import json
import re

import pytest
from pyiceberg.table import StaticTable

from harness.loading import Sources
from harness.paths import growler_binary
from harness.terminal import Terminal
from harness.upkeep import await_job
from harness.web import Response


@pytest.fixture(scope="module")
def daemon(shared_cluster):
    return shared_cluster.start(import_location=shared_cluster.directory / "imports")


@pytest.fixture
def sources(shared_cluster, namespace):
    sources = Sources(shared_cluster.directory / "imports" / f"{namespace} é%20")
    sources.write({"id": [1, 2]}, "a.parquet")
    sources.write({"id": [3]}, "more/b.parquet")
    sources.write({"id": [4], "note": ["n"]}, "wide.parquet")
    return sources


@pytest.fixture
def table(growler, namespace, sources):
    growler(f"table create {namespace}.t --like '{sources.path('a.parquet')}'")
    return namespace.table()


def rows(table):
    found = StaticTable.from_metadata(table.metadata_location()).scan().to_arrow().to_pylist()
    return sorted(tuple(row.values()) for row in found)


def test_files_are_loaded_and_counted(growler, table, sources):
    output = growler(f"table load {table} '{sources}/a.*' '{sources.directory}/more/'")
    head = table.metadata()["current-snapshot-id"]
    assert re.fullmatch(rf"Files loaded: 2 \(3 rows, [1-9]\d* bytes\)\nSnapshot: {head}\n", output)
    assert rows(table) == [(1,), (2,), (3,)]


def test_the_options_reach_the_job(growler, table, sources):
    growler(f"table load {table} '{sources}/a.parquet'")
    assert "note" in growler(f"table load {table} '{sources}/wide.parquet'", 1)
    job = json.loads(growler(f"table load {table} '{sources}/wide.parquet' --add-columns --replace --json"))
    assert rows(table) == [(4, "n")]

    order = json.loads(growler(f"table load {table} '{sources}/more' --branch audit --no-wait --json"))
    branched = await_job(table.client, order["job-id"], "done")
    heads = {name: ref["snapshot-id"] for name, ref in table.metadata()["refs"].items()}
    assert heads == {"main": job["progress"]["snapshot-id"], "audit": branched["progress"]["snapshot-id"]}


def test_a_table_is_replaced_by_one_like_a_file(growler, table, sources):
    growler(f"table create {table} --replace --like '{sources}/wide.parquet' --partition-by note")
    growler(f"table load {table} '{sources}/wide.parquet'")
    assert rows(table) == [(4, "n")]
    assert "missing.parquet" in growler(f"table create {table}2 --like '{sources}/missing.parquet'", 1)


def test_a_terminal_shows_a_bar_and_paths_are_relative_to_it(table, sources, web_proxy):
    progress = {"phase": "copying", "total-files": 4, "total-bytes": 8 << 20, "files": 1, "bytes": 2 << 20}
    halfway = Response(200, {"kind": "load", "state": "running", "progress": progress})
    web_proxy.interfere(lambda _: halfway, when=lambda request: "/jobs/" in request.path)
    command = [growler_binary(), "table", "load", str(table), "b.parquet", "../a.parquet"]
    with Terminal(command, cwd=sources.directory / "more", env={"GROWLER_URL": web_proxy.url}) as terminal:
        terminal.expect(r"copying +\[#{6}\.{18}\]  25%  1/4 files  2/8 MB\r")
        terminal.expect(r"\x1b\[KFiles loaded: 2 \(3 rows")
        assert terminal.wait() == 0
    assert rows(table) == [(1,), (2,), (3,)]


def test_a_terminal_shows_no_progress_before_the_error_of_a_lost_job(table, sources, web_proxy):
    refusal = Response(503, {"error": {"message": "The database is unavailable"}})
    web_proxy.interfere(lambda _: refusal, when=lambda request: "/jobs/" in request.path)
    command = [growler_binary(), "table", "load", str(table), "a.parquet"]
    with Terminal(command, cwd=sources.directory, env={"GROWLER_URL": web_proxy.url}) as terminal:
        shown = terminal.expect(r"(?s).*The database is unavailable")
        assert shown.startswith("\r\x1b[Kgrowler table load: Cannot follow the job")
        assert terminal.wait() == 1


def test_a_load_says_what_it_skipped_and_again_loads_it(growler, table, sources):
    growler(f"table load {table} '{sources}/a.parquet'")
    assert growler(f"table load {table} '{sources}/a.parquet'").splitlines() == [
        "Files loaded: 0 (0 rows, 0 bytes)",
        "Files skipped, as the table already holds them: 1 (--again loads them anyway)",
        "Nothing was committed.",
    ]
    assert "skipped" not in growler(f"table load {table} '{sources}/a.parquet' --again")
    assert rows(table) == [(1,), (1,), (2,), (2,)]
