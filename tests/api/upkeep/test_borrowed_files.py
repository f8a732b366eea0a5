"""Files that one table names in another's folder, as after add_files or Spark's snapshot."""

from collections import Counter

import pytest

from harness import build
from harness.access import MANAGEMENT
from harness.catalog import Namespace, made
from harness.lake import Lake, manifests_of, needed_by
from harness.paths import local_path
from harness.stores.memory_s3 import MemoryS3, key_of
from harness.upkeep import (
    KEEP_ONLY_HEADS,
    await_job,
    backdate,
    dropped_as,
    order,
    purge,
    purge_now,
    run_job,
    show_job,
    undrop,
)
from harness.waiting import wait_until
from harness.web import Response

KINDS = ["purge", "expire", "clean"]


@pytest.fixture
def borrower(namespace):
    return Lake(made(namespace.table("borrower"), properties=KEEP_ONLY_HEADS))


def garbage_for(kind: str, lake: Lake, count: int = 2) -> list[str]:
    """Data files that a job of that kind would delete."""
    files = [lake.new_file() for _ in range(count)]
    if kind == "clean":
        backdate(map(local_path, files))
    else:
        lake.commit(files)
        lake.overwrite()
    return files


def run(kind: str, lake: Lake) -> dict:
    return (purge_now(lake.table) if kind == "purge" else run_job(lake.table, kind))["progress"]


def keepers(progress: dict) -> dict:
    return {table["name"]: table["files"] for table in progress.get("kept-for", [])}


def exist(*files: str) -> list[bool]:
    return [local_path(file).exists() for file in files]


@pytest.mark.parametrize("kind", KINDS)
def test_a_borrowed_file_stays_and_the_job_names_the_table(namespace, lake, borrower, kind):
    lent, own = garbage_for(kind, lake)
    borrower.commit([lent])
    (keeper,) = run(kind, lake)["kept-for"]
    assert exist(lent, own) == [True, False]
    assert keeper == {
        "warehouse": "default",
        "namespace": list(namespace.levels),
        "name": "borrower",
        "dropped": False,
        "files": 1,
    }


def test_a_dry_run_leaves_it_out(table, lake, borrower):
    lent, own = garbage_for("clean", lake)
    borrower.commit([lent])
    progress = run_job(table, "clean", dry_run=True)["progress"]
    assert (list(map(local_path, progress["paths"])), keepers(progress)) == (
        [local_path(own)],
        {"borrower": 1},
    )


@pytest.mark.parametrize(
    "respell",
    [
        lambda path: path.replace("file://", "file:"),
        lambda path: path.replace("file://", ""),
        lambda path: path.replace("/data/", "/link/"),
        lambda path: path.replace(" ", "%20"),
        lambda path: path.replace("file://", "file:///another/mount"),
        lambda path: path.replace("file://", "hdfs://host"),
    ],
)
def test_it_stays_under_any_spelling(table, lake, borrower, respell):
    lake.commit([file := lake.new_file(f"data/a b {table.namespace.joined}.parquet")])
    (table.directory() / "link").symlink_to("data")
    borrower.commit([respell(file)])
    assert keepers(run("purge", lake)) == {"borrower": 1}
    assert exist(file) == [True]


def test_a_namesake_in_another_folder_is_not_borrowed(lake, borrower):
    lake.commit(files := [lake.new_file(f"data/day={day}/part-0.parquet") for day in (1, 2)])
    borrower.commit(files[:1])
    run("purge", lake)
    assert exist(*files) == [True, False]


def test_it_goes_once_no_snapshot_of_the_borrower_needs_it(lake, borrower):
    first, second = garbage_for("clean", lake)
    borrower.commit([first])
    borrower.commit([second], replace=True)
    assert keepers(run("clean", lake)) == {"borrower": 2}

    run_job(borrower.table, "expire")
    assert keepers(run("clean", lake)) == {"borrower": 1}
    assert exist(first, second) == [False, True]


def test_a_dropped_borrower_counts_until_it_cannot_come_back(client, lake, borrower):
    (lent,) = garbage_for("clean", lake, 1)
    borrower.commit([lent])
    borrower.table.drop().ok(204)
    assert run("clean", lake)["kept-for"][0]["dropped"]

    undrop(client, dropped_as(borrower.table)[0]).ok(204)
    purge_now(borrower.table)
    assert exist(lent) == [True]
    assert keepers(run("clean", lake)) == {}
    assert exist(lent) == [False]


