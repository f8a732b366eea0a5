"""Publishing a branch. PyIceberg and loads write, and PyIceberg reads."""

import shutil
import uuid

import pyarrow as pa
import pytest

from harness import build
from harness.catalog import made
from harness.daemon import run_command
from harness.lake import Lake, decode, head_snapshot, live_entries
from harness.loading import Sources, expire_all_but_heads, load, publish
from harness.paths import local_path
from harness.rewriting import rewrite
from harness.upkeep import KEEP_ONLY_HEADS, backdate, compacted, run_job


@pytest.fixture
def add(sources):
    """Loads a row, and returns its source."""

    def load_row(table, row_id: int, branch: str = "main", **options) -> str:
        source = sources.write({"id": [row_id], "name": ["a"]})
        load(table, source, branch=branch, **options)
        return source

    return load_row


@pytest.fixture
def diverged(table, add):
    """Row 1 is on both, 2 on the branch alone, and 3 on main alone."""
    for row_id, branch in [(1, "main"), (2, "audit"), (3, "main")]:
        add(table, row_id, branch)
    return table


def refused(table, says: str, branch: str = "audit", **more):
    before = table.metadata_location()
    publish(table, branch, **more).error(409, says=says)
    assert table.metadata_location() == before


def test_main_is_fast_forwarded_through_anything_and_keeps_its_retention(table, add, ids):
    add(table, 1)
    table.update(build.set_ref(build.head_of(table.metadata()), min_snapshots_to_keep=7)).ok()
    add(table, 2, "audit", replace=True)

    refs = publish(table).ok()["metadata"]["refs"]

    assert refs["main"] == refs["audit"] | {"min-snapshots-to-keep": 7}
    assert ids(table) == [2]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_appends_go_on_top_of_a_main_that_has_moved(namespace, add, ids, version):
    table = made(namespace.table(), properties={"format-version": str(version)})
    for row_id, branch in [(1, "main"), (2, "audit"), (3, "main"), (4, "audit"), (5, "audit")]:
        add(table, row_id, branch)
    audited = build.head_of(table.metadata(), "audit")

    metadata = publish(table, snapshot_id=audited).ok()["metadata"]

    head = head_snapshot(table)
    assert ids(table) == [1, 2, 3, 4, 5]
    assert build.head_of(metadata, "audit") == audited
    assert head["summary"].items() >= {"source-snapshot-id": str(audited), "total-records": "5"}.items()
    manifests = decode(head["manifest-list"])
    if version >= 2:
        assert sorted(each["sequence_number"] for each in manifests) == [1, 3, 6, 7, 8]
    if version == 3:
        assert sorted(each["first_row_id"] for each in manifests) == [0, 2, 5, 6, 7]
        assert metadata["next-row-id"] == 8


def test_publishing_again_adds_only_what_is_new(diverged, add, ids):
    first = publish(diverged).ok()["metadata-location"]
    assert publish(diverged).ok()["metadata-location"] == first

    add(diverged, 4, "audit")
    publish(diverged).ok()
    assert ids(diverged) == [1, 2, 3, 4]


def test_a_row_that_main_deleted_after_publishing_stays_deleted(diverged, pyiceberg, ids):
    publish(diverged).ok()
    pyiceberg.load_table(str(diverged)).delete("id <= 2")
    publish(diverged).ok()
    assert ids(diverged) == [3]


def test_a_published_load_is_not_loaded_twice(diverged, add, ids):
    source = add(diverged, 4, "audit")
    publish(diverged).ok()
    load(diverged, source)
    assert ids(diverged) == [1, 2, 3, 4]


def test_two_branches_of_an_empty_table_both_arrive(table, add, ids):
    add(table, 1, "a")
    add(table, 2, "b")
    publish(table, "a").ok()
    publish(table, "b").ok()
    assert ids(table) == [1, 2]


def test_appends_that_merged_manifests_bring_only_their_own_files(table_of, pyiceberg, ids):
    merging = "--property commit.manifest-merge.enabled=true --property commit.manifest.min-count-to-merge=2"
    table = table_of("id long", f"--partition-by id {merging}")
    opened = pyiceberg.load_table(str(table))
    opened.append(pa.table({"id": [1, 2]}))
    opened.manage_snapshots().create_branch(opened.metadata.current_snapshot_id, "audit").commit()
    opened.append(pa.table({"id": [3, 4]}), branch="audit")
    opened.delete("id = 1")
    assert len(decode(head_snapshot(table, "audit")["manifest-list"])) == 1

    publish(table).ok()

    assert ids(table) == [2, 3, 4]
    assert ids(table, row_filter="id = 4") == [4]


