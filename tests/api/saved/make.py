"""`tests/run save-catalog`: saves a small catalog with some of everything, for the upgrade test."""

import io
import itertools
import sys
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from harness import build, saved_catalog
from harness.access import BOOTSTRAP, MANAGEMENT, Principal
from harness.catalog import PREFIX, Namespace, Table, made, transact
from harness.cluster import Cluster
from harness.environment import DEAD_END
from harness.lake import Lake
from harness.loading import create_like, load, managed_path, publish, schedule_load
from harness.postgres import Postgres
from harness.rules import await_copies, set_filter, set_mask
from harness.stores.memory_s3 import BUCKET, MemoryS3
from harness.upkeep import KEEP_ONLY_HEADS, WAREHOUSE, jobs_of, run_job, set_policy
from harness.waiting import wait_until
from harness.webhooks import SIGNING_SECRET, WEBHOOKS

STORAGE = {
    "s3.region": "us-east-1",
    "s3.sts-enabled": "false",
    "s3.access-key-id": "saved-key-id",
    "s3.secret-access-key": "saved-secret-key",
    "s3.session-token": saved_catalog.TOKEN,
}

# Apart from those that the harness gives to the snapshots which a test adds later.
_snapshot_ids = itertools.count(2**61 + 1)


def append_to(table: Table) -> dict:
    return build.append(table.metadata(), snapshot_id=next(_snapshot_ids))


def add_contents(sales: Namespace) -> list[str]:
    """Returns the paths that show them."""
    europe = sales.child("región eu")
    sales.create({"owner": "finance"}).ok()
    europe.create().ok()

    formats = [sales.table(f"format-{version}") for version in (1, 2, 3)]
    for version, table in enumerate(formats, start=1):
        table.create(properties={"format-version": str(version)}).ok()
    transact(*((table, append_to(table)) for table in formats)).ok(204)

    draft, orders, dropped = europe.table("draft"), sales.table("orders"), sales.table("dropped")
    for table in (draft, dropped):
        table.create().ok()
        table.commit(append_to(table)).ok()
    draft.rename(orders).ok(204)
    dropped.drop().ok(204)

    view, function = sales.view("recent"), sales.function("increment")
    view.create().ok()
    view.commit(build.replace_view(build.view_version("SELECT 2"))).ok()
    function.create().ok()

    listings = [f"{sales.path}/{collection}" for collection in ("tables", "views", "functions")]
    entries = [sales, europe, *formats, orders, dropped, view, function]
    return [f"{PREFIX}/namespaces", *listings, *(entry.path for entry in entries)]


def add_upkeep(managed: Namespace, store: MemoryS3) -> list[str]:
    """Tables with real manifests, and their jobs and policies. Returns the paths that show them."""
    managed.create().ok()
    short_log = {"write.metadata.previous-versions-max": "1"}
    events, lender, borrower = (
        Lake(made(managed.table(name), properties=KEEP_ONLY_HEADS | short_log), write=store.write)
        for name in ("events", "lender", "borrower")
    )
    for _ in range(3):
        events.overwrite()
    run_job(events.table, "expire")
    run_job(events.table, "clean", dry_run=True)
    events.overwrite()
    set_policy(managed.client, events.table, protected=True, expire_every_ms=0).ok(204)

    lender.commit([lent := lender.new_file("data/lent.parquet"), lender.new_file()])
    borrower.commit([lent])
    lender.table.drop(purgeRequested="true").ok(204)

    rows = io.BytesIO()
    pq.write_table(pa.table({"id": [1, 2]}), rows)
    store.write(source := f"s3://{BUCKET}/saved/landing/a.parquet", rows.getvalue())
    loaded = create_like(managed.table("loaded"), source)
    load(loaded, source)
    store.write(unfit := f"s3://{BUCKET}/saved/landing/b.parquet", b"no Parquet file")
    load(loaded, unfit, state="failed")
    made(gone := managed.table("unregistered")).unregister().ok()

    (idle := managed.child("idle")).create().ok()
    set_policy(managed.client, idle, clean_every_ms=7 * 24 * 60 * 60 * 1000).ok(204)
    policies = [
        f"{WAREHOUSE}/policy?on=table&namespace=managed&name=events",
        f"{WAREHOUSE}/policy?on=namespace&namespace=managed%1Fidle",
    ]
    tables = [events.table, lender.table, borrower.table, loaded, gone]
    return [*(table.path for table in tables), *policies, f"{WAREHOUSE}/jobs", f"{WAREHOUSE}/dropped"]


