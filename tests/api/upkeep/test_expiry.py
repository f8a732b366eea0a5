"""Snapshot expiry. tests/engines compares its choices with Java's."""

import json

import pytest

from harness import build
from harness.catalog import made
from harness.lake import Lake, manifests_of, needed_by, rows_of
from harness.paths import local_path
from harness.upkeep import dropped_as, order, purge_now, run_job, undrop


def snapshot_ids(table) -> list[int]:
    return [snapshot["snapshot-id"] for snapshot in table.metadata()["snapshots"]]


def test_young_snapshots_stay_and_nothing_is_committed(table):
    lake = Lake(table)
    lake.append()
    lake.overwrite()
    before = table.load().ok()
    assert run_job(table, "expire")["progress"]["snapshots"] == 0
    assert table.load().ok() == before


def test_only_the_files_that_became_unreachable_go(table, lake):
    old = lake.append(3)
    statistics = build.statistics(table.metadata(), old["snapshot-id"])
    lake.write(statistics["statistics-path"], b"x")
    table.update(build.update("set-statistics", statistics=statistics)).ok()
    tagged = lake.overwrite()
    table.update(build.set_ref(tagged["snapshot-id"], "audit", "tag")).ok()
    lake.commit(rows_of(old)[:1], replace=True)
    head, stray = lake.append(), lake.new_file()

    before = lake.on_disk()
    progress = run_job(table, "expire")["progress"]
    assert snapshot_ids(table) == [tagged["snapshot-id"], head["snapshot-id"]]
    assert lake.on_disk() == needed_by(table) | {local_path(stray)}
    assert (progress["snapshots"], progress["files"]) == (2, len(before - lake.on_disk()))


def test_a_dry_run_names_what_a_real_one_deletes(table, lake):
    lake.append(2)
    lake.overwrite()
    before, metadata = lake.on_disk(), table.metadata()
    dry = run_job(table, "expire", dry_run=True)["progress"]
    assert (lake.on_disk(), table.metadata()) == (before, metadata)

    real = run_job(table, "expire")["progress"]
    assert set(map(local_path, dry["paths"])) == before - lake.on_disk()
    assert [dry[key] for key in ("snapshots", "files", "bytes")] == [1, 4, real["bytes"]]


@pytest.mark.parametrize("change", [Lake.append, Lake.overwrite])
def test_the_bytes_that_it_reports_are_those_that_were_freed(table, lake, change):
    statistics = build.statistics(table.metadata(), lake.append(2)["snapshot-id"])
    lake.write(statistics["statistics-path"], b"sketches")
    table.update(build.update("set-statistics", statistics=statistics)).ok()
    change(lake)
    sizes = {path: path.stat().st_size for path in lake.on_disk()}
    freed = run_job(table, "expire")["progress"]["bytes"]
    assert freed == sum(sizes[path] for path in sizes.keys() - lake.on_disk()) > 0

    sizes = [path.stat().st_size for path in lake.on_disk()]
    assert purge_now(table)["progress"]["bytes"] == sum(sizes)


def test_a_misspelt_dry_run_starts_nothing(table):
    order(table, "expire", dryrun=True).error(400, says="dryrun")


def test_more_files_than_one_batch_holds(table, lake):
    lake.append(2100)
    lake.overwrite()
    dry = run_job(table, "expire", dry_run=True)["progress"]
    assert (dry["files"], len(dry["paths"])) == (2102, 1000)
    run_job(table, "expire")
    assert lake.on_disk() == needed_by(table)


@pytest.mark.parametrize("kind", ["expire", "clean"])
def test_gc_enabled_forbids_upkeep(table, kind):
    table.set_properties({"gc.enabled": "false"}).ok()
    order(table, kind).error(409, says="gc.enabled")


def test_a_bad_retention_setting_fails_the_job(table):
    table.set_properties({"history.expire.max-snapshot-age-ms": "5 days"}).ok()
    assert "max-snapshot-age-ms" in run_job(table, "expire", "failed")["error"]


