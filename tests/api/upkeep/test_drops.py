"""Bringing back what was dropped, purging it, and protecting it from drops."""

import pytest

from harness import build
from harness.catalog import Namespace, made
from harness.lake import Lake, manifests_of, needed_by, rows_of, traces
from harness.metadata_files import write_metadata
from harness.paths import files_under, local_path
from harness.upkeep import (
    WAREHOUSE,
    await_job,
    dropped_as,
    jobs_of,
    planned,
    purge,
    purge_now,
    set_policy,
    undrop,
)
from harness.waiting import wait_until


def test_it_comes_back_as_it_was(client, relation):
    before = relation.load().ok()
    relation.drop().ok(204)
    (dropped,) = dropped_as(relation)
    assert (dropped["metadata-location"], dropped["purge-requested"]) == (before["metadata-location"], False)

    undrop(client, dropped).ok(204)
    assert relation.load().ok() == before
    relation.set_properties({"a": "b"}).ok()
    assert dropped_as(relation) == []
    undrop(client, dropped).error(404)


def test_its_name_is_free_at_once_and_it_can_take_another(client, namespace, table):
    first = table.metadata()
    table.drop().ok(204)
    table.create().ok()
    (dropped,) = dropped_as(table)
    undrop(client, dropped).error(409, "AlreadyExistsException")
    undrop(client, dropped, namespace.child("absent").table()).error(404, "NoSuchNamespaceException")
    undrop(client, dropped, namespace.table("old")).ok(204)
    assert namespace.table("old").metadata() == first


def test_it_outlives_its_namespace(client, namespace, table):
    table.drop().ok(204)
    namespace.drop().ok(204)
    undrop(client, dropped_as(table)[0]).error(404, "NoSuchNamespaceException")
    namespace.create().ok()
    undrop(client, dropped_as(table)[0]).ok(204)


def test_the_listing_comes_in_pages_newest_first(client, namespace):
    for name in "abc":
        namespace.table(name).create().ok()
        namespace.table(name).drop().ok(204)
    query = {"namespace": namespace.joined, "pageSize": 2}
    first = client.get(f"{WAREHOUSE}/dropped", query=query).ok()
    undrop(client, first["dropped"][-1]).ok(204)
    last = client.get(f"{WAREHOUSE}/dropped", query=query | {"pageToken": first["next-page-token"]}).ok()
    assert [each["name"] for each in first["dropped"] + last["dropped"]] == ["c", "b", "a"]
    assert last["next-page-token"] is None


def test_what_is_unregistered_or_has_lost_its_file_cannot_come_back(client, table, view):
    table.unregister().ok()
    assert dropped_as(table) == []

    file = local_path(view.metadata_location())
    view.drop().ok(204)
    file.unlink()
    undrop(client, dropped_as(view)[0]).error(409, says=file.name)


def test_a_purge_waits_for_the_grace_and_an_undrop_ends_it(client, table, lake):
    lake.append()
    files = lake.on_disk()
    table.drop(purgeRequested="true").ok(204)
    (dropped,), (job,) = dropped_as(table), jobs_of(table)
    assert (job["kind"], job["state"], job["due-at"]) == ("purge", "queued", dropped["kept-until"])

    undrop(client, dropped).ok(204)
    assert "brought back" in await_job(client, job["id"], "cancelled")["error"]
    table.drop().ok(204)
    assert [each["purge-requested"] for each in dropped_as(table)] == [False]
    assert lake.on_disk() - traces(lake) == files


def test_after_the_grace_only_a_purge_deletes(cluster):
    client = cluster.start(drop_grace="200ms", job_poll="50ms", idempotency_lifetime="1s").client()
    namespace = Namespace.fresh(client)
    kept, purged = (Lake(made(namespace.table(name))) for name in ("kept", "purged"))
    for lake in (kept, purged):
        lake.append()
    files = kept.on_disk()
    kept.table.drop().ok(204)
    purged.table.drop(purgeRequested="true").ok(204)

    await_job(client, jobs_of(purged.table)[0]["id"])
    wait_until(lambda: not cluster.database.rows("TABLE growler.claims"), "the claims to be released")
    assert (kept.on_disk(), purged.on_disk()) == (files, set())
    assert client.get(f"{WAREHOUSE}/dropped").ok()["dropped"] == []


