"""What jobs and page tokens tell of tables and rows that the caller may not see."""

import base64
import json
import re

import pytest

from harness.access import BOOTSTRAP, MANAGEMENT, Principal
from harness.catalog import Namespace, made
from harness.daemon import run_command
from harness.lake import Lake
from harness.paths import local_path
from harness.stores.memory_s3 import MemoryS3
from harness.upkeep import WAREHOUSE, backdate, jobs_of, order, run_job, show_job
from harness.waiting import wait_until
from harness.web import Response


def borrow_from(lake: Lake, name: str, count: int = 1):
    """A table in a new namespace that needs files which cleaning `lake` would delete."""
    table = made(Namespace.fresh(lake.table.client).table(name))
    files = [lake.new_file() for _ in range(count)]
    backdate(map(local_path, files))
    Lake(table).commit(files)
    return table


def test_a_job_names_only_the_borrowers_that_the_caller_may_see(admin, table, lake):
    granted, inherited = borrow_from(lake, "granted"), borrow_from(lake, "inherited", 2)
    hidden = borrow_from(lake, "hidden", 3)
    owner = admin.create_principal(manage=table, read=granted, list=inherited.namespace)
    own = table.via(owner.client)
    hidden.via(owner.client).load().error(404)

    def entries(job: dict) -> list[dict]:
        return sorted(job["progress"]["kept-for"], key=lambda entry: entry["files"])

    job = run_job(own, "clean")
    whole = entries(show_job(admin.client, job["id"]))
    assert [entry["name"] for entry in whole] == ["granted", "inherited", "hidden"]
    run_job(own, "clean")
    for shown in [job, *jobs_of(own)]:
        assert entries(shown) == [*whole[:2], {"files": 3}]

    admin.revoke("read", granted, owner.name).ok(204)
    assert entries(show_job(owner.client, job["id"])) == [{"files": 1}, whole[1], {"files": 3}]


def test_the_command_says_that_a_hidden_table_keeps_files(admin, daemon, table, lake):
    borrow_from(lake, "hidden", 2)
    owner = admin.create_principal(manage=table, list=borrow_from(lake, "known"))
    said = run_command(f"table clean {table}", GROWLER_URL=daemon.url, GROWLER_CREDENTIAL=owner.credential)
    assert "a table that you may not see needs them: 2\n" in said
    assert ".known" in said
    assert "hidden" not in said


def test_an_error_that_names_another_table_shows_only_to_those_who_may_see_it(cluster):
    with MemoryS3() as store:
        daemon = cluster.start(**store.daemon_settings(), bootstrap_credential=BOOTSTRAP)
        admin = Principal.sign_in(daemon.client())
        own, hidden = (
            Lake(made(Namespace.fresh(admin.client).table(name)), write=store.write)
            for name in ("own", "hidden")
        )
        hidden.commit([own.new_file()])
        store.respond = lambda request: Response(403) if "/hidden-" in request.path else store.serve(request)
        owner = admin.create_principal(manage=own.table)
        job = order(own.table.via(owner.client), "clean").ok(202)["job-id"]

        assert "hidden" in wait_until(lambda: show_job(admin.client, job).get("error"), "an attempt to fail")
        for shown in (show_job(owner.client, job), *jobs_of(own.table.via(owner.client))):
            assert "a table that you may not see" in shown["error"]
            assert "hidden" not in json.dumps(shown)
        admin.grant("list", hidden.table, owner.name).ok(204)
        assert "hidden" in show_job(owner.client, job)["error"]
        daemon.stop()


def test_a_job_of_an_unknown_kind_is_for_administrators(shared_cluster, admin, table):
    owner = admin.create_principal(manage=table)
    job = run_job(table, "clean")["id"]
    shared_cluster.database.rows("UPDATE growler.jobs SET kind = 'copy-table' WHERE id = %s", job)
    shared_cluster.database.rows(
        "UPDATE growler.history SET action = 'request-copy-table' WHERE detail->>'job-id' = %s", job
    )
    for caller, count in ((admin, 1), (owner, 0)):
        assert len(jobs_of(table.via(caller.client))) == count
        assert caller.client.get(f"{WAREHOUSE}/jobs/{job}").status == (200 if count else 404)
        assert [change["action"] for change in caller.history()].count("request-copy-table") == count


@pytest.mark.parametrize(
    ("path", "key", "id_key"),
    [
        (f"{MANAGEMENT}/history", "changes", "operation-id"),
        (f"{WAREHOUSE}/jobs", "jobs", "id"),
        (f"{WAREHOUSE}/dropped", "dropped", "id"),
    ],
)
def test_a_page_token_tells_nothing_of_the_row_that_it_follows(admin, peer, namespace, path, key, id_key):
    caller = admin.create_principal(manage=namespace)
    for number, place in enumerate([namespace, Namespace.fresh(admin.client), namespace]):
        table = made(place.table(f"t{number}"))
        run_job(table, "clean")
        table.drop().ok(204)
    shown = caller.client.get(path).ok()[key]
    hidden = [row[id_key] for row in admin.client.get(path).ok()[key] if row not in shown]

    rows, token = [], ""
    while token is not None:
        # On either daemon by turns.
        client = caller.at(peer) if len(rows) % 2 else caller.client
        page = client.get(path, query={"pageSize": 1, "pageToken": token}).ok()
        rows += page[key]
        if token := page["next-page-token"]:
            assert re.fullmatch(r"[\w-]+", token)
            assert not any(row_id in token for row_id in hidden)
            decoded = base64.urlsafe_b64decode(token + "==")
            assert not any(row_id.encode() in decoded for row_id in hidden)
    assert rows == shown


def test_a_page_token_cannot_be_made_up_or_altered(admin, table):
    path = f"{MANAGEMENT}/history"
    token = admin.client.get(path, query={"pageSize": 1}).ok()["next-page-token"]
    altered = token[:40] + ("B" if token[40] == "A" else "A") + token[41:]
    for bad in (f"{10**15}_0_{table.metadata()['table-uuid']}", altered, token[:-8], "AA", "MTo"):
        admin.client.get(path, query={"pageToken": bad}).error(400, says="pageToken")