@pytest.mark.parametrize("harm", ["gone", "cut"])
@pytest.mark.parametrize("victim", ["old list", "old manifest", "kept list", "kept manifest"])
def test_when_anything_cannot_be_read_nothing_changes(table, lake, victim, harm):
    old, overwrite = lake.append(2), lake.prepare([lake.new_file(), lake.new_file()], replace=True)
    snapshots = {"old": old, "kept": overwrite["updates"][0]["snapshot"]}
    snapshots["kept"]["summary"]["added-data-files"] = "2"  # which tells a cut from a wrong total
    table.commit(overwrite).ok()
    age, what = victim.split()
    location = snapshots[age]["manifest-list"] if what == "list" else manifests_of(snapshots[age])[-1]
    whole = local_path(location).read_bytes()
    local_path(location).unlink()
    if harm == "cut":
        local_path(location).write_bytes(whole[: whole.rindex(whole[-16:], 0, -16) + 16])

    before, metadata = lake.on_disk(), table.metadata()
    job = run_job(table, "expire", "failed")
    assert location in job["error"]
    assert job["progress"]["files"] == job["progress"]["snapshots"] == 0
    assert (lake.on_disk(), table.metadata()) == (before, metadata)


def test_borrowed_files_and_manifests_are_left_to_their_owner(table, lake):
    owner = Lake(made(table.namespace.table("owner")))
    theirs = owner.append()
    lake.commit(rows_of(theirs))
    head = lake.prepare([lake.new_file()], replace=True)["updates"][0]["snapshot"]
    for snapshot in (theirs, head):
        table.commit(build.append(table.metadata(), manifest_list=snapshot["manifest-list"])).ok()

    assert run_job(table, "expire")["progress"]["skipped"] == 2
    assert owner.on_disk() == needed_by(owner.table)


@pytest.mark.parametrize(
    "respell",
    [
        lambda path: path.replace("file://", "file:"),
        lambda path: path.replace("file://", ""),
        lambda path: path.replace("/data/", "//data/"),
        lambda path: path.replace("/data/", "/data/./"),
        lambda path: path.replace("/data/", "/link/"),
        lambda path: path.replace(" ", "%20"),
        lambda path: path.replace("file://", "file:///another/mount"),
    ],
)
def test_a_file_that_is_still_needed_under_another_spelling_stays(table, lake, respell):
    file = lake.new_file("data/a b.parquet")
    (table.directory() / "link").symlink_to("data")
    lake.commit([file])
    lake.commit([respell(file)], replace=True)
    assert run_job(table, "expire")["progress"]["snapshots"] == 1
    assert local_path(file).exists()


def test_a_namesake_in_another_folder_does_not_save_a_file(table, lake):
    lake.commit([lake.new_file("data/day=1/part-0.parquet")])
    lake.commit([lake.new_file("data/day=2/part-0.parquet")], replace=True)
    run_job(table, "expire")
    assert lake.on_disk() == needed_by(table)


@pytest.mark.parametrize("cherry_picks", [False, True])
def test_a_commit_cannot_build_on_a_snapshot_that_has_expired(table, lake, cherry_picks):
    old = lake.append()
    late = lake.prepare([lake.new_file()], branch="late")
    head = lake.overwrite()
    run_job(table, "expire")

    snapshot = late["updates"][0]["snapshot"]
    snapshot["sequence-number"] = head["sequence-number"] + 1
    if cherry_picks:
        snapshot["parent-snapshot-id"] = head["snapshot-id"]
        snapshot["summary"]["source-snapshot-id"] = str(old["snapshot-id"])
    table.commit(late).error(409, "CommitFailedException", says=f"{old['snapshot-id']}: it has expired")


def test_an_edited_metadata_file_gets_no_new_location_from_an_expiry(shared_cluster, table, lake):
    victim = made(table.namespace.table("victim"))
    theirs = victim.directory()
    victim.drop().ok(204)
    lake.append()
    lake.overwrite()
    edited = table.metadata()
    edited["properties"]["write.metadata.path"] = f"file://{theirs}"
    local_path(table.metadata_location()).write_text(json.dumps(edited))
    shared_cluster.database.rows(
        "UPDATE growler.relations SET version = version + 1"
    )  # so that it is read again

    assert "outside its locations" in run_job(table, "expire", "failed")["error"]
    undrop(table.client, dropped_as(victim)[0]).ok(204)
