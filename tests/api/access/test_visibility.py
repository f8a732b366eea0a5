"""What a caller with many grants and roles is shown, and what that costs in the database's buffers."""

import itertools
import json

import pytest

from harness.access import BOOTSTRAP, MANAGEMENT, Principal
from harness.catalog import Namespace, made
from harness.cluster import Cluster
from harness.daemon import run_command
from harness.upkeep import order

COUNT, ROLES = 600, 100
WAREHOUSE = f"{MANAGEMENT}/warehouses/default"

# Each namespace has a table, a dropped table, a job and two changes. `wide` has as many tables again.
CATALOG = f"""
SET search_path = growler;
INSERT INTO namespaces (id, warehouse_id, path, properties, location_key)
SELECT gen_random_uuid(), id, path, '{{}}', location_key || path || '/' FROM warehouses,
    (SELECT 'n' || n FROM generate_series(1, {COUNT}) AS n UNION ALL SELECT 'wide') AS paths (path);
INSERT INTO relations (id, warehouse_id, namespace, name, kind, metadata_location)
SELECT gen_random_uuid(), warehouse_id, place, path, 'table', '' FROM namespaces,
    unnest(ARRAY[path, 'wide']) AS place WHERE path <> 'wide';
INSERT INTO relations (id, warehouse_id, name, kind, metadata_location, dropped_from, dropped_at, kept_until)
SELECT gen_random_uuid(), warehouse_id, 'gone', 'table', 'file:///gone', path, now(), now() + '1 day'
FROM namespaces WHERE path <> 'wide';
INSERT INTO jobs (kind, state, warehouse_id, relation_id, namespace, name, principal, finished_at)
SELECT 'clean', 'done', warehouse_id, id, namespace, name, 'admin', now()
FROM relations WHERE namespace <> 'wide';
INSERT INTO history (operation_id, ordinal, principal, action, warehouse_id, namespace, name, relation_id)
SELECT gen_random_uuid(), 0, 'filler', action, warehouse_id, namespace, name, relation FROM relations,
    LATERAL (VALUES ('commit-table', id), ('update-namespace', NULL)) AS changes (action, relation)
WHERE namespace <> 'wide';
INSERT INTO warehouses (id, name, location, location_key, settings)
SELECT gen_random_uuid(), 'w' || n, location || n, location_key || n || '/', settings
FROM warehouses, generate_series(1, 30) AS n;
"""

# The caller's roles divide among them the namespaces, or else the tables, that have an odd number.
GRANTS = """
WITH roles AS (
    INSERT INTO growler.grantees (name, kind)
    SELECT %(caller)s || n, 'role' FROM generate_series(1, %(roles)s) AS n RETURNING id
), memberships AS (
    INSERT INTO growler.memberships SELECT caller.id, roles.id FROM roles, growler.grantees AS caller
    WHERE name = %(caller)s
)
INSERT INTO growler.grants (grantee_id, warehouse_id, namespace, relation_id, privilege)
SELECT (array(SELECT id FROM roles))[1 + substr(coalesce(dropped_from, name), 2)::int %% %(roles)s],
    warehouse_id, namespace, CASE WHEN %(on_tables)s OR namespace = 'wide' THEN id END, 'manage'
FROM growler.relations
WHERE coalesce(dropped_from, name) ~ '[13579]$' AND (%(on_tables)s OR namespace IS NOT NULL)
"""

LISTS = {
    "history": (f"{MANAGEMENT}/history?principal=filler&pageSize=2000", "changes", 2 * COUNT),
    "feed": (f"{MANAGEMENT}/events?principal=filler&pageSize=2000", "events", 2 * COUNT),
    "dropped": (f"{WAREHOUSE}/dropped", "dropped", COUNT),
    "jobs": (f"{WAREHOUSE}/jobs", "jobs", COUNT),
    "namespaces": ("/v1/namespaces", "namespaces", COUNT + 1),
    "tables": ("/v1/namespaces/wide/tables", "identifiers", COUNT),
    "warehouses": (f"{MANAGEMENT}/warehouses", "warehouses", 31),
}


@pytest.fixture(scope="module")
def large(postgres, tmp_path_factory):
    """The database of a large catalog, and its administrator."""
    with Cluster(postgres, tmp_path_factory.mktemp("large")) as cluster:
        admin = Principal.sign_in(cluster.start(bootstrap_credential=BOOTSTRAP, job_workers=0).client())
        cluster.database.rows(CATALOG)
        yield cluster.database, admin


@pytest.fixture(scope="module", params=itertools.product([1, ROLES], ["namespaces", "tables"]), ids=str)
def caller(request, large):
    (database, admin), (roles, granted) = large, request.param
    caller = admin.create_principal()
    with database.connect() as connection:
        connection.execute(GRANTS, {"caller": caller.name, "roles": roles, "on_tables": granted == "tables"})
    return caller, roles, granted


