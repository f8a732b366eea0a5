"""Requests for plans, policies, jobs and dropped tables."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness import build
from harness.access import MANAGEMENT, place_of
from harness.catalog import PREFIX, Namespace, Relation, Table
from harness.client import Client, Reply
from harness.waiting import wait_until

WAREHOUSE = f"{MANAGEMENT}/warehouses/default"

# Table properties under which all but the newest snapshot of a branch have expired.
KEEP_ONLY_HEADS = {"history.expire.max-snapshot-age-ms": "0"}


def plan(table: Table, **request) -> Reply:
    return table.client.post(f"{table.path}/plan", build.members(**request))


def fetch_tasks(table: Table, plan_task: str) -> Reply:
    return table.client.post(f"{table.path}/tasks", {"plan-task": plan_task})


def pages(table: Table, first: dict) -> Iterator[dict]:
    yield first
    while tasks := first.get("plan-tasks"):
        (task,) = tasks
        yield (first := fetch_tasks(table, task).ok())


def paths_in(*some_pages: dict) -> list[str]:
    return [task["data-file"]["file-path"] for page in some_pages for task in page["file-scan-tasks"]]


def planned(table: Table, **request) -> list[str]:
    return sorted(paths_in(*pages(table, plan(table, **request).ok())))


def set_policy(client: Client, on: Namespace | Relation | None, **settings) -> Reply:
    return client.request("PATCH", f"{WAREHOUSE}/policy", place_of(on) | build.members(**settings))


def order(table: Table, kind: str, **request) -> Reply:
    return table.client.post(f"{WAREHOUSE}{table.path.removeprefix(PREFIX)}/{kind}", build.members(**request))


def show_job(client: Client, job_id: str) -> dict:
    return client.get(f"{WAREHOUSE}/jobs/{job_id}").ok()


def await_job(client: Client, job_id: str, state: str = "done") -> dict:
    job = wait_until(lambda: (job := show_job(client, job_id)).get("finished-at") and job, "the job to end")
    assert job["state"] == state, job
    return job


def await_rest(cluster):
    """Until upkeep has seen every change, and has nothing left to do."""
    busy = """SELECT EXISTS (SELECT FROM growler.jobs WHERE finished_at IS NULL)
        OR EXISTS (SELECT FROM growler.policies WHERE due_at <= now())
        OR EXISTS (SELECT FROM growler.upkeep_states WHERE due_at < now() + interval '30 s')
        OR EXISTS (SELECT FROM growler.history, growler.upkeep_cursor AS c
                   WHERE coalesce(history.position > c.position, action <> 'aborted'))"""
    with cluster.database.connect() as database:
        wait_until(lambda: not database.execute(busy).fetchone()[0], "upkeep to come to rest")


def run_job(table: Table, kind: str, state: str = "done", **request) -> dict:
    return await_job(table.client, order(table, kind, **request).ok(202)["job-id"], state)


def _listing(relation: Relation, what: str) -> list[dict]:
    query = {"namespace": relation.namespace.joined, "name": relation.name}
    return relation.client.get(f"{WAREHOUSE}/{what}", query=query).ok()[what]


def jobs_of(relation: Relation) -> list[dict]:
    """A scheduled job that deleted nothing goes when the next of its kind ends, so its id may not last."""
    return _listing(relation, "jobs")


def dropped_as(relation: Relation) -> list[dict]:
    return _listing(relation, "dropped")


def undrop(client: Client, dropped: dict, to: Relation | None = None) -> Reply:
    return client.post(f"{WAREHOUSE}/dropped/{dropped['id']}/undrop", {"as": to.identifier} if to else {})


def purge(client: Client, dropped: dict) -> Reply:
    return client.post(f"{WAREHOUSE}/dropped/{dropped['id']}/purge")


def purge_now(relation: Relation, state: str = "done") -> dict:
    """Drops it, and waits for its purge."""
    relation.drop().ok(204)
    return await_job(
        relation.client, purge(relation.client, dropped_as(relation)[0]).ok(202)["job-id"], state
    )


def backdate(paths: Iterable[Path], days: float = 4):
    """By default beyond --orphan-age."""
    then = build.now_ms() / 1000 - days * 24 * 60 * 60
    for path in paths:
        os.utime(path, (then, then), follow_symlinks=False)


def cancel_job(client: Client, job_id: str) -> Reply:
    return client.post(f"{WAREHOUSE}/jobs/{job_id}/cancel")


def compacted(table: Table, state: str = "done", **request) -> dict:
    """Returns the progress of a compaction that has ended."""
    return run_job(table, "compact", state, **request)["progress"]


def health_of(table: Table) -> dict:
    return table.client.get(f"{WAREHOUSE}{table.path.removeprefix(PREFIX)}/health").ok()
