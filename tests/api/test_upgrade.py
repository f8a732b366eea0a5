"""A catalog that an earlier release saved is served whole, and can be changed."""

import pytest

from harness import build, saved_catalog
from harness.access import MANAGEMENT, Principal
from harness.catalog import Namespace
from harness.daemon import run_growler
from harness.loading import load, preview
from harness.stores.memory_s3 import BUCKET, MemoryS3
from harness.upkeep import await_job, dropped_as, purge, run_job, undrop
from harness.waiting import wait_until
from harness.webhooks import WEBHOOKS, Receiver

RELEASES = sorted(path.name for path in saved_catalog.HOME.iterdir() if path.is_dir())


def within(now, saved):
    """`now` without the members that a later release has added to its replies."""
    if isinstance(now, dict) and isinstance(saved, dict):
        return {name: within(value, saved[name]) for name, value in now.items() if name in saved}
    if isinstance(now, list) and isinstance(saved, list) and len(now) == len(saved):
        return list(map(within, now, saved))
    return now


@pytest.fixture
def store():
    with MemoryS3() as running:
        yield running


@pytest.fixture(params=RELEASES)
def saved(request, cluster, store):
    return saved_catalog.put_back(saved_catalog.HOME / request.param, cluster.database, store)


@pytest.fixture
def daemon(cluster, store, saved):
    return cluster.start(**saved_catalog.daemon_settings(store))


@pytest.fixture
def sign_in(daemon, saved):
    return lambda name: Principal.sign_in(daemon.client(), name, saved.secrets[name])


def test_every_principal_gets_the_replies_that_it_got(saved, sign_in):
    for name, replies in saved.replies.items():
        client = sign_in(name).client
        for path, expected in replies.items():
            assert within(saved_catalog.ask(client, path), expected) == expected, f"{name}: {path}"


def test_the_encrypted_secret_reaches_the_store(store, sign_in):
    Namespace(sign_in("admin").client, ("sales",)).table("orders").load().ok()
    assert {request.headers["x-amz-security-token"] for request in store.requests} == {saved_catalog.TOKEN}


def test_it_can_be_changed(sign_in):
    sales = Namespace(sign_in("etl").client, ("sales",))
    for version in (1, 2, 3):
        table = sales.table(f"format-{version}")
        metadata = table.metadata()
        # This machine's clock may be behind that of the one which saved the table.
        table.commit(build.append(metadata, timestamp_ms=metadata["last-updated-ms"])).ok()
    sales.view("recent").set_properties({"a": "b"}).ok()

    sales = sales.via(sign_in("admin").client)
    sales.table("orders").rename(sales.table("renamed")).ok(204)
    sales.table("orders").create().ok()
    sales.function("increment").drop().ok(204)


def test_claims_still_hold_and_the_dropped_table_can_be_registered(cluster, sign_in):
    sales = Namespace(sign_in("admin").client, ("sales",))
    sales.table("twin").register(sales.table("orders").metadata_location()).error(400, says="overlaps")

    dropped = "SELECT metadata_location FROM growler.relations WHERE name = 'dropped'"
    assert sales.table("back").register(cluster.database.value(dropped)).ok()["metadata"]["snapshots"]


def test_the_dropped_table_can_be_brought_back(sign_in):
    client = sign_in("admin").client
    sales = Namespace(client, ("sales",))
    (dropped,), back = dropped_as(sales.table("dropped")), sales.table("back")
    undrop(client, dropped, back).ok(204)
    assert back.metadata()["snapshots"]


@pytest.mark.parametrize("saved", ["schema-6"], indirect=True)
def test_its_tables_are_kept_up_and_lose_no_needed_file(store, sign_in):
    client = sign_in("admin").client
    managed = Namespace(client, ("managed",))
    client.post(f"{MANAGEMENT}/jobs/resume").ok(204)

    assert run_job(managed.table("events"), "expire")["progress"]["snapshots"] == 1
    # Those that have fallen off its log. Their names are of the older kind, and stop nothing.
    assert run_job(managed.table("events"), "clean")["progress"]["files"] == 5

    (lender,) = dropped_as(managed.table("lender"))
    job = await_job(client, purge(client, lender).ok(202)["job-id"])
    assert [table["name"] for table in job["progress"]["kept-for"]] == ["borrower"]
    assert [key.rpartition("/")[2] for key in store.objects if "/lender-" in key] == ["lent.parquet"]


@pytest.mark.parametrize("saved", ["schema-16"], indirect=True)
def test_its_loads_are_remembered_and_its_rules_hold(store, sign_in):
    people = Namespace(sign_in("admin").client, ("hr",)).table("people")
    people.client.post(f"{MANAGEMENT}/jobs/resume").ok(204)
    landing = f"s3://{BUCKET}/saved/landing/people"
    store.write(f"{landing}/3.csv", b"id,name\n3,Bo\n")

    load(people, f"{landing}/")

    rows = preview(people.via(sign_in("restricted").client)).ok()["rows"]
    assert sorted(map(tuple, rows)) == [(1, "xxx"), (2, "xxx"), (3, "xx")]


@pytest.mark.parametrize("saved", ["schema-16"], indirect=True)
def test_its_webhook_still_signs_with_its_secret(sign_in):
    client = sign_in("admin").client
    with Receiver() as receiver:
        client.request("PATCH", f"{WEBHOOKS}/saved", {"url": receiver.url}).ok()
        assert client.post(f"{WEBHOOKS}/saved/test").ok()["accepted"]


def test_it_ends_with_the_schema_of_a_new_database(postgres, cluster, saved):
    """This fails if a migration is edited after its release."""
    new = postgres.create_database()
    for database in (cluster.database, new):
        run_growler("migrate", "--database-url", database.url).check_returncode()

    assert saved_catalog.dump(cluster.database, "--schema-only") == saved_catalog.dump(new, "--schema-only")


def test_a_search_comes_to_find_the_columns_of_saved_tables(sign_in):
    def search() -> dict:
        return sign_in("admin").client.get(f"{MANAGEMENT}/search", query={"q": "id"}).ok()

    wait_until(lambda: search()["columns-complete"], "the columns to be read")
    assert ["id"] in [match["columns"] for match in search()["matches"]]