def test_without_a_grace_a_drop_is_final(cluster):
    client = cluster.start(drop_grace="0s").client()
    table = made(Namespace.fresh(client).table())
    file, directory = table.metadata_location(), table.directory()
    table.drop().ok(204)
    assert dropped_as(table) == []

    table.register(file).ok()
    table.drop(purgeRequested="true").ok(204)
    await_job(client, jobs_of(table)[0]["id"])
    assert files_under(directory) == set()


def test_a_purge_deletes_what_the_metadata_names_and_no_more(client, table, lake):
    lake.append(3)
    lake.overwrite(branch="side")
    statistics = build.statistics(table.metadata(), lake.overwrite()["snapshot-id"])
    lake.write(statistics["statistics-path"], b"x")
    table.update(build.update("set-statistics", statistics=statistics)).ok()
    stray, named = lake.new_file(), needed_by(table)

    assert purge_now(table)["progress"]["files"] == len(named)
    assert lake.on_disk() == {local_path(stray)}
    assert dropped_as(table) == []
    actions = [each["action"] for each in client.get("/management/v1/history").ok()["changes"][:3]]
    assert actions == ["finish-purge", "request-purge", "drop-table"]


def test_a_view_is_purged_too(view):
    file = local_path(view.metadata_location())
    purge_now(view)
    assert not file.exists()


def test_a_purge_leaves_its_neighbours_whole(namespace, free_directory, tmp_path):
    victim = Lake(made(namespace.table("victim"), location=f"file://{free_directory}/t"))
    neighbour = Lake(made(namespace.table("neighbour"), location=f"file://{free_directory}/t2"))
    theirs = neighbour.append(3)
    borrowed, linked, beyond_link = rows_of(theirs)
    (outside := tmp_path / "outside").write_text("x")
    (free_directory / "t/link").symlink_to(local_path(linked))
    (free_directory / "t/folder").symlink_to(free_directory / "t2")
    paths = [
        borrowed,
        f"{victim.location}/link",
        beyond_link.replace(neighbour.location, f"{victim.location}/folder"),
        borrowed.replace(neighbour.location, f"{victim.location}/../t2"),
        str(outside),
        "s3://another/bucket",
    ]
    victim.commit([*paths, own := victim.new_file()])
    victim.table.commit(build.append(victim.table.metadata(), manifest_list=theirs["manifest-list"])).ok()

    assert purge_now(victim.table)["progress"]["skipped"] == len(paths) + 1
    assert neighbour.on_disk() == needed_by(neighbour.table)
    assert outside.exists()
    assert not local_path(own).exists()


def test_without_gc_a_purge_spares_the_data_files(table, lake):
    rows = rows_of(lake.append(2))
    table.set_properties({"gc.enabled": "false"}).ok()
    purge_now(table)
    assert lake.on_disk() == set(map(local_path, rows))


def test_a_damaged_manifest_stays_with_the_files_that_only_it_names(table, lake):
    damaged = lake.append()
    left = {local_path(manifest := manifests_of(damaged)[0]), local_path(rows_of(damaged)[0])}
    lake.append()
    local_path(manifest).write_bytes(b"Obj")
    assert purge_now(table)["progress"]["skipped"] == 1
    assert lake.on_disk() == left


def test_a_registered_file_outside_the_location_goes_too(table, free_directory):
    metadata = table.metadata()
    table.unregister().ok()
    file = write_metadata(free_directory, metadata)
    (beside := free_directory / "beside").write_text("x")
    table.register(file).ok()
    purge_now(table)
    assert files_under(free_directory) == {beside}


