"""A warehouse that names a Trino, on a mock. tests/engines has the real one."""

import base64
import json

import pytest

from harness.catalog import made
from harness.daemon import run_command
from harness.lake import Lake, live_paths
from harness.upkeep import (
    WAREHOUSE,
    await_job,
    await_rest,
    cancel_job,
    compacted,
    jobs_of,
    order,
    run_job,
    set_policy,
)
from harness.waiting import wait_until
from harness.web import Mock, Response

PASSWORD = "s3cret pass"


@pytest.fixture(scope="module")
def daemon(shared_cluster, imports):
    secret_key = run_command("secret-key").strip()
    return shared_cluster.start(import_location=imports, job_poll="50ms", secret_key=secret_key)


class Trino(Mock):
    """Each query runs until `ending` is set. Its next address has another host, as behind a proxy."""

    def __init__(self):
        super().__init__(self._answer)
        self.ending = None

    def _answer(self, request):
        if request.method == "DELETE":
            return Response(204)
        running = {"nextUri": "http://coordinator.invalid:1/v1/statement/q1?n=1"}
        return Response(
            body={"id": "q1"} | (running if request.method == "POST" or not self.ending else self.ending)
        )


@pytest.fixture
def trino(daemon):
    with Trino() as mock:
        flags = (
            f"--compact-with {mock.url} --trino-catalog lake --trino-user svc --trino-password '{PASSWORD}'"
        )
        run_command(f"warehouse update default {flags}", GROWLER_URL=daemon.url)
        yield mock
    run_command("warehouse update default --compact-with off", GROWLER_URL=daemon.url)


def untidy(table):
    Lake(made(table)).append(2)
    return table


def test_it_gets_the_statement_with_the_name_as_a_name(daemon, trino, namespace):
    trino.ending = {"updateCount": 2}
    (inner := namespace.child("in")).create().ok()
    assert compacted(untidy(inner.table('a"; drop table b')))["trino-query"] == "q1"

    start, poll = trino.requests
    table = f'"lake"."{inner}"."a""; drop table b"'
    assert start.body.decode() == f"ALTER TABLE {table} EXECUTE optimize(file_size_threshold => '402653184B')"
    assert (start.path, poll.target, poll.headers["X-Trino-User"]) == (
        "/v1/statement",
        "/v1/statement/q1?n=1",
        "svc",
    )
    assert (
        base64.b64decode(poll.headers["Authorization"].removeprefix("Basic ")).decode() == f"svc:{PASSWORD}"
    )
    shown = namespace.client.request("PATCH", WAREHOUSE, {"table-defaults": {}}).ok()
    assert (shown["compact-with"]["user"], PASSWORD in json.dumps(shown) + daemon.stderr) == ("svc", False)


def test_its_error_fails_the_job(trino, namespace):
    trino.ending = {"error": {"message": "Access Denied"}}
    assert (
        run_job(untidy(namespace.table()), "compact", "failed")["error"]
        == "Trino's query q1 failed: Access Denied"
    )


def test_cancelling_the_job_cancels_the_query(trino, namespace):
    job = order(untidy(namespace.table()), "compact").ok(202)["job-id"]
    wait_until(lambda: trino.requests, "the query")
    cancel_job(namespace.client, job).ok(204)
    wait_until(lambda: trino.requests[-1].method == "DELETE", "the cancellation")
    await_job(namespace.client, job, "cancelled")


def test_upkeep_does_not_call_it_again_for_its_own_result(shared_cluster, trino, namespace):
    trino.ending = {"updateCount": 5}
    lake = Lake(table := made(namespace.table()))
    body = lake.prepare([lake.new_file() for _ in range(50)])
    body["updates"][0]["snapshot"]["summary"]["operation"] = "replace"
    table.commit(body).ok()
    set_policy(table.client, table, upkeep="auto").ok(204)
    await_rest(shared_cluster)
    assert [job["state"] for job in jobs_of(table) if job["kind"] == "compact"] == ["done"]
    assert trino.requests == []


@pytest.mark.parametrize(("level", "name"), [("a.b", "t"), ("a", "T"), ("a", "É"), ("a", "t$files")])
def test_a_name_that_it_would_take_for_another_is_not_sent(trino, namespace, add, level, name):
    (inner := namespace.child(level)).create().ok()
    add(table := made(inner.table(name)), 1)
    add(table, 2)
    assert (compacted(table)["files"], trino.requests) == (2, [])


def test_what_it_cannot_do_is_done_here(trino, table, add):
    assert compacted(table)["files"] == 0
    add(table, 1)
    add(table, 2)
    assert compacted(table, dry_run=True)["files"] == compacted(table, filter=True)["files"] == 2
    assert (len(live_paths(table)), trino.requests) == (1, [])


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"url": "trino:8080", "catalog": "c"}, "'url' must be like"),
        ({"url": "https://u:p@trino.invalid", "catalog": "c"}, "'url' must be like"),
        ({"url": "https://trino.invalid"}, "catalog"),
        ({"url": "http://trino.invalid", "catalog": "c", "token": "t"}, "needs an https URL"),
        ({"url": "https://trino.invalid", "catalog": "c", "user": "a\r\nb: c"}, "control character"),
        ({"url": "https://trino.invalid", "catalog": "c", "password": "p", "token": "t"}, "only one"),
    ],
)
def test_a_setting_that_cannot_work_is_refused(client, setting, message):
    client.request("PATCH", WAREHOUSE, {"compact-with": setting}).error(400, says=message)