def test_a_borrower_that_was_registered_counts(lake, borrower):
    (lent,) = garbage_for("clean", lake, 1)
    borrower.commit([lent])
    file = borrower.table.unregister().ok()["metadata-location"]
    borrower.table.namespace.table("registered").register(file).ok()
    assert keepers(run("clean", lake)) == {"registered": 1}


class FarNamespace(Namespace):
    path = "/v1/far/namespaces/n"


def test_a_borrower_in_another_warehouse_counts(client, lake, tmp_path):
    client.post(f"{MANAGEMENT}/warehouses", {"name": "far", "location": f"file://{tmp_path}"}).ok(201)
    client.post("/v1/far/namespaces", {"namespace": ["n"]}).ok()
    Lake(made(FarNamespace(client, ("n",)).table())).commit(garbage_for("clean", lake))
    assert [(each["warehouse"], each["files"]) for each in run("clean", lake)["kept-for"]] == [("far", 2)]


def test_borrowed_statistics_stay(table, lake, borrower):
    statistics = build.statistics(table.metadata(), borrower.append()["snapshot-id"])
    lake.write(path := statistics["statistics-path"], b"x")
    backdate([local_path(path)])
    borrower.table.update(build.update("set-statistics", statistics=statistics)).ok()
    assert keepers(run("clean", lake)) == {"borrower": 1}


def test_a_borrowed_manifest_list_keeps_all_that_it_leads_to(lake, borrower):
    lent = lake.append(2)
    borrower.table.commit(build.append(borrower.table.metadata(), manifest_list=lent["manifest-list"])).ok()
    needed = needed_by(borrower.table)
    assert list(keepers(run("purge", lake))) == ["borrower"]
    assert all(path.exists() for path in needed)


def test_a_damaged_manifest_keeps_the_files_of_its_tables_lenders_only(namespace, lake, borrower):
    first, second = garbage_for("clean", lake)
    borrower.commit([first])
    local_path(manifests_of(borrower.commit([second]))[-1]).write_bytes(b"Obj")
    assert keepers(run("clean", lake)) == {"borrower": 2}

    unrelated = Lake(made(namespace.table("unrelated")))
    garbage_for("clean", unrelated)
    assert run("clean", unrelated)["files"] == 2


def test_a_commit_counts_even_if_its_history_was_pruned(shared_cluster, lake, borrower):
    garbage_for("clean", lake)
    run("clean", lake)
    borrower.commit(garbage_for("clean", lake))
    shared_cluster.database.rows(
        "SET search_path = growler; SELECT number_history(100000, true);"
        "DELETE FROM history; UPDATE feed SET pruned_through = head"
    )
    assert keepers(run("clean", lake)) == {"borrower": 2}


@pytest.fixture
def store():
    with MemoryS3() as running:
        yield running


@pytest.fixture
def pair(cluster, store):
    """A lender and a borrower on `store`, where every file is old."""
    namespace = Namespace.fresh(cluster.start(**store.daemon_settings(), job_poll="50ms").client())
    return [Lake(made(namespace.table(name)), write=store.write) for name in ("lender", "borrower")]


def test_each_manifest_is_read_once_and_never_by_a_commit(store, pair):
    lender, borrower = pair

    def reads() -> Counter:
        gets = [request.path for request in store.requests if request.method == "GET"]
        return Counter(path for path in gets if path.endswith(".avro"))

    for round in range(1, 4):
        before = reads()
        borrower.commit([lender.new_file()])
        assert reads() == before
        assert keepers(run("clean", lender)) == {"borrower": round}
    assert list(reads().values()) == [1] * 6


def test_nothing_goes_while_another_table_cannot_be_asked(store, pair):
    lender, borrower = pair
    borrower.commit([lent := lender.new_file()])
    own, client = lender.new_file(), lender.table.client
    store.respond = lambda request: Response(403) if "/borrower-" in request.path else store.serve(request)
    job = order(lender.table, "clean").ok(202)["job-id"]
    assert "borrower" in wait_until(lambda: show_job(client, job).get("error"), "an attempt to fail")
    assert {key_of(lent), key_of(own)} <= store.objects.keys()

    store.respond = store.serve
    assert keepers(await_job(client, job)["progress"]) == {"borrower": 1}
    assert (key_of(lent) in store.objects, key_of(own) in store.objects) == (True, False)


def test_purging_a_table_that_cannot_be_asked_is_a_way_on(store, pair):
    lender, lost = pair
    lost.append()
    lender.new_file()
    store.respond = lambda request: Response(403) if "/borrower-" in request.path else store.serve(request)
    lost.table.drop().ok(204)
    purge(lost.table.client, dropped_as(lost.table)[0]).ok(202)
    assert run("clean", lender)["files"] == 1
