"""A load skips the files that its branch already holds, and only those."""

import json
import os
import random

import pyarrow as pa
import pytest

from harness import build
from harness.catalog import made
from harness.daemon import run_command
from harness.loading import compact, expire_all_but_heads, load
from harness.paths import files_under, local_path
from harness.upkeep import KEEP_ONLY_HEADS, dropped_as, run_job, undrop


def expire(table):
    """With Growler's own job."""
    table.set_properties(KEEP_ONLY_HEADS).ok()
    run_job(table, "expire")


after_any_expiry = pytest.mark.parametrize(
    "then", [lambda _: None, expire_all_but_heads, expire], ids=["none", "by an engine", "by a job"]
)
with_and_without_expiry = pytest.mark.parametrize(
    "then", [lambda _: None, expire_all_but_heads], ids=["history kept", "history expired"]
)


@pytest.fixture
def a(table, sources):
    load(table, file := sources.write({"id": [1, 2]}, "a.parquet"))
    return file


@pytest.fixture
def b(table, sources, a):
    load(table, file := sources.write({"id": [3]}, "b.parquet"))
    return file


@pytest.fixture
def engine(pyiceberg, table):
    """The table as it is now, for PyIceberg to write to."""
    return lambda: pyiceberg.load_table(str(table))


def loads(table, *files, **options) -> int:
    """How many of the files a load takes."""
    return load(table, *files, **options)["progress"]["files"]


def head_of(table, branch="main") -> int:
    return build.head_of(table.metadata(), branch)


def test_a_load_that_skips_everything_commits_nothing(table, sources, a, ids):
    before = table.metadata_location(), files_under(table.directory())
    progress = load(table, sources)["progress"]
    assert ids(table) == [1, 2]
    assert progress == dict.fromkeys(["files", "bytes", "total-files", "total-bytes", "rows"], 0) | {
        "skipped": 1
    }
    assert (table.metadata_location(), files_under(table.directory())) == before


def test_only_new_files_are_loaded_unless_again_is_given(table, sources, a, ids):
    sources.write({"id": [3]})
    sources.write({"id": pa.array([], pa.int64())})
    assert load(table, sources)["progress"].items() >= {"files": 2, "skipped": 1, "rows": 1}.items()
    assert loads(table, sources) == 0
    assert loads(table, a, again=True) == 1
    assert ids(table) == [1, 1, 2, 2, 3]


def test_a_file_is_known_by_where_it_lies_and_not_by_its_spelling(namespace, table, sources, a):
    sources.path("link").symlink_to(local_path(a))
    assert loads(table, f"{sources}/link") == loads(table, a.replace("file://", "file:")) == 0
    sources.path("twin").write_bytes(local_path(a).read_bytes())
    assert loads(table, f"{sources}/twin") == 1
    assert loads(made(namespace.table("other")), a) == 1


