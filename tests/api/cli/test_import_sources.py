"""growler import, from catalogs that speak the API in other ways than Growler does."""

import re
import subprocess
import uuid
from pathlib import Path

import pytest

from harness.catalog import made
from harness.daemon import run_growler
from harness.environment import product_environment
from harness.paths import growler_binary
from harness.web import Mock, Response

LIST_TABLES = "GET /v1/{prefix}/namespaces/{namespace}/tables"


@pytest.fixture
def top():
    return f"ns_{uuid.uuid4().hex[:12]}"


@pytest.fixture
def replies(top):
    """By a request's target, less the parameters of a first page. A function gets the request."""
    return {
        "/v1/config": {"defaults": {}, "overrides": {}},
        "/v1/namespaces": {"namespaces": [[top]]},
        f"/v1/namespaces?parent={top}": {"namespaces": []},
        f"/v1/namespaces/{top}": {"properties": None},
        f"/v1/namespaces/{top}/tables": {"identifiers": [], "next-page-token": None},
    }


@pytest.fixture
def source(replies):
    def respond(request):
        target = re.sub(r"[?&]pageSize=\d+|&pageToken=$", "", request.target)
        reply = replies.get(target, Response(404, "<html>"))
        reply = reply(request) if callable(reply) else reply
        return Response(200, reply) if isinstance(reply, dict) else reply

    with Mock(respond) as mock:
        yield mock


@pytest.fixture
def run_import(daemon, source):
    def run(*flags, status=0, url=source.url):
        done = run_growler("import", "--from", url, *flags, env={"GROWLER_URL": daemon.url})
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture
def loose_table(namespace):
    """The reply to a load of a table that is in the warehouse's storage, but not in the catalog."""
    return lambda: made(namespace.table()).unregister().ok()


def listing(*names, **more):
    return {"identifiers": [{"name": name} for name in names]} | more


def test_the_configuration_and_pages_are_honoured(run_import, replies, source, top, loose_table):
    root = "/v1/main%7Clake/a%20b/namespaces"
    replies.clear()
    replies |= {
        "/v1/config?warehouse=s3%3A%2F%2Fb": {
            "defaults": {"prefix": "unused", "namespace-separator": "%2E"},
            "overrides": {"prefix": "main%7Clake/a b"},
            "endpoints": [LIST_TABLES],
        },
        root: {"namespaces": [], "next-page-token": "a&b"},
        f"{root}&pageToken=a%26b": {"namespaces": [[top, "x"]]},
        f"{root}?parent={top}%2Ex": {},
        f"{root}/{top}%2Ex": {"properties": {"a": None, "location": "hdfs://nn/x"}},
        f"{root}/{top}%2Ex/tables": listing("one", **{"next-page-token": "2"}),
        f"{root}/{top}%2Ex/tables&pageToken=2": listing("two"),
        f"{root}/{top}%2Ex/tables/one": loose_table(),
        f"{root}/{top}%2Ex/tables/two": loose_table(),
    }
    assert "3 imported" in run_import("--from-warehouse", "s3://b")
    assert not any("/views" in request.path for request in source.requests)


def test_views_may_be_missing_unless_they_are_advertised(run_import, replies):
    assert "1 imported" in run_import()
    replies["/v1/config"]["endpoints"] = [LIST_TABLES.replace("tables", "views")]
    assert "Cannot list its views" in run_import(status=1)


def test_each_failure_is_reported_and_the_rest_goes_on(run_import, replies, top, loose_table):
    tables = f"/v1/namespaces/{top}/tables"
    busy_once = iter([Response(429), loose_table()])
    replies |= {
        tables: listing("denied", "hive", "\x1b[2J", "good"),
        f"{tables}/denied": Response(403, {"error": {"message": "Not for \x1b[31myou"}}),
        f"{tables}/hive": {"metadata": {}},
        f"{tables}/good": lambda _: next(busy_once),
        f"/v1/namespaces?parent={top}": {"namespaces": [[top]]},
    }
    output = run_import(status=1)
    for cause in ["Not for ?[31myou", "names no metadata file", "Rename it in the source", "not inside it"]:
        assert cause in output
    assert "2 imported, 0 updated, 0 unchanged, 0 ahead, 4 failed" in output
    assert "\x1b" not in output


def test_a_page_that_repeats_is_a_failure(run_import, replies, top):
    tables = f"/v1/namespaces/{top}/tables"
    replies[tables] = replies[f"{tables}&pageToken=1"] = listing(**{"next-page-token": "1"})
    assert "same page" in run_import(status=1)


def test_a_source_that_goes_away_ends_the_import(run_import, replies, source, top):
    tables = f"/v1/namespaces/{top}/tables"
    replies |= {tables: listing("a", "b"), f"{tables}/a": None}
    assert "Stopped early" in run_import(status=1)
    assert not any(request.path.endswith("/b") for request in source.requests)


def test_it_signs_in_elsewhere_and_again_when_the_token_runs_out(run_import, replies, source, top):
    tokens = iter(["first", "second"])
    expired = Response(401, {"error": {"message": "expired"}})
    replies[f"/v1/namespaces/{top}"] = lambda request: (
        {} if "second" in request.headers["Authorization"] else expired
    )
    with Mock(lambda _: Response(200, {"access_token": next(tokens)})) as issuer:
        run_import("--from-credential=me:a&b:c", f"--from-token-url={issuer.url}/t", "--from-scope=ROLE:ALL")
    form = {
        "grant_type": "client_credentials",
        "client_id": "me",
        "client_secret": "a&b:c",
        "scope": "ROLE:ALL",
    }
    assert [(request.path, request.form) for request in issuer.requests] == [("/t", form)] * 2
    assert source.requests[-1].headers["Authorization"] == "Bearer second"


@pytest.mark.parametrize("flag", ["--from-token=hunter2", "--from-credential=me:hunter2"])
def test_a_secret_that_the_source_quotes_is_not_printed(run_import, replies, flag):
    replies["/v1/config"] = replies["/v1/oauth/tokens"] = Response(
        401, {"error_description": "hunter2 is wrong"}
    )
    output = run_import(flag, status=1)
    assert "401" in output
    assert "hunter2" not in output


def test_a_wrong_url_is_explained(run_import, source):
    assert "without /v1" in run_import(url=f"{source.url}/v1", status=1)
    assert "hunter2" not in run_import(url=source.url.replace("//", "//me:hunter2@"), status=2)
    assert "nowhere" in run_import("--warehouse", "nowhere", status=1)


def test_memory_does_not_grow_with_the_number_of_tables(daemon, replies, source, top):
    megabyte, count, peaks_kb = "x" * 2**20, 100, []

    def load(_):
        peaks_kb.append(int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]))
        return {"metadata-location": "s3://bucket/m.json", "metadata": {"padding": megabyte}}

    tables = f"/v1/namespaces/{top}/tables"
    replies |= {tables: listing(*["t"] * count), f"{tables}/t": load}
    # ASan would otherwise hold on to what has been freed.
    env = product_environment({"GROWLER_URL": daemon.url, "ASAN_OPTIONS": "quarantine_size_mb=0"})
    with subprocess.Popen(
        [growler_binary(), "import", "--from", source.url, "--dry-run"], env=env
    ) as process:
        assert process.wait() == 0
    assert len(peaks_kb) == count
    assert peaks_kb[-1] - peaks_kb[10] < 10 * 1024
