"""Claims are what storage access goes by, so a caller must not get one on files that are not its to reach."""

import json

import pytest

from harness import build
from harness.access import MANAGEMENT
from harness.catalog import Namespace
from harness.claims import WAYS_TO_CLAIM, location_of
from harness.paths import local_path


@pytest.fixture
def manager(admin, namespace):
    return admin.create_principal(manage=namespace)


@pytest.fixture
def own(namespace, manager):
    return namespace.via(manager.client)


@pytest.mark.parametrize("way", WAYS_TO_CLAIM)
def test_a_new_claim_lies_strictly_below_its_own_namespace_and_outside_others(admin, namespace, own, way):
    home, neighbour = location_of(namespace), location_of(Namespace.fresh(admin.client))
    namespace.child("child").create().ok()
    namespace.child("placed").create({"location": f"{home}/around/placed"}).ok()
    outside = [home, f"{home}x/t", f"{neighbour}/t", f"{home}/../t"]
    overlapping = [f"{home}/child", f"{home}/child/t", f"{home}/around"]

    for number, place in enumerate(outside + overlapping):
        WAYS_TO_CLAIM[way](own.table(f"t{number}"), place).error(400, says="location")
    WAYS_TO_CLAIM[way](own.table("inside"), f"{home}/inside").ok()
    own.child("child").table().create().ok()


def test_a_symbolic_link_does_not_lead_out_of_the_namespace(admin, table, own, free_directory):
    free_directory.mkdir()
    link = table.directory().parent / "link"
    link.symlink_to(free_directory)
    own.table("linked").create(location=f"{link}/t").error(400, says="must lie below")


def test_a_warehouse_within_the_namespace_is_out_of_bounds(admin, namespace, own):
    root = f"{location_of(namespace)}/nested"
    admin.client.post(f"{MANAGEMENT}/warehouses", {"name": "nested", "location": root}).ok(201)
    own.table().create(location=f"{root}/t").error(400, says="another namespace or warehouse")


def test_whoever_manages_the_warehouse_places_tables_and_namespaces_freely(admin, namespace, free_directory):
    free = namespace.via(admin.create_principal(manage=None).client)
    free.table().create(location=f"{free_directory}/t").ok()
    free.child("placed").create({"location": f"{free_directory}/placed"}).ok()


def test_a_table_that_was_placed_elsewhere_can_still_be_written(namespace, own, free_directory):
    namespace.table().create(location=str(free_directory)).ok()
    own.table().set_properties({"write.data.path": f"{free_directory}/data"}).ok()
    own.table().append()


def test_a_namespaces_location_cannot_be_set_or_unset(namespace, own, free_directory):
    placed = {"location": str(free_directory)}
    own.child("new").create(placed).error(403, says="manage on the warehouse")
    own.update(placed).error(403, says="manage on the warehouse")
    namespace.update(placed).ok()
    own.update(removals=["location"]).error(403)
    own.update(placed | {"comment": "unmoved"}).ok()
    assert own.table().create().ok()["metadata"]["location"].startswith(str(free_directory))


def test_register_tells_nothing_of_files_outside_the_namespace(admin, own):
    foreign = Namespace.fresh(admin.client).table()
    file = foreign.create().ok()["metadata-location"]
    foreign.unregister().ok()
    for name in (file, f"{file}.missing"):
        own.table().register(name).error(400, says="must lie below")


def test_a_registered_file_cannot_bring_a_foreign_location_along(own, table, free_directory):
    planted = table.directory() / "v1.metadata.json"
    planted.write_text(json.dumps(table.metadata() | {"location": str(free_directory)}))
    table.unregister().ok()
    own.table("planted").register(str(planted)).error(400, says="must lie below")


def test_only_whoever_manages_a_dropped_table_takes_its_location_over(admin, namespace, own):
    first, second = (admin.create_principal(create=namespace).client for _ in range(2))
    place = f"{location_of(namespace)}/place"
    for successor in (namespace.via(first), own):
        dropped = namespace.table().via(first)
        dropped.create(location=place).ok()
        dropped.drop().ok(204)
        namespace.table().via(second).create(location=place).error(400, says="overlaps")
        successor.table().create(location=place).ok()
        successor.table().unregister().ok()


