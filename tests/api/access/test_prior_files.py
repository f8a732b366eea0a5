"""A new claim gives nobody the files that lay there before it, unless they had a right to them."""

from pathlib import Path

import pytest

from harness import build
from harness.access import BOOTSTRAP, MANAGEMENT, Principal
from harness.catalog import Namespace, made
from harness.claims import WAYS_TO_CLAIM, location_of, move
from harness.loading import Sources
from harness.metrics import Metrics
from harness.paths import local_path
from harness.upkeep import backdate, order

REFUSED = "has no right to"


def put(location: str, content: bytes = b"secret") -> Path:
    file = local_path(location)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    return file


@pytest.fixture(scope="module")
def daemon(shared_cluster):
    """It forgets a table as soon as that is dropped."""
    return shared_cluster.start(bootstrap_credential=BOOTSTRAP, drop_grace="0s")


@pytest.fixture
def home(namespace):
    return location_of(namespace)


@pytest.fixture
def mine(admin, namespace):
    """The namespace, for a principal that may only create there."""
    return namespace.via(admin.create_principal(create=namespace).client)


@pytest.fixture
def theirs(admin, namespace):
    return namespace.via(admin.create_principal(create=namespace).client)


@pytest.mark.parametrize("way", WAYS_TO_CLAIM)
def test_no_way_leads_to_the_files_of_others(mine, theirs, home, way):
    made(theirs.table(), location=f"{home}/a/unregistered").unregister().ok()
    made(theirs.table(), location=f"{home}/forgotten").drop().ok(204)
    put(f"{home}/landing/2024/salaries.csv")
    places = [
        "a/unregistered",
        "a/unregistered/metadata",
        "a",
        "forgotten",
        "landing",
        "landing/2024/salaries.csv",
    ]

    for number, place in enumerate(places):
        WAYS_TO_CLAIM[way](mine.table(f"t{number}"), f"{home}/{place}").error(400, says=REFUSED)
    WAYS_TO_CLAIM[way](mine.table("empty"), f"{home}/landing/2025").ok()


def test_a_claim_above_ones_own_does_not_take_in_the_neighbours(mine, home):
    table = made(mine.table(), location=f"{home}/shared/mine")
    neighbour = put(f"{home}/shared/theirs.csv")
    move(table, f"{home}/shared").error(400, says=REFUSED)
    neighbour.unlink()
    move(table, f"{home}/shared").ok()


def test_what_hides_nothing_is_no_obstacle(mine, theirs, home):
    gone = made(theirs.table(), location=f"{home}/t")
    file = local_path(gone.metadata_location())
    gone.drop().ok(204)
    file.unlink()
    put(f"{home}/t/_SUCCESS", b"")
    mine.table().create(location=f"{home}/t").ok()


@pytest.mark.parametrize("end", ["drop", "unregister"])
def test_whoever_managed_a_table_may_use_its_folder_again(admin, namespace, mine, home, shared_cluster, end):
    manager = namespace.via(admin.create_principal(manage=namespace).client)
    for successor in (mine, mine, manager):
        table = made(successor.table(), location=f"{home}/t")
        assert getattr(table, end)().status in (200, 204)
        shared_cluster.database.rows("DELETE FROM growler.relations WHERE released_at IS NOT NULL")
    mine.table().create(location=f"{home}/t").error(400, says=REFUSED)


def test_reading_or_writing_a_table_gives_no_right_to_its_folder(admin, namespace, home):
    table = made(namespace.table(), location=f"{home}/t")
    writer = admin.create_principal(create=namespace, write=table)
    table.unregister().ok()
    table.via(writer.client).create(location=f"{home}/t").error(400, says=REFUSED)


def test_a_former_owner_has_no_right_to_what_came_later(mine, theirs, home):
    made(mine.table(), location=f"{home}/t").drop().ok(204)
    later = put(f"{home}/t/landing/salaries.csv")
    backdate([later], days=-1)
    mine.table().create(location=f"{home}/t").error(400, says=REFUSED)

    later.unlink()
    made(theirs.table(), location=f"{home}/t/landing").drop().ok(204)
    mine.table().create(location=f"{home}/t").error(400, says=REFUSED)


def test_register_needs_a_right_to_the_files(admin, namespace, table):
    first, manager = (namespace.via(admin.create_principal(manage=namespace).client) for _ in range(2))
    file = table.unregister().ok()["metadata-location"]
    first.table().register(file).ok()

    elsewhere = Namespace.fresh(admin.client).table()
    table.rename(elsewhere).ok(204)
    elsewhere.unregister().ok()
    for name in (file, f"{file}.missing"):
        manager.table().register(name).error(400, says=REFUSED)
    table.via(admin.create_principal(manage=None).client).register(file).ok()


