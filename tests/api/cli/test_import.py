"""growler import, from a second Growler."""

import json
import re

import pytest

from harness import build
from harness.access import ADMIN_SECRET, BOOTSTRAP, Principal
from harness.catalog import Namespace, made
from harness.cluster import Cluster
from harness.daemon import run_command, run_growler
from harness.web import WebProxy

SOURCE_SECRET = "the-secret-of-the-source"


@pytest.fixture(scope="module")
def old_cluster(postgres, tmp_path_factory):
    with Cluster(postgres, tmp_path_factory.mktemp("old")) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def source(old_cluster):
    return old_cluster.start(allow_location=old_cluster.directory / "elsewhere")


@pytest.fixture(scope="module")
def daemon(shared_cluster, old_cluster):
    return shared_cluster.start(allow_location=old_cluster.warehouse)


@pytest.fixture
def theirs(source):
    return Namespace.fresh(source.client())


@pytest.fixture
def run_import(daemon, source, theirs):
    """Imports `theirs`. Returns each result by its name below that."""

    def run(*flags, status=0):
        arguments = ["import", "--from", source.url, "--namespace", str(theirs), "--json", *flags]
        done = run_growler(*arguments, env={"GROWLER_URL": daemon.url})
        assert done.returncode == status, done.stdout + done.stderr
        results = json.loads(done.stdout)["results"]
        return {".".join([*each["namespace"][1:], each.get("name", "")]): each for each in results}

    return run


def outcomes(results):
    return {name: result["outcome"] for name, result in results.items()}


def change(relation, mark):
    if relation.collection == "tables":
        return relation.append()
    return relation.commit(build.replace_view(build.view_version(f"SELECT '{mark}'"))).ok()


def test_nested_namespaces_tables_and_views_come_over_once(theirs, client, run_import):
    inner = theirs.child("a.b c+é/%")
    inner.create({"owner": "ana"}).ok()
    relations = [made(theirs.table()), made(inner.table("x/y z+")), made(inner.view())]
    names = ["", "t", "a.b c+é/%.", "a.b c+é/%.x/y z+", "a.b c+é/%.v"]

    assert outcomes(run_import("--dry-run")) == dict.fromkeys(names, "imported")
    assert not theirs.via(client).exists()
    assert outcomes(run_import()) == dict.fromkeys(names, "imported")
    assert inner.via(client).load().ok() == inner.load().ok()
    for relation in relations:
        assert relation.via(client).metadata_location() == relation.metadata_location()
    assert outcomes(run_import()) == dict.fromkeys(names, "unchanged")


@pytest.mark.parametrize("kind", ["table", "view"])
def test_a_second_run_tells_which_catalog_is_ahead(theirs, client, run_import, kind):
    def state(relation):
        metadata = relation.metadata()
        return metadata.get("current-snapshot-id") or metadata["versions"][-1]["representations"]

    handle = getattr(theirs, kind)
    there, here, both = (made(handle(name)) for name in ("there", "here", "both"))
    run_import()
    for mark, relation in enumerate([there, there, here.via(client), both, both.via(client)]):
        change(relation, mark)
    taken = made(handle("taken"))
    made(taken.via(client))
    before = [relation.via(client).metadata_location() for relation in (there, here, both, taken)]
    expected = {"": "unchanged", "there": "updated", "here": "ahead", "both": "failed", "taken": "failed"}

    assert outcomes(run_import("--dry-run", status=1)) == expected
    assert there.via(client).metadata_location() == before[0]
    results = run_import(status=1)
    assert outcomes(results) == expected
    assert "changed in both" in results["both"]["message"]
    assert f"another {kind} of that name" in results["taken"]["message"]
    assert state(there.via(client)) == state(there)
    assert [relation.via(client).metadata_location() for relation in (here, both, taken)] == before[1:]

    assert run_import(status=1)["there"]["outcome"] == "unchanged"
    change(there, "again")
    assert run_import(status=1)["there"]["outcome"] == "updated"


@pytest.mark.parametrize("kind", ["table", "view"])
@pytest.mark.parametrize("rival", ["commit", "drop"])
def test_an_update_gives_way_to_a_change_since_the_comparison(
    source, theirs, client, run_import, overtaken, kind, rival
):
    there = made(getattr(theirs, kind)())
    here = there.via(client)
    run_import()
    change(there, "there")
    seen = []

    def act():
        change(here, "here") if rival == "commit" else here.drop().ok(204)
        seen.append(here.load().body)

    overtaken(f"import --from {source.url} --namespace {theirs}", act)

    assert here.load().body == seen[0]


def test_setting_a_view_back_counts_as_a_commit(theirs, client, run_import):
    there, both = made(theirs.view("there")), made(theirs.view("both"))
    for view in (there, both):
        change(view, "second")
    run_import()
    for view in (there, both.via(client)):
        view.update(build.update("set-current-view-version", view_version_id=1)).ok()
    change(both, "third")

    assert outcomes(run_import(status=1)) == {"": "unchanged", "there": "updated", "both": "failed"}
    assert [view.via(client).metadata()["current-version-id"] for view in (there, both)] == [1, 1]
    assert run_import(status=1)["there"]["outcome"] == "unchanged"
    change(there, "third")
    assert run_import(status=1)["there"]["outcome"] == "updated"


