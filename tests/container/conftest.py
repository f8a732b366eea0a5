"""The compose file's other services, as plain processes under their own names and ports.

The tests have a network to themselves (see `run`), so every port is free and nothing outside is in reach.
"""

import itertools
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from container.image import Container
from container.manifests import compose_secret_files, compose_services
from harness.network import LOOPBACK, is_listening
from harness.processes import running
from harness.waiting import wait_until


@pytest.fixture(scope="session")
def names(tmp_path_factory):
    """A name server that knows the services, as an engine's does."""
    records = [f"--host-record={name},{LOOPBACK}" for name in compose_services()]
    command = ["dnsmasq", "--no-daemon", "--conf-file=", "--no-resolv", "--no-hosts", "--local=/#/", *records]
    with running(command, tmp_path_factory.mktemp("dns")):
        wait_until(lambda: is_listening(53), "the name server")
        yield


@pytest.fixture(scope="session")
def s3(names, tmp_path_factory):
    service, data = compose_services()["s3"], tmp_path_factory.mktemp("s3")
    volume = service["volumes"][0]["target"]
    arguments = [argument.replace(volume, str(data)) for argument in service["command"]]
    _, health_check = service["healthcheck"]["test"]
    with running(["weed", *arguments], data, service["environment"]):
        wait_until(lambda: subprocess.call(["sh", "-c", health_check]) == 0, "the store and its bucket")
        yield


@pytest.fixture
def database(names, postgres):
    """An empty database behind the compose file's password. Gives the variables that lead to its port."""
    wanted, local = compose_services()["postgres"]["environment"], postgres.create_database()
    local.rows(f"ALTER ROLE {wanted['POSTGRES_USER']} PASSWORD '{wanted['POSTGRES_PASSWORD']}'")
    local.rows(f"DROP DATABASE IF EXISTS {wanted['POSTGRES_DB']} WITH (FORCE)")
    local.rows(f"CREATE DATABASE {wanted['POSTGRES_DB']}")
    rules = f"host {wanted['POSTGRES_DB']} all all scram-sha-256\nhost all all all trust\n"
    Path(local.value("SHOW hba_file")).write_text(rules)
    local.rows("SELECT pg_reload_conf()")
    return {"PGPORT": str(postgres.port)}


@pytest.fixture
def container(tmp_path):
    """Makes containers; the arguments are `Container`'s, after its directory."""
    numbers = itertools.count()

    def make(*arguments, **options) -> Container:
        directory = tmp_path / f"container-{next(numbers)}"
        directory.mkdir()
        return containers.enter_context(Container(directory, *arguments, **options))

    with ExitStack() as containers:
        yield make


@pytest.fixture
def compose_environment(database, s3):
    return compose_services()["growler"]["environment"] | database


@pytest.fixture
def service(compose_environment, container):
    """Makes the compose file's service `growler`, with any changes to its variables."""
    return lambda **changes: container(compose_environment | changes, compose_secret_files())


@pytest.fixture
def growler(service):
    return service().start()