def test_registering_it_again_ends_its_purge(client, namespace, table, lake):
    lake.append()
    file, files = table.metadata_location(), lake.on_disk()
    table.drop(purgeRequested="true").ok(204)
    (dropped,) = dropped_as(table)
    namespace.table("again").register(file).ok()

    assert "took over" in await_job(client, jobs_of(table)[0]["id"], "cancelled")["error"]
    purge(client, dropped).error(404)
    undrop(client, dropped).error(404)
    assert lake.on_disk() - traces(lake) == files


def test_registering_it_again_keeps_its_earlier_locations(namespace, table, lake, free_directory):
    lake.append()
    table.update(build.update("set-location", location=f"file://{free_directory}")).ok()
    file = table.metadata_location()
    table.drop().ok(204)
    table.register(file).ok()
    namespace.table("neighbour").create(location=lake.location).error(400, says="overlaps")
    assert len(planned(table)) == 1


def test_a_folder_that_is_named_as_a_file_does_not_hold_up_a_purge(table, lake):
    stray = lake.new_file()
    lake.commit([lake.location, f"{lake.location}/data"])
    purge_now(table)
    assert lake.on_disk() == {local_path(stray)}


def test_a_warehouse_stays_until_its_purges_are_done(client, tmp_path):
    warehouse, catalog = "/management/v1/warehouses/other", "/v1/other/namespaces"
    client.post("/management/v1/warehouses", {"name": "other", "location": f"file://{tmp_path}"}).ok(201)
    client.post(catalog, {"namespace": ["n"]}).ok()
    client.post(f"{catalog}/n/tables", {"name": "t", "schema": build.schema()}).ok()
    client.delete(f"{catalog}/n/tables/t?purgeRequested=true").ok(204)
    client.delete(f"{catalog}/n").ok(204)
    client.delete(warehouse).error(409, says="await their purge")

    (dropped,) = client.get(f"{warehouse}/dropped").ok()["dropped"]
    client.post(f"{warehouse}/dropped/{dropped['id']}/purge").ok(202)
    wait_until(lambda: client.delete(warehouse).status == 204, "the purge to end")
    assert files_under(tmp_path) == set()


def test_protection_refuses_every_kind_of_drop(client, table, view):
    for relation in (table, view):
        set_policy(client, relation, protected=True).ok(204)
    for refused in (table.drop(), table.drop(purgeRequested="true"), table.unregister(), view.drop()):
        refused.error(403, says="is protected from drops")
    table.rename(renamed := table.namespace.table("renamed")).ok(204)
    renamed.drop().error(403, says=str(renamed))
    assert jobs_of(table) == []

    set_policy(client, renamed, protected=None).ok(204)
    renamed.drop().ok(204)


def test_protection_is_inherited_until_something_nearer_says_otherwise(client, namespace):
    (inner := namespace.child("inner")).create().ok()
    table = made(inner.table())
    set_policy(client, namespace, protected=True).ok(204)
    table.drop().error(403)
    shown = client.get(f"{WAREHOUSE}/policy", query={"on": "namespace", "namespace": inner.joined}).ok()
    assert shown["protected"] == {"value": True, "set-on": "namespace", "namespace": list(namespace.levels)}
    assert shown["expire-every-ms"] == {"value": 0}

    set_policy(client, table, protected=False).ok(204)
    table.drop().ok(204)
    inner.drop().error(403, says=f"{inner} is protected")


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({}, "Give 'protected'"),
        ({"protect": True}, "protect"),
        ({"protected": "yes"}, "protected"),
        ({"expire_every_ms": 5}, "0 for never"),
        ({"clean_every_ms": -1}, "0 for never"),
        ({"clean_every_ms": 2**62}, "0 for never"),
    ],
)
def test_a_bad_policy_names_its_fault(client, table, settings, says):
    set_policy(client, table, **settings).error(400, says=says)