def test_missing_properties_are_added_and_ours_stay(theirs, client, run_import):
    theirs.update({"a": "1", "b": "1"}).ok()
    theirs.via(client).create({"a": "2"}).ok()
    location = theirs.via(client).load().ok()["properties"]["location"]
    result = run_import()[""]
    assert (result["outcome"], result["message"]) == ("updated", "Growler keeps its own value of: a")
    assert theirs.via(client).load().ok()["properties"] == {"a": "2", "b": "1", "location": location}


def test_a_location_that_is_not_allowed_fails_alone(theirs, client, run_import, old_cluster, shared_cluster):
    elsewhere = f"file://{old_cluster.directory}/elsewhere/{theirs}"
    made(theirs.table("b"))
    theirs.update({"location": elsewhere, "owner": "ana"}).ok()
    made(theirs.table("a"))

    assert run_import("--dry-run")["a"]["message"].startswith(
        f"It will fail, unless --allow-location covers {elsewhere}/a-"
    )
    results = run_import(status=1)
    assert outcomes(results) == {"": "imported", "a": "failed", "b": "imported"}
    assert "does not keep its location" in results[""]["message"]
    assert elsewhere in results["a"]["message"]
    assert "--allow-location" in results["a"]["remedy"]
    properties = theirs.via(client).load().ok()["properties"]
    assert properties == {"owner": "ana", "location": f"file://{shared_cluster.warehouse}/{theirs}"}


def test_a_table_that_was_renamed_here_is_not_imported_twice(theirs, client, run_import):
    table = made(theirs.table()).via(client)
    run_import()
    table.rename(table.namespace.table("renamed")).ok(204)
    assert "overlaps" in run_import(status=1)["t"]["message"]


def test_people_get_a_line_each_and_a_warning(daemon, source, theirs):
    made(theirs.table())
    arguments = ["import", "--from", source.url + "/", "--namespace", str(theirs), "--namespace", "missing"]
    done = run_growler(*arguments, env={"GROWLER_URL": daemon.url})
    assert done.returncode == 1
    assert re.findall(r"^(\w+) +(\w+) +(\S+)$", done.stdout, re.MULTILINE) == [
        ("imported", "namespace", str(theirs)),
        ("imported", "table", f"{theirs}.t"),
        ("failed", "namespace", "missing"),
    ]
    assert done.stdout.endswith("In all: 2 imported, 0 updated, 0 unchanged, 0 ahead, 1 failed.\n")
    assert "Switch every writer over" in done.stderr


def test_each_catalog_gets_only_its_own_secrets(postgres, cluster, tmp_path_factory):
    with Cluster(postgres, tmp_path_factory.mktemp("guarded")) as old:
        source = old.start(bootstrap_credential=f"admin:{SOURCE_SECRET}")
        target = cluster.start(bootstrap_credential=BOOTSTRAP)
        lake = old.directory / "lake"
        for line, url, credential in [
            (f"warehouse create old --location {lake}", source.url, f"admin:{SOURCE_SECRET}"),
            ("namespace create sales --warehouse old", source.url, f"admin:{SOURCE_SECRET}"),
            ("table create sales.t --columns 'a int' --warehouse old", source.url, f"admin:{SOURCE_SECRET}"),
            (
                f"warehouse create new --location {cluster.directory}/new --allow-location {lake}",
                target.url,
                BOOTSTRAP,
            ),
        ]:
            run_command(line, GROWLER_URL=url, GROWLER_CREDENTIAL=credential)

        with WebProxy(source.port) as there, WebProxy(target.port) as here:
            line = f"import --from {there.url} --from-warehouse old --warehouse new"
            env = {"GROWLER_URL": here.url, "GROWLER_CREDENTIAL": BOOTSTRAP}
            assert "give --from-credential or --from-token" in run_command(line, 1, **env)
            env["GROWLER_FROM_CREDENTIAL"] = f"admin:{SOURCE_SECRET}"
            assert "unless" not in run_command(f"{line} --dry-run", **env)
            assert "2 imported" in run_command(line, **env)

        def tokens(proxy):
            return {request.headers["Authorization"] for request in proxy.requests} - {None}

        assert not tokens(there) & tokens(here)
        assert not any(SOURCE_SECRET.encode() in request.body for request in here.requests)
        assert not any(ADMIN_SECRET.encode() in request.body for request in there.requests)

        reader = Principal.sign_in(target.client()).create_principal(list=None)
        line = f"import --from {source.url} --from-warehouse old"
        done = run_growler(
            *line.split(), env=env | {"GROWLER_URL": target.url, "GROWLER_CREDENTIAL": reader.credential}
        )
        assert "someone who has `manage`" in done.stdout