def test_the_files_outlive_the_branch(diverged, add, ids):
    backdate(Lake(diverged).on_disk())
    run_job(diverged, "clean")
    publish(diverged).ok()
    add(diverged, 4)
    diverged.update(build.update("remove-snapshot-ref", ref_name="audit")).ok()
    diverged.set_properties(KEEP_ONLY_HEADS).ok()
    run_job(diverged, "expire")
    assert (len(diverged.metadata()["snapshots"]), ids(diverged)) == (1, [1, 2, 3, 4])


def test_a_branch_with_more_than_appends_is_refused_once_main_has_moved(diverged, add):
    add(diverged, 4, "audit", replace=True)
    refused(diverged, "is no append (its operation is overwrite)")


def test_a_delete_that_calls_itself_an_append_is_refused(table):
    lake = Lake(table)
    table.update(build.set_ref(lake.append()["snapshot-id"], "audit")).ok()
    deletes = {"content": 2, "equality_ids": [1]}
    table.commit(lake.prepare([live_entries(table)[0]["data_file"] | deletes], branch="audit")).ok()
    lake.append()
    refused(table, "deletes rows")


@pytest.mark.parametrize("has_gone_on", [False, True])
@pytest.mark.parametrize("how", ["rollback", "replace"])
def test_rows_that_were_taken_off_main_do_not_come_back(table, add, how, has_gone_on):
    add(table, 1)
    first = build.head_of(table.metadata())
    add(table, 2)
    add(table, 3, "audit")
    removal = build.update("remove-snapshot-ref", ref_name="main")
    table.update(build.set_ref(first) if how == "rollback" else removal).ok()
    if has_gone_on:
        add(table, 4)
    refused(table, "a rollback or a replace")


def test_an_expiry_does_not_hide_a_rollback(table, add):
    heads = []
    for row_id, branch in [(1, "main"), (2, "main"), (3, "audit"), (9, "main")]:
        add(table, row_id, branch)
        heads.append(build.head_of(table.metadata(), branch))
    table.update(build.set_ref(heads[0])).ok()
    table.update(build.update("remove-snapshots", snapshot_ids=heads[-1:])).ok()
    refused(table, "whether a rollback")


@pytest.mark.parametrize("has_moved", [False, True])
def test_an_expiry_of_what_came_before_the_branch_is_no_obstacle(table, add, ids, has_moved):
    add(table, 0)
    add(table, 1)
    expire_all_but_heads(table)
    add(table, 2, "audit")
    if has_moved:
        add(table, 3)
    publish(table).ok()
    assert ids(table) == [0, 1, 2] + [3] * has_moved


def test_a_file_that_both_sides_loaded_is_not_doubled(diverged, add):
    load(diverged, add(diverged, 4, "audit"))
    refused(diverged, "would double")


@pytest.mark.parametrize(
    ("spelling", "earlier_removals", "is_compacted"),
    [("file://", 0, False), ("file:", 0, False), ("file://", 0, True), ("file://", 33, True)],
)
def test_a_data_file_that_an_engine_gave_both_sides_is_not_doubled(
    table_of, pyiceberg, spelling, earlier_removals, is_compacted
):
    table = table_of("id long")
    opened = pyiceberg.load_table(str(table))
    opened.append(pa.table({"id": [1]}))
    opened.manage_snapshots().create_branch(opened.metadata.current_snapshot_id, "audit").commit()
    file = local_path(Sources(table.directory() / "data").write({"id": [2]}))
    opened.add_files([f"file://{file}"], branch="audit")
    for _ in range(earlier_removals):
        opened.overwrite(pa.table({"id": [1]}))
    opened.add_files([f"{spelling}{file}"])
    if is_compacted:
        assert compacted(table)["files"] == 2
    opened.refresh().append(pa.table({"id": [3]}))

    refused(table, f"{file.name}, whose rows would double")


def test_one_manifest_that_a_writer_gave_both_sides_is_not_doubled(table, add):
    add(table, 1)
    add(table, 2, "audit")
    of_branch, body = head_snapshot(table, "audit"), build.append(table.metadata())
    of_main = body["updates"][0]["snapshot"]

    def adopt(listed):
        if listed["added_snapshot_id"] == of_branch["snapshot-id"]:
            listed["added_snapshot_id"] = of_main["snapshot-id"]

    shutil.copy(local_path(of_branch["manifest-list"]), local_path(of_main["manifest-list"]))
    rewrite(of_main["manifest-list"], adopt)
    table.commit(body).ok()

    refused(table, "whose rows would double")


