"""Protection from drops yields only to someone who manages as much as whoever set it."""

import pytest

from harness import saved_catalog
from harness.access import Principal
from harness.catalog import Namespace, made
from harness.stores.memory_s3 import MemoryS3
from harness.upkeep import WAREHOUSE, set_policy

PROTECTED = "is protected from drops"


@pytest.fixture
def creator(admin, namespace):
    return admin.create_principal(create=namespace)


@pytest.fixture
def inner(namespace, creator):
    """A namespace that the creator made, and so manages."""
    return made(namespace.child("inner").via(creator.client))


@pytest.fixture(params=["table", "view"])
def own(request, inner):
    return made(getattr(inner, request.param)())


@pytest.mark.parametrize("level", ["namespace", "inner", "own"])
def test_a_creator_cannot_switch_off_what_an_administrator_set(request, client, creator, inner, own, level):
    set_policy(client, request.getfixturevalue(level), protected=True).ok(204)
    set_policy(creator.client, own, protected=False).error(403, says="manages the warehouse")

    for place in (inner, own):
        for value in (True, None, False):
            assert set_policy(creator.client, place, protected=value).status in (204, 403)
            own.drop().error(403, says=PROTECTED)


def test_switching_it_off_beforehand_does_not_help(client, namespace, creator, inner, own):
    for place in (inner, own):
        set_policy(creator.client, place, protected=False).ok(204)
    set_policy(client, namespace, protected=True).ok(204)

    own.drop().error(403, says=PROTECTED)
    query = {"on": "namespace", "namespace": inner.joined}
    shown = client.get(f"{WAREHOUSE}/policy", query=query).ok()["protected"]
    assert shown == {"value": True, "set-on": "namespace", "namespace": list(namespace.levels)}


def test_a_rename_does_not_lead_out_of_protection(admin, namespace, creator, inner, own):
    def named(where: Namespace, name: str):
        return type(own)(where.via(creator.client), name)

    outside, exempt = Namespace.fresh(admin.client), made(namespace.child("exempt"))
    admin.grant("manage", outside, creator.name).ok(204)
    set_policy(admin.client, namespace, protected=True).ok(204)
    set_policy(admin.client, exempt, protected=False).ok(204)
    set_policy(creator.client, outside, protected=True).ok(204)

    for destination in (outside, exempt):
        own.rename(named(destination, "out")).error(403, says=PROTECTED)
    own.rename(within := named(namespace, "within")).ok(204)
    set_policy(admin.client, outside, protected=True).ok(204)
    within.rename(out := named(outside, "out")).ok(204)
    out.via(admin.client).rename(named(exempt, "free")).ok(204)
    named(exempt, "free").drop().ok(204)


def test_a_register_does_not_overwrite_a_protected_table(client, namespace, inner):
    table = made(inner.table())
    empty = table.metadata_location()
    table.append()
    set_policy(client, namespace, protected=True).ok(204)

    table.register(empty, overwrite=True).error(403, says=PROTECTED)
    table.via(client).register(empty, overwrite=True).ok()


def test_those_who_manage_as_much_may_lift_it(admin, namespace, creator, inner, own):
    first, second = (admin.create_principal(manage=namespace).client for _ in range(2))
    set_policy(first, inner, protected=True).ok(204)
    set_policy(creator.client, inner, protected=None).error(403, says=f"manages the namespace {namespace} ")
    set_policy(second, own, protected=False).ok(204)

    set_policy(creator.client, own, protected=False).ok(204)
    own.drop().ok(204)


def test_a_creator_may_lift_its_own(creator, inner, own):
    for place in (own, inner):
        set_policy(creator.client, place, protected=True).ok(204)
    own.drop().error(403, says=PROTECTED)
    set_policy(creator.client, own, protected=False).ok(204)
    own.drop().ok(204)


@pytest.mark.parametrize("has_history", [True, False])
def test_an_upgrade_learns_from_the_history_who_set_it(cluster, has_history):
    with MemoryS3() as store:
        saved = saved_catalog.put_back(saved_catalog.HOME / "schema-6", cluster.database, store)
        if not has_history:
            cluster.database.rows("DELETE FROM growler.history WHERE action = 'set-policy'")
        client = cluster.start(**saved_catalog.daemon_settings(store)).client()
        admin = Principal.sign_in(client, "admin", saved.secrets["admin"])
        table = Namespace(admin.client, ("managed",)).table("events")
        table.drop().error(403, says=PROTECTED)
        manager = admin.create_principal(manage=table)
        set_policy(manager.client, table, protected=None).ok(403 if has_history else 204)