def add_administration(admin: Principal, sales: Namespace) -> tuple[list[Principal], list[str]]:
    """Returns the new principals, and the paths that show the rest."""
    second = {"name": "second", "location": f"s3://{BUCKET}/second", "storage": STORAGE}
    admin.client.post(f"{MANAGEMENT}/warehouses", second | {"table-defaults": {"a": "b"}}).ok(201)
    admin.client.post(f"{MANAGEMENT}/roles", {"name": "writers"}).ok(201)
    admin.grant("write", sales, "writers").ok(204)
    principals = [
        admin.create_principal(name="etl", roles=["writers"]),
        admin.create_principal(name="analyst", read=sales.table("orders")),
    ]
    return principals, [f"{MANAGEMENT}/{name}" for name in ("warehouses", "principals", "roles", "history")]


def add_services(admin: Principal, store: MemoryS3) -> tuple[Principal, list[str]]:
    """A published load, rules, a schedule and a webhook. Returns the restricted reader, and the paths."""
    (hr := Namespace(admin.client, ("hr",))).create().ok()
    people, landing = made(hr.table("people")), f"s3://{BUCKET}/saved/landing/people"
    for number, branch in [(1, "main"), (2, "audit"), (9, "main")]:
        store.write(f"{landing}/{number}.csv", f"id,name\n{number},Ana\n".encode())
        load(people, f"{landing}/{number}.csv", branch=branch)
    publish(people).ok()

    reader = admin.create_principal(name="restricted", read=people)
    set_filter(people, {"type": "lt", "term": "id", "value": 5}, reader.name).ok()
    set_mask(people, "name", "mask-alphanum", admin.create_role()).ok()
    await_copies(people)

    schedule_load(people, f"{landing}/", every_ms=24 * 60 * 60 * 1000).ok(201)
    wait_until(lambda: all(job["state"] == "done" for job in jobs_of(people)), "the scheduled load")
    webhook = {"name": "saved", "url": DEAD_END, "secret": SIGNING_SECRET, "actions": ["delete-warehouse"]}
    admin.client.post(WEBHOOKS, webhook).ok(201)
    return reader, [people.path, managed_path(people, "load-schedules")]


def make(folder: Path, cluster: Cluster, store: MemoryS3) -> None:
    storage = [f"{key}={value}" for key, value in STORAGE.items()]
    daemon = cluster.start(
        bootstrap_credential=BOOTSTRAP,
        storage=storage,
        drop_grace="3650d",
        **saved_catalog.daemon_settings(store),
    )
    admin = Principal.sign_in(daemon.client())
    sales = Namespace(admin.client, ("sales",))
    contents = add_contents(sales) + add_upkeep(Namespace(admin.client, ("managed",)), store)
    restricted, services = add_services(admin, store)
    (etl, analyst), administration = add_administration(admin, sales)

    probes = [f"{sales.path}/tables", sales.table("orders").path, sales.view("recent").path]
    asked = (
        (admin, contents + services + administration),
        (etl, probes),
        (analyst, probes),
        (restricted, probes + services),
    )
    expected = saved_catalog.Expected(
        secrets={who.name: who.secret for who, _ in asked},
        replies={
            who.name: {path: saved_catalog.ask(who.client, path) for path in paths} for who, paths in asked
        },
    )
    saved_catalog.save(folder, cluster.database, store, expected)


if __name__ == "__main__":
    (release,) = sys.argv[1:]
    with (
        tempfile.TemporaryDirectory() as scratch,
        Postgres({"timezone": "UTC"}) as postgres,
        MemoryS3() as memory,
        Cluster(postgres, Path(scratch)) as fresh,
    ):
        make(saved_catalog.HOME / release, fresh, memory)
