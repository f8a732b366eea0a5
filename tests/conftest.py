"""Fixtures for every suite: PostgreSQL, and daemons on it."""

import gc

import pytest

from harness.cluster import Cluster
from harness.environment import keep_libraries_from_clouds
from harness.paths import UPSTREAM_DATA
from harness.postgres import Postgres

keep_libraries_from_clouds()

NEEDS_UPSTREAM_DATA = {
    "rest-catalog-open-api.yaml": "no reply or route was checked against Iceberg's OpenAPI file",
    "metadata": "the tests that register Iceberg's metadata fixtures are skipped",
}


def pytest_collection_finish():
    """The libraries and the tests are here to stay, so the collector need not walk them again and again."""
    gc.freeze()


def pytest_terminal_summary(terminalreporter):
    """Without Iceberg's own files a run checks less, also in tests that pass."""
    missing = [name for name in NEEDS_UPSTREAM_DATA if not (UPSTREAM_DATA / name).exists()]
    if missing:
        terminalreporter.section("CHECKS WERE SKIPPED: see docs/testing.md", sep="!", red=True, bold=True)
    for name in missing:
        terminalreporter.line(f"{UPSTREAM_DATA / name} is missing, so {NEEDS_UPSTREAM_DATA[name]}.", red=True)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def cluster(postgres, tmp_path):
    """An empty database and warehouse, for a test that starts its own daemons."""
    with Cluster(postgres, tmp_path) as fresh:
        yield fresh


@pytest.fixture(scope="module")
def shared_cluster(postgres, tmp_path_factory):
    with Cluster(postgres, tmp_path_factory.mktemp("cluster")) as fresh:
        yield fresh


@pytest.fixture(scope="module")
def daemon(shared_cluster):
    """A daemon with default settings, which the tests of one file share."""
    return shared_cluster.start()