def test_a_namespace_gives_its_creator_none_of_the_files_in_its_folder(namespace, mine, home):
    old = made(namespace.child("again"))
    last = made(old.table()).unregister().ok()
    old.drop().ok(204)
    put(f"{home}/future/t/salaries.csv")

    again, future = made(mine.child("again")), made(mine.child("future"))

    again.table().create(location=last["metadata"]["location"]).error(400, says=REFUSED)
    again.table().register(last["metadata-location"]).error(400, says=REFUSED)
    future.table().create(location=f"{home}/future/t").error(400, says=REFUSED)
    future.view().register(f"{home}/future/t/salaries.csv").error(400, says=REFUSED)
    future.table().create().ok()


def test_the_manager_of_a_warehouse_has_the_files_of_that_warehouse_only(admin, namespace, home):
    admin.client.post(f"{MANAGEMENT}/warehouses", {"name": "inner", "location": f"{home}/inner"}).ok(201)
    for folder in ("inner/t", "t"):
        put(f"{home}/{folder}/salaries.csv")
    table = namespace.table().via(admin.create_principal(manage=None).client)
    table.create(location=f"{home}/inner/t").error(400, says=REFUSED)
    table.create(location=f"{home}/t").ok()


@pytest.mark.parametrize("is_pruned", [False, True])
def test_the_files_of_an_expired_stage_stay_its_principals(mine, theirs, home, shared_cluster, is_pruned):
    staged = mine.table().stage(location=f"{home}/t").ok()["metadata"]
    put(f"{home}/t/data/a.parquet")
    change = (
        "DELETE FROM growler.staged_creates"
        if is_pruned
        else "UPDATE growler.staged_creates SET expires_at = now()"
    )
    shared_cluster.database.rows(f"{change} WHERE table_uuid = %s", staged["table-uuid"])

    theirs.table().create(location=f"{home}/t").error(400, says=REFUSED)
    theirs.table().commit(build.create_commit(staged)).error(400, says=REFUSED)
    mine.table().commit(build.create_commit(staged)).ok()


def end_stages(cluster, namespace, is_pruned: bool):
    change = "DELETE FROM staged_creates" if is_pruned else "UPDATE staged_creates SET expires_at = now()"
    cluster.database.rows(f"{change} WHERE namespace = %s", namespace.joined)


@pytest.mark.parametrize("is_pruned", [False, True])
@pytest.mark.parametrize("place", ["a", "a/t", "a/t/metadata"])
def test_a_stage_does_not_keep_a_revoked_right(admin, namespace, home, shared_cluster, place, is_pruned):
    creator = admin.create_principal(create=namespace)
    mine = namespace.via(creator.client)
    table = made(mine.table(), location=f"{home}/a/t")
    table.unregister().ok()
    mine.table("staged").stage(location=f"{home}/{place}").ok()
    end_stages(shared_cluster, namespace, is_pruned)

    admin.revoke("manage", table, creator.name).ok(204)

    mine.table().create(location=f"{home}/{place}").error(400, says=REFUSED)


def test_stages_keep_their_own_files_where_anothers_table_was(namespace, mine, theirs, home, shared_cluster):
    gone = made(theirs.table(), location=f"{home}/t")
    local_path(gone.unregister().ok()["metadata-location"]).unlink()
    for name in ("a", "b"):
        mine.table().stage(location=f"{home}/t").ok()
        backdate([put(f"{home}/t/data/{name}.parquet")], days=0)  # the kernel's clock for files lags
        end_stages(shared_cluster, namespace, is_pruned=True)

    theirs.table().create(location=f"{home}/t").error(400, says=REFUSED)
    mine.table().create(location=f"{home}/t").ok()


def test_a_stage_does_not_open_a_former_table_to_loads(admin, namespace, shared_cluster):
    home = location_of(namespace)
    creator = admin.create_principal(create=namespace)
    mine = namespace.via(creator.client)
    table, target = made(mine.table(), location=f"{home}/t"), made(mine.table("target"))
    file = Sources(table.directory()).write({"id": [1]})
    table.unregister().ok()
    mine.table("staged").stage(location=f"{home}/t").ok()
    end_stages(shared_cluster, namespace, is_pruned=True)
    at_import = target.via(creator.at(shared_cluster.start(import_location=home).client()))
    order(at_import, "load", sources=[file]).ok(202)

    admin.revoke("manage", table, creator.name).ok(204)

    order(at_import, "load", sources=[file]).error(403)


def test_a_table_that_comes_and_goes_during_a_claim_is_noticed(admin, namespace, home, proxied, overtake):
    slow = namespace.table().via(admin.create_principal(create=namespace).at(proxied))
    overtake(
        lambda: slow.create(location=f"{home}/t"),
        rival=lambda: made(namespace.table("quick"), location=f"{home}/t/quick").unregister().ok(),
    ).error(400, says=REFUSED)