def add_idle_snapshots(table, branch: str, operation: str, count: int):
    """Each has the manifest list of the branch's head."""
    metadata, parent, updates = table.metadata(), head_snapshot(table, branch), []
    same_files = {"manifest_list": parent["manifest-list"], "summary": {"operation": operation}}
    for _ in range(count):
        parent = build.snapshot(metadata, parent["snapshot-id"], **same_files)
        metadata["last-sequence-number"] += 1
        updates.append(build.update("add-snapshot", snapshot=parent))
    table.update(*updates, build.set_ref(parent["snapshot-id"], branch)).ok()


@pytest.mark.parametrize(
    ("branch", "operation", "most", "says"),
    [("audit", "append", 199, "limit of 200"), ("main", "replace", 2000, "limit of 2000 times")],
)
def test_each_limit_can_be_reached_but_not_passed(diverged, ids, branch, operation, most, says):
    """The branch has one append already."""
    add_idle_snapshots(diverged, branch, operation, most)
    at_the_limit = build.head_of(diverged.metadata(), branch)
    add_idle_snapshots(diverged, branch, operation, 1)
    refused(diverged, says)

    diverged.update(build.set_ref(at_the_limit, branch)).ok()
    publish(diverged).ok()
    assert ids(diverged) == [1, 2, 3]


def test_a_file_that_main_deleted_before_the_branch_began_can_be_added_again(table_of, pyiceberg, ids):
    table = table_of("id long")
    opened = pyiceberg.load_table(str(table))
    file = Sources(table.directory() / "data").write({"id": [1]})
    opened.add_files([file])
    opened.delete("id = 1")
    opened.manage_snapshots().create_branch(opened.metadata.current_snapshot_id, "audit").commit()
    opened.add_files([file], branch="audit")
    opened.append(pa.table({"id": [2]}))
    publish(table).ok()
    assert ids(table) == [1, 2]


def test_a_main_that_has_been_compacted_takes_the_appends(diverged, ids):
    compacted(diverged)
    assert len(live_entries(diverged)) == 1
    publish(diverged).ok()
    assert ids(diverged) == [1, 2, 3]


def test_a_file_that_the_branch_loaded_again_on_purpose_is(table, add, ids):
    load(table, add(table, 1), branch="audit", again=True)
    add(table, 2)
    publish(table).ok()
    assert ids(table) == [1, 1, 2]


def test_a_branch_whose_beginning_has_expired_is_refused(diverged, add):
    add(diverged, 4, "audit")
    expire_all_but_heads(diverged)
    refused(diverged, "expired")


def test_a_branch_that_moved_after_its_audit_is_refused(diverged, add):
    audited = build.head_of(diverged.metadata(), "audit")
    add(diverged, 4, "audit")
    refused(diverged, f"not at {audited}", snapshot_id=audited)


def test_only_another_branch_can_be_published(table):
    table.update(build.set_ref(table.append(), "v1", "tag")).ok()
    publish(table, "v1").error(400, says="tag")
    publish(table, "main").error(400, says="another")
    publish(table, "missing").error(404, says="no branch")


def test_a_writer_who_comes_between_keeps_their_rows(table_of, pyiceberg, proxied, overtake, ids):
    table = table_of("id long")
    opened = pyiceberg.load_table(str(table))
    opened.append(pa.table({"id": [1]}))
    opened.manage_snapshots().create_branch(opened.metadata.current_snapshot_id, "audit").commit()
    opened.append(pa.table({"id": [2]}), branch="audit")

    overtake(publish, table.via(proxied), rival=lambda: opened.append(pa.table({"id": [3]}))).ok()

    assert ids(table) == [1, 2, 3]


def test_a_retry_publishes_nothing_that_came_later(diverged, add, ids):
    keyed = diverged.via(diverged.client.with_headers({"Idempotency-Key": str(uuid.uuid4())}))
    publish(keyed).ok()
    add(diverged, 4, "audit")
    publish(keyed).ok()
    assert ids(diverged) == [1, 2, 3]


def test_the_command_says_what_it_did(daemon, diverged, add):
    def run(status=0):
        return run_command(f"branch publish {diverged} audit", status, GROWLER_URL=daemon.url)

    assert "on top of" in run()
    assert "Nothing to publish" in run()
    add(diverged, 4, "audit", replace=True)
    assert "is no append" in run(1)