def test_new_content_is_a_new_version_and_a_new_mode_is_not(table, sources, a, ids):
    local_path(a).chmod(0o640)
    assert loads(table, a) == 0
    before = local_path(a).stat()
    sources.write({"id": [4, 5]}, "a.parquet")
    os.utime(local_path(a), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (loads(table, a), loads(table, a)) == (1, 0)
    assert ids(table) == [1, 2, 4, 5]


def test_a_skipped_file_need_not_fit_the_columns(table, sources):
    load(table, sources.write({"id": [1], "note": ["n"]}), add_columns=True)
    table.update(build.update("set-current-schema", schema_id=0)).ok()
    sources.write({"id": [2]})
    assert loads(table, sources, add_columns=True) == 1
    assert table.metadata()["current-schema-id"] == 0


@with_and_without_expiry
def test_a_rollback_takes_a_file_out(table, sources, b, ids, then):
    first, second = (snapshot["snapshot-id"] for snapshot in table.metadata()["snapshots"])
    table.update(build.set_ref(first)).ok()
    table.update(build.set_ref(second)).ok()
    assert loads(table, sources) == 0
    table.update(build.set_ref(first)).ok()
    then(table)
    assert (loads(table, sources), ids(table)) == (1, [1, 2, 3])


@with_and_without_expiry
def test_a_replacement_takes_out_all_but_its_own(table, sources, b, pyiceberg, ids, then):
    assert loads(table, b, replace=True) == 1
    compact(pyiceberg, table)
    then(table)
    assert (loads(table, sources), ids(table)) == (1, [1, 2, 3])


@with_and_without_expiry
def test_an_engines_overwrite_takes_out_what_was_compacted(table, sources, b, pyiceberg, engine, ids, then):
    compact(pyiceberg, table)
    engine().overwrite(pa.table({"id": [9], "name": [None]}, engine().schema().as_arrow()))
    then(table)
    assert (loads(table, sources), loads(table, sources), ids(table)) == (2, 0, [1, 2, 3, 9])


@with_and_without_expiry
@pytest.mark.parametrize(("deleted", "expected"), [("id < 3", [1, 2, 3]), ("id = 1", [2, 3])])
def test_a_delete_takes_a_file_out_with_its_last_row(table, sources, b, engine, ids, then, deleted, expected):
    engine().delete(deleted)
    engine().append(engine().schema().as_arrow().empty_table())
    then(table)
    load(table, sources)
    assert ids(table) == expected


def test_a_compaction_does_not_bring_back_a_deleted_file(table, sources, b, pyiceberg, engine, ids):
    engine().delete("id < 3")
    compact(pyiceberg, table)
    assert (loads(table, sources), ids(table)) == (1, [1, 2, 3])


def outcome(table, *files, **options) -> tuple[int, int, int]:
    """How many files a load takes, how many it skips, and how many of those skips are uncertain."""
    progress = load(table, *files, **options)["progress"]
    return progress["files"], progress["skipped"], progress.get("uncertain", 0)


def test_an_expiry_remembers_which_files_were_deleted(table, sources, a, engine, pyiceberg, ids):
    load(table, sources.write({"id": [3, 4]}))
    engine().delete("id < 3")
    engine().delete("id = 4")
    for _ in range(2):
        compact(pyiceberg, table)
        expire(table)
    assert (outcome(table, sources), ids(table)) == ((1, 1, 1), [1, 2, 3])
    assert outcome(table, a) == (0, 1, 0)


def test_a_remembered_delete_counts_only_on_its_own_branch(table, sources, b, engine, pyiceberg):
    table.update(build.set_ref(head_of(table), "other")).ok()
    engine().delete("id < 3")
    compact(pyiceberg, table), compact(pyiceberg, table, "other")
    engine().delete("id = 1", branch="other")
    expire(table)
    assert (loads(table, sources, branch="other"), loads(table, sources)) == (0, 1)


def test_a_skip_that_cannot_be_proved_says_so(daemon, table, sources, a, engine):
    load(table, sources.write({"id": [3, 4]}))
    engine().delete("id < 3")
    engine().delete("id = 4")
    expire_all_but_heads(table)

    progress = load(table, a)["progress"]
    assert (progress["skipped"], progress["uncertain"]) == (1, 1)
    assert "--again" in progress["warning"]
    assert "Uncertain skips: 1" in run_command(f"table load {table} {a}", GROWLER_URL=daemon.url)


def delete_with_wrong_counts(table, opened, condition: str, counts: dict):
    transaction = opened.transaction()
    transaction.delete(condition)
    snapshot = json.loads(transaction.table_metadata.snapshots[-1].model_dump_json())
    snapshot["summary"] |= counts
    table.update(build.update("add-snapshot", snapshot=snapshot), build.set_ref(snapshot["snapshot-id"])).ok()


@after_any_expiry
def test_a_rewrite_that_counts_no_added_file_does_not_double_rows(table, sources, b, engine, ids, then):
    delete_with_wrong_counts(table, engine(), "id = 1", {"added-data-files": "0", "added-records": "0"})
    engine().delete("id = 3")
    then(table)
    load(table, sources)
    assert ids(table).count(2) == 1


@after_any_expiry
def test_a_wrong_total_does_not_double_rows(table, sources, b, engine, pyiceberg, ids, then):
    compact(pyiceberg, table)
    engine().append(pa.table({"id": [9], "name": [None]}, engine().schema().as_arrow()))
    delete_with_wrong_counts(table, engine(), "id = 9", {"total-data-files": "0"})
    compact(pyiceberg, table)
    then(table)
    assert (loads(table, sources), ids(table)) == (0, [1, 2, 3])


@after_any_expiry
@pytest.mark.parametrize("keys", [[1, 2], [3], [1, 3], [1, 2, 3]], ids=str)
def test_an_upsert_does_not_bring_back_stale_rows(table, sources, b, engine, ids, then, keys):
    changed = pa.table({"id": keys, "name": ["new"] * len(keys)}, engine().schema().as_arrow())
    engine().upsert(changed, join_cols=["id"])
    then(table)
    assert (loads(table, sources), ids(table)) == (0, [1, 2, 3])


@after_any_expiry
def test_a_delete_and_a_later_append_are_no_upsert(table, sources, b, engine, ids, then):
    engine().delete("id in (1, 2)")
    engine().append(pa.table({"id": [9], "name": [None]}, engine().schema().as_arrow()))
    then(table)
    assert (outcome(table, sources), ids(table)) == ((1, 1, 0), [1, 2, 3, 9])


def test_a_register_that_overwrites_keeps_the_ancestry(table, sources, a, pyiceberg, ids):
    first = table.metadata_location()
    load(table, sources.write({"id": [3]}))
    compact(pyiceberg, table), compact(pyiceberg, table)
    metadata = table.metadata()
    only_head = table.metadata_location().replace(".metadata.json", "-head.metadata.json")
    local_path(only_head).write_text(
        json.dumps(metadata | {key: metadata[key][-1:] for key in ("snapshots", "snapshot-log")})
    )

    for file in (only_head, first, only_head):
        table.register(file, overwrite=True).ok()

    assert (outcome(table, sources), ids(table)) == ((0, 2, 0), [1, 2, 3])


def test_a_register_repairs_a_loaded_table_that_lost_its_file(shared_cluster, table, sources, a, ids):
    first = table.metadata_location()
    load(table, sources.write({"id": [3]}))
    local_path(table.metadata_location()).unlink()

    table.via(shared_cluster.start(import_location=sources.directory).client()).register(
        first, overwrite=True
    ).ok()

    assert (outcome(table, sources), ids(table)) == ((1, 1, 0), [1, 2, 3])


def test_a_file_stays_through_compaction_expiry_rename_and_undrop(
    client, namespace, table, sources, b, pyiceberg, ids
):
    table.set_properties(KEEP_ONLY_HEADS).ok()
    for number in (4, 5, 6):
        compact(pyiceberg, table)
        run_job(table, "expire")
        sources.write({"id": [number]})
        assert loads(table, sources) == 1
    table.rename(renamed := namespace.table("renamed")).ok(204)
    renamed.drop().ok(204)
    undrop(client, dropped_as(renamed)[0]).ok(204)
    assert (loads(renamed, sources), ids(renamed)) == (0, [1, 2, 3, 4, 5, 6])


@with_and_without_expiry
def test_each_branch_has_its_own_files(table, sources, a, pyiceberg, then):
    aside, later = sources.write({"id": [3]}), sources.write({"id": [4]})
    assert loads(table, a, aside, branch="audit") == 1
    load(table, later)
    compact(pyiceberg, table, "audit")
    compact(pyiceberg, table)
    then(table)
    assert (loads(table, a, aside, branch="audit"), loads(table, a, later)) == (0, 0)
    assert (loads(table, later, branch="audit"), loads(table, aside)) == (1, 1)


def test_a_branch_that_is_published_brings_its_files(table, a, sources, pyiceberg):
    load(table, file := sources.write({"id": [3]}), branch="audit")
    table.update(
        build.set_ref(head_of(table, "audit")), build.update("remove-snapshot-ref", ref_name="audit")
    ).ok()
    compact(pyiceberg, table)
    expire_all_but_heads(table)
    assert loads(table, file) == 0


@pytest.mark.parametrize("seed", range(3))
def test_any_history_leaves_each_row_once(table, sources, a, pyiceberg, ids, seed):
    """Loads, compactions, moves of branches and expiries of any snapshots, in a random order."""
    chance, branches = random.Random(seed), ["main", "x", "y"]
    files = {number: sources.write({"id": [number]}) for number in range(10, 15)}
    table.update(*(build.set_ref(head_of(table), branch) for branch in branches)).ok()
    for _ in range(40):
        branch, action = chance.choice(branches), chance.choice("LLLRCCMEE")
        metadata = table.metadata()
        snapshots = [snapshot["snapshot-id"] for snapshot in metadata["snapshots"]]
        heads = {name: ref["snapshot-id"] for name, ref in metadata["refs"].items()}
        if action in "LR":
            number = chance.choice(list(files))
            expected = {number, *(ids(table, snapshot_id=heads[branch]) if action == "L" else ())}
            load(table, files[number], branch=branch, replace=action == "R")
            assert ids(table, snapshot_id=head_of(table, branch)) == sorted(expected)
        elif action == "C":
            compact(pyiceberg, table, branch)
        elif action == "M":
            table.update(build.set_ref(chance.choice(snapshots), branch)).ok()
        else:
            old = [id for id in snapshots if id not in heads.values() and chance.random() < 0.6]
            table.update(build.update("remove-snapshots", snapshot_ids=old)).ok()


def test_what_is_stored_does_not_grow_with_expired_snapshots(shared_cluster, table, pyiceberg, a):
    def stored() -> tuple:
        return shared_cluster.database.rows(
            "SELECT cardinality(snapshot_ids), (SELECT count(*) FROM loaded_files WHERE relation_id = id)"
            " FROM expired_lineages JOIN relations ON id = relation_id WHERE namespace = %s",
            table.namespace.joined,
        )[0]

    for _ in range(3):
        load(table, a, replace=True)
        for _ in range(3):
            compact(pyiceberg, table), compact(pyiceberg, table)
            expire_all_but_heads(table)
        assert stored() == (2, 1)