class Replacement:
    """As Trino replaces a table: it fills a new folder with its own keys, and then moves the table there."""

    def __init__(self, table, folder: str):
        self.table, self.folder = table, folder
        self.body = build.append(table.metadata() | {"location": folder})
        self.body["updates"].append(build.update("set-location", location=folder))
        self.manifest_list = self.body["updates"][0]["snapshot"]["manifest-list"]

    def write(self) -> Path:
        put(f"{self.folder}/data/a.parquet")
        return put(self.manifest_list)

    def commit(self):
        return self.table.commit(self.body)


def test_a_commit_may_move_a_table_to_the_folder_that_it_has_just_filled(mine, home):
    replacement = Replacement(made(mine.table()), f"{home}/new")
    replacement.write()
    replacement.commit().ok()


@pytest.mark.parametrize(
    "flaw", ["no list", "old list", "metadata/v1.metadata.json", "salaries.csv", "planted list"]
)
def test_a_snapshot_is_no_pretext_for_taking_a_folder(mine, home, shared_cluster, flaw):
    replacement = Replacement(made(mine.table()), f"{home}/new")
    if flaw == "planted list":
        mine.table("planter").stage(location=f"{home}/new/metadata").ok()
        shared_cluster.database.rows("DELETE FROM growler.staged_creates WHERE name = 'planter'")
    manifest_list = replacement.write()
    if flaw == "no list":
        manifest_list.unlink()
    elif flaw == "old list":
        backdate([manifest_list])
    elif flaw == "planted list":
        backdate([manifest_list], days=-1)
    else:
        put(f"{home}/new/{flaw}")
    replacement.commit().error(400, says=REFUSED)


def test_a_create_that_outlasts_its_stage_can_still_commit(mine, home, shared_cluster):
    staged = mine.table().stage(location=f"{home}/t").ok()["metadata"]
    shared_cluster.database.rows(
        "DELETE FROM growler.staged_creates WHERE table_uuid = %s", staged["table-uuid"]
    )
    append = build.append(staged)["updates"]
    backdate([put(f"{home}/t/data/a.parquet"), put(append[0]["snapshot"]["manifest-list"])], days=-1)
    mine.table().commit(build.create_commit(staged, *append)).ok()


def test_former_claims_do_not_keep_a_warehouse_from_being_deleted(client, free_directory):
    client.post(f"{MANAGEMENT}/warehouses", {"name": "brief", "location": str(free_directory)}).ok(201)
    client.post("/v1/brief/namespaces", {"namespace": ["n"]}).ok()
    for name, is_staged in (("a", False), ("b", True)):
        body = {"name": name, "schema": build.schema(), "stage-create": is_staged}
        client.post("/v1/brief/namespaces/n/tables", body).ok()
    for path in (
        "/v1/brief/namespaces/n/tables/a",
        "/v1/brief/namespaces/n",
        f"{MANAGEMENT}/warehouses/brief",
    ):
        client.delete(path).ok(204)


def test_default_locations_and_staged_ones_cost_no_question_to_storage(daemon, mine, home):
    def questions() -> float:
        metrics = Metrics(daemon.client())
        return sum(metrics("storage_duration_seconds_count", call=call) for call in ("list", "read"))

    chosen = mine.table("chosen").stage(location=f"{home}/chosen").ok()["metadata"]
    before = questions()
    mine.table("chosen").commit(build.create_commit(chosen)).ok()
    mine.table("staged").commit(build.create_commit(mine.table("staged").stage().ok()["metadata"])).ok()
    made(mine.view())
    made(mine.child("inner"))
    table = made(mine.table())
    table.set_properties({"write.data.path": f"{table.metadata()['location']}/rows"}).ok()
    assert questions() == before

    made(mine.table("placed"), location=f"{home}/placed")
    assert questions() == before + 2


def test_a_load_does_not_read_a_former_table_in_an_allowed_location(cluster):
    allowed = cluster.directory / "allowed"
    admin = Principal.sign_in(cluster.start(bootstrap_credential=BOOTSTRAP, allow_location=allowed).client())
    namespace = Namespace.fresh(admin.client)
    source = Sources(allowed / "former").write({"id": [1]}, "a.parquet")
    made(namespace.table("former"), location=str(allowed / "former")).unregister().ok()
    table = made(namespace.table())

    def load(principal):
        return order(table.via(principal.client), "load", sources=[source])

    load(admin.create_principal(write=table)).error(403, says="may not read")
    load(admin.create_principal(write=table, read=namespace)).ok(202)
