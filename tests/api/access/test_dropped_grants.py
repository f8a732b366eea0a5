"""Grants on dropped tables and views can be seen and revoked."""

import json

from harness.access import grant_request
from harness.catalog import made
from harness.upkeep import WAREHOUSE, dropped_as, purge, undrop


def test_a_revoked_creator_can_do_nothing_with_what_it_dropped(admin, namespace, relation):
    former = admin.create_principal(create=namespace, manage=relation)
    place = relation.metadata()["location"]
    relation.drop().ok(204)
    (dropped,) = dropped_as(relation)

    admin.revoke("manage", relation, former.name).ok(204)

    (change,) = admin.history(pageSize=1)
    assert (change["action"], change["name"], change["detail"]["grantee"]) == (
        "revoke",
        relation.name,
        former.name,
    )
    undrop(former.client, dropped).error(403)
    purge(former.client, dropped).error(403)
    relation.via(former.client).create(location=place).error(400, says="overlaps")
    admin.revoke("manage", relation, former.name).error(404, says="has no grant")
    undrop(admin.client, dropped).ok(204)
    relation.via(former.client).load().error(403)


def test_the_right_to_a_forgotten_tables_folder_can_be_revoked(admin, namespace, shared_cluster):
    creator = admin.create_principal(create=namespace)
    table = made(namespace.table().via(creator.client))
    place = table.unregister().ok()["metadata"]["location"]
    shared_cluster.database.rows("DELETE FROM growler.relations WHERE released_at IS NOT NULL")

    admin.revoke("manage", table, creator.name).ok(204)

    table.create(location=place).error(400, says="has no right to")


def test_the_commands_tell_dropped_namesakes_from_the_living_table(growler, admin, table):
    reader = admin.create_principal()
    for _ in range(2):
        admin.grant("read", table, reader.name).ok(204)
        table.drop().ok(204)
        made(table)
    admin.grant("write", table, reader.name).ok(204)

    def held(flags: str) -> list[str]:
        grants = json.loads(growler(f"grants --on table:{table} --json {flags}"))["grants"]
        return [grant["privilege"] for grant in grants if grant["grantee"] == reader.name]

    assert (held(""), held("--dropped")) == (["write"], ["read"])
    assert "has no grant" in growler(f"revoke read --on table:{table} --from {reader.name}", 1)
    growler(f"revoke read --on table:{table} --from {reader.name} --dropped")
    assert (held(""), held("--dropped")) == (["write"], [])
    assert dropped_as(table.via(reader.client)) == []


def test_only_whoever_manages_a_dropped_table_may_revoke(admin, namespace, table):
    reader, manager = admin.create_principal(read=table), admin.create_principal(manage=table)
    stranger = admin.create_principal()
    table.drop().ok(204)

    stranger.revoke("read", table, reader.name).error(404, says="Table does not exist")
    reader.revoke("read", table, reader.name).error(403, says="manage")
    manager.revoke("read", namespace.view(table.name), reader.name).error(404)
    manager.revoke("read", table, reader.name).ok(204)


def test_what_makes_no_sense_is_refused(admin, namespace, table):
    def send(route: str, on):
        return admin.client.post(
            f"{WAREHOUSE}/{route}", grant_request("read", on, "admin") | {"dropped": True}
        )

    send("grants/revoke", table).error(404, says="No table was dropped as")
    send("grants/revoke", namespace).error(400, says="for tables and views")
    table.drop().ok(204)
    send("grants", table).error(400, says="bring it back")
    admin.grant("read", table, "admin").error(404)


def test_an_undrop_does_not_outrun_a_revoke(admin, namespace, table, proxied, overtake):
    former = admin.create_principal(create=namespace, manage=table)
    table.drop().ok(204)
    (dropped,) = dropped_as(table)
    overtake(
        undrop, former.at(proxied), dropped, rival=lambda: admin.revoke("manage", table, former.name).ok(204)
    ).error(403)
