import uuid

import pytest
from pyiceberg.catalog.rest import RestCatalog
from pyiceberg.table import StaticTable

from harness.loading import Sources, create_like, load
from harness.paths import files_under


@pytest.fixture(scope="module")
def imports(shared_cluster):
    return shared_cluster.directory / "imports"


@pytest.fixture(scope="module")
def daemon(shared_cluster, imports):
    return shared_cluster.start(import_location=imports)


@pytest.fixture
def sources(imports):
    return Sources(imports / uuid.uuid4().hex)


@pytest.fixture
def pyiceberg(daemon):
    return RestCatalog("growler", uri=daemon.url)


@pytest.fixture
def opened():
    """A table as PyIceberg reads it."""
    return lambda table: StaticTable.from_metadata(table.metadata_location())


@pytest.fixture
def rows(opened):
    return lambda table, **scan: opened(table).scan(**scan).to_arrow().to_pylist()


@pytest.fixture
def ids(rows):
    return lambda table, **scan: sorted(row["id"] for row in rows(table, **scan))


@pytest.fixture
def loaded_like(namespace):
    def create_and_load(source, **options):
        table = create_like(namespace.table(uuid.uuid4().hex), source, **options)
        load(table, source)
        return table

    return create_and_load


@pytest.fixture
def refusal():
    """The error of a load that fails, which must have changed nothing."""

    def attempt(table, *sources, **options):
        before = table.metadata_location(), files_under(table.directory())
        job = load(table, *sources, state="failed", **options)
        assert (table.metadata_location(), files_under(table.directory())) == before
        assert job["attempts"] == 1
        return job["error"]

    return attempt
