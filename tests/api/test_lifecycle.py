"""The daemon while its database goes and comes, and while it starts and is told to stop."""

import socket
import uuid
from contextlib import closing

import pytest

from harness.catalog import Namespace
from harness.cluster import Cluster
from harness.network import is_listening
from harness.postgres import Postgres
from harness.waiting import PATIENCE_S, wait_until


@pytest.fixture
def own_postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def exposed_table(own_postgres, tmp_path):
    """A table whose PostgreSQL the test may stop."""
    with Cluster(own_postgres, tmp_path) as cluster:
        table = Namespace.fresh(cluster.start(database_timeout="2s").client()).table()
        table.create().ok()
        yield table


def test_requests_get_503_while_postgres_is_down_and_work_again_after(own_postgres, exposed_table):
    table, client = exposed_table, exposed_table.client
    before = table.load().ok()

    own_postgres.stop()
    refused = [table.load(), table.set_properties({"a": "1"}), table.drop(), client.get("/health/ready")]
    alive = client.get("/health/live")
    own_postgres.start()

    for reply in refused:
        reply.error(503, "ServiceUnavailableException")
        assert int(reply.headers["Retry-After"]) > 0
    alive.ok()
    wait_until(lambda: client.get("/health/ready").status == 200, "the daemon to be ready again")
    assert table.load().ok() == before
    table.append()


def test_a_restart_of_postgres_between_requests_goes_unnoticed(own_postgres, exposed_table):
    own_postgres.stop()
    own_postgres.start()
    exposed_table.set_properties({"a": "1"}).ok()
    assert exposed_table.metadata()["properties"]["a"] == "1"


def test_a_database_that_stops_answering_gets_503_not_a_hang(table, proxy, start_proxied):
    slow = table.via(start_proxied(database_timeout="1s").client())
    for _ in range(10):
        proxy.trap(str(table.namespace).encode())
    slow.load().error(503)


def test_sigterm_lets_a_commit_in_flight_finish(table, start_proxied, hold):
    daemon = start_proxied()
    swap, commit = hold(table.via(daemon.client()).set_properties, {"a": "1"})

    daemon.terminate()
    wait_until(lambda: not is_listening(daemon.port), "the daemon to stop accepting")
    swap.release()

    commit.result().ok()
    daemon.wait_for_exit()
    assert table.metadata()["properties"]["a"] == "1"
    assert daemon.log_line(commit.result())["status"] == 200


def test_an_idle_connection_does_not_hold_up_the_exit(cluster):
    daemon = cluster.start(shutdown_timeout="10m", idle_timeout="10m")
    with closing(daemon.client().send("GET", "/health/live")) as connection:
        assert connection.getresponse().read()
        daemon.stop()
        assert connection.sock.recv(1) == b""


def test_a_request_that_never_completes_holds_up_the_exit_only_until_the_timeout(cluster):
    daemon = cluster.start(shutdown_timeout="1s", idle_timeout="10m")
    headers = {"Content-Length": 100, "Expect": "100-continue"}
    with closing(daemon.client().send("POST", "/v1/namespaces", headers=headers)) as connection:
        assert connection.sock.recv(100).startswith(b"HTTP/1.1 100")
        daemon.stop()
    assert any("--shutdown-timeout" in line["message"] for line in daemon.log())


@pytest.mark.parametrize("is_abstract", [False, True])
def test_systemd_is_told_once_the_daemon_serves(cluster, is_abstract):
    name = f"@{uuid.uuid4()}" if is_abstract else str(cluster.directory / "n")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(name.replace("@", "\0"))
        systemd.settimeout(PATIENCE_S)
        daemon = cluster.add(env={"NOTIFY_SOCKET": name}).launch()
        assert systemd.recv(100) == b"READY=1"
    assert daemon.is_ready


@pytest.mark.parametrize("name", ["/nonexistent", "/long" * 30])
def test_a_daemon_that_cannot_tell_systemd_serves_all_the_same(cluster, name):
    daemon = cluster.start(env={"NOTIFY_SOCKET": name})
    daemon.client().get("/health/ready").ok()
    wait_until(lambda: "systemd was not told" in daemon.stderr, "the warning")