@pytest.mark.parametrize("name", LISTS)
def test_a_list_costs_a_few_lookups_for_each_row_and_each_role(postgres, large, caller, name):
    (database, admin), (caller, roles, granted), (path, key, total) = large, caller, LISTS[name]

    def read_as(principal) -> tuple[int, int]:
        before = postgres.buffer_count(database)
        return len(principal.client.get(path).ok()[key]), postgres.buffer_count(database) - before

    # The first reading also signs in and prepares statements, and housekeeping may add to another.
    listed, for_admin = min(read_as(admin) for _ in range(3))
    shown, for_caller = min(read_as(caller) for _ in range(3))

    assert listed == total
    hides_namespace_changes = granted == "tables" and name in ("history", "feed")
    assert shown == (
        total // 4 if hides_namespace_changes else 1 if name == "warehouses" else (total + 1) // 2
    )
    assert for_caller < for_admin + 12 * total + 20 * roles


def pages_of(client, path: str, key: str, **query) -> list[list]:
    pages, token = [], ""
    while token is not None:
        reply = client.get(path, query=query | {"pageToken": token}).ok()
        pages.append(reply[key])
        token = reply["next-page-token"]
    return pages


def test_pages_of_many_namespaces_add_up_to_the_whole(caller):
    client = caller[0].client
    pages = pages_of(client, "/v1/namespaces", "namespaces", pageSize=70)
    assert [name for page in pages for (name,) in page] == sorted(
        [*(f"n{number}" for number in range(1, COUNT, 2)), "wide"]
    )


def test_the_command_goes_on_over_short_pages(cluster):
    daemon = cluster.start(bootstrap_credential=BOOTSTRAP, job_workers=0)
    admin = Principal.sign_in(daemon.client())
    own, other = (made(Namespace.fresh(admin.client).table()) for _ in range(2))
    caller = admin.create_principal(manage=own)
    jobs = [order(table, "clean").ok(202)["job-id"] for table in (own, other)]
    cluster.database.rows(
        "INSERT INTO growler.jobs (kind, warehouse_id, relation_id, namespace, name, principal)"
        " SELECT kind, warehouse_id, relation_id, namespace, name, principal"
        " FROM growler.jobs, generate_series(1, 3000) WHERE id = %s",
        jobs[1],
    )
    shown = run_command(
        "jobs --json", GROWLER_URL=daemon.url, GROWLER_CREDENTIAL=f"{caller.name}:{caller.secret}"
    )
    assert [job["id"] for job in json.loads(shown)["jobs"]] == jobs[:1]


def test_a_search_for_what_shows_goes_on_over_short_pages(large):
    _, admin = large
    caller = admin.create_principal(read=Namespace(admin.client, ("n7",)))
    pages = pages_of(caller.client, f"{MANAGEMENT}/history", "changes", principal="filler", pageSize=5)
    assert len(pages) > 1
    assert sorted(change["action"] for page in pages for change in page) == [
        "commit-table",
        "update-namespace",
    ]


@pytest.mark.parametrize("size", [1, 2, 100])
def test_pages_of_namespaces_merge_all_the_ways_to_a_grant(admin, namespace, size):
    def made(*levels) -> Namespace:
        for depth in range(len(levels)):
            child = Namespace(admin.client, namespace.levels + levels[: depth + 1])
            assert child.create().status in (200, 409)
        return child

    roles = [admin.create_role() for _ in range(2)]
    caller = admin.create_principal(roles=roles)
    shown = [" a", "a", "a b", "a!", "b", "d", "é"]
    for name in ("0", "a a", "c", "z"):
        made(name, "inner")
    for number, name in enumerate(shown):
        for depth in (1, 2):
            place = made(*[name, "inner"][:depth])
            if number % 3:
                place = place.table()
                place.create().ok()
            if (number + depth) % 2 or name == "b":
                admin.grant("list", place, roles[depth % 2]).ok(204)
    admin.grant("list", made("b", "other"), caller.name).ok(204)

    pages = pages_of(caller.client, "/v1/namespaces", "namespaces", parent=namespace.joined, pageSize=size)
    assert [levels[-1] for page in pages for levels in page] == shown
    assert {len(page) for page in pages[:-1]} <= {size}


def test_a_granted_table_is_listed_under_its_present_name(admin, namespace, view):
    role = admin.create_role()
    caller = admin.create_principal(roles=[role], read=view)
    *granted, _ = tables = [namespace.table(name) for name in "abcd"]
    for table in tables:
        table.create().ok()
    for table, privilege, grantee in itertools.product(granted, ["read", "write"], [role, caller.name]):
        admin.grant(privilege, table, grantee).ok(204)

    tables[0].rename(namespace.table("e")).ok(204)
    tables[1].drop().ok(204)

    pages = pages_of(caller.client, f"{namespace.path}/tables", "identifiers", pageSize=1)
    assert [[table["name"] for table in page] for page in pages] == [["c"], ["e"]]