def test_a_namespace_made_again_does_not_inherit_the_dropped_tables_of_the_old_one(admin, namespace):
    old = namespace.child("again")
    old.create().ok()
    place = old.table().create().ok()["metadata"]["location"]
    old.table().drop().ok(204)
    old.drop().ok(204)
    new = old.via(admin.create_principal(create=namespace).client)
    new.create().ok()
    new.table().create(location=place).error(400, says="overlaps")


def test_a_staged_location_is_held_against_other_principals(admin, namespace, own):
    staged = own.table().stage().ok()["metadata"]
    rival = namespace.table().via(admin.create_principal(create=namespace).client)
    rival.commit(build.create_commit(staged)).error(400, says="being created")
    rival.client.get(f"{rival.path}/credentials").error(404)
    own.client.get(f"{rival.path}/credentials").ok()


def test_a_stage_is_not_adopted_from_another_namespace(admin, namespace):
    elsewhere = Namespace.fresh(admin.client)
    creator = admin.create_principal(create=namespace, manage=elsewhere)
    staged = namespace.table().via(creator.client).stage().ok()["metadata"]
    admin.revoke("create", namespace, creator.name).ok(204)
    adopter = elsewhere.table().via(creator.client)
    adopter.commit(build.create_commit(staged | {"location": f"{location_of(elsewhere)}/t"})).ok()
    adopter.update(build.update("set-location", location=staged["location"])).error(400)


@pytest.mark.parametrize("member", ["location", "write.metadata.path"])
def test_an_edited_metadata_file_does_not_steer_a_commit_into_another_table(admin, table, peer, member):
    victim = Namespace.fresh(admin.client).table()
    there = {member: victim.create().ok()["metadata"]["location"]}
    files = sorted(victim.directory().rglob("*"))
    edit = there if member == "location" else {"properties": there}
    local_path(table.metadata_location()).write_text(json.dumps(table.metadata() | edit))

    table.via(admin.at(peer)).set_properties({"a": "1"}).error(400, says="overlaps")

    assert sorted(victim.directory().rglob("*")) == files


def test_a_new_namespace_cannot_sit_on_the_location_of_an_unrelated_one(admin, shared_cluster):
    Namespace(admin.client, ("hr",)).create({"location": f"file://{shared_cluster.warehouse}/people"}).ok()
    creator = admin.create_principal(create=None).client
    Namespace(creator, ("people",)).create().error(400, says="another namespace")
    Namespace(creator, ("hr", "a", "b")).create().ok()


@pytest.mark.parametrize("way", ["create", "register"])
def test_a_refusal_tells_nothing_of_the_folders_of_others(admin, own, free_directory, way):
    free_directory.mkdir()
    (free_directory / "here").mkdir()
    (free_directory / "link").symlink_to(free_directory / "secret-name")
    (free_directory / "secret-name").mkdir()
    (free_directory / "loop").symlink_to(free_directory / "loop")

    def answer(folder: str, rest: str) -> str:
        place = f"{free_directory}/{folder}/{rest}"
        reply = own.table().create(location=place) if way == "create" else own.table().register(place)
        reply.error(400, says="must lie below")
        return reply.body.decode().replace(f"/{folder}/", "/")

    for rest in ("t", "x" * 300):
        assert len({answer(folder, rest) for folder in ("here", "absent", "link", "loop")}) == 1


def test_a_namespace_gets_another_folder_if_a_table_has_taken_its_own(admin, namespace):
    taken = f"{location_of(namespace)}/future"
    namespace.table().via(admin.create_principal(create=namespace).client).create(location=taken).ok()

    deep = namespace.child("future", "deep")
    assert deep.create().ok()["properties"]["location"] == location_of(deep)

    for each in (namespace.child("future"), deep):
        assert not location_of(each).startswith(taken)
        each.table().via(admin.create_principal(create=each).client).create().ok()
    namespace.child("placed").create({"location": f"{taken}/in"}).error(400, says="inside the location")
    deep.update({"location": taken}).error(400, says="inside the location")


def test_a_namespace_looks_again_if_a_table_takes_its_folder_meanwhile(
    admin, namespace, proxy, proxied, background
):
    taken, future = f"{location_of(namespace)}/future", namespace.child("future")
    change = proxy.trap(b"create-namespace")
    reply = background.submit(future.via(admin.at(proxied)).create)
    change.wait()
    namespace.table().create(location=taken).ok()
    change.release()
    assert reply.result().ok()["properties"]["location"] != taken
