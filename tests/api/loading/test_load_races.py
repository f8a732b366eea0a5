"""Loads, stopped at each step while something else happens. Only the proxied daemon runs them."""

import json
import os

import pyarrow as pa
import pytest

from harness import build
from harness.lake import needed_by
from harness.loading import compact, expire_all_but_heads, load, order_load
from harness.paths import files_under, local_path
from harness.proxy import SWAP
from harness.upkeep import await_job, show_job
from harness.waiting import wait_until

# What a load sends to the database at each step.
SURVEYED = b"revise_request"
COPIED = b'"phase":"committing"'


@pytest.fixture(scope="module")
def daemon(shared_cluster, imports):
    return shared_cluster.start(job_workers=0, import_location=imports)


@pytest.fixture
def start_proxied(start_proxied, imports):
    return lambda **settings: start_proxied(import_location=imports, **settings)


@pytest.fixture
def file(sources):
    return sources.write({"id": [1, 2]})


@pytest.fixture
def job(table, sources, file):
    """By a pattern, so that the request does not learn the file's version."""
    return order_load(table, f"{sources}/*").ok(202)["job-id"]


def append_with_pyiceberg(catalog, table, *ids):
    written = catalog.load_table(str(table))
    written.append(pa.table({"id": ids, "name": [None] * len(ids)}, written.schema().as_arrow()))


def rewrite_in_place(location: str):
    """With the same size and time of modification."""
    path, before = local_path(location), local_path(location).stat()
    path.write_bytes(path.read_bytes())
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def is_tidy(table) -> bool:
    return files_under(table.directory()) == needed_by(table)


@pytest.mark.parametrize("step", [COPIED, SWAP])
def test_a_load_follows_a_writer_that_overtakes_it(client, table, file, stop_at, pyiceberg, ids, step):
    append_with_pyiceberg(pyiceberg, table, 8)
    job = order_load(table, file).ok(202)["job-id"]
    _, trap = stop_at(step)
    pyiceberg.load_table(str(table)).delete("id = 8")
    append_with_pyiceberg(pyiceberg, table, 9)
    trap.release()
    assert await_job(client, job)["attempts"] == 1
    assert ids(table) == [1, 2, 9]
    wait_until(lambda: is_tidy(table), "the superseded manifests to go")


@pytest.mark.parametrize("step", [None, COPIED, SWAP])
def test_a_replacement_fails_on_rows_that_came_after_its_request(
    client, table, file, stop_at, start_worker, pyiceberg, ids, step
):
    append_with_pyiceberg(pyiceberg, table, 8)
    job = order_load(table, file, replace=True).ok(202)["job-id"]
    release = stop_at(step)[1].release if step else start_worker
    append_with_pyiceberg(pyiceberg, table, 9)
    theirs = table.metadata()["current-snapshot-id"]
    pyiceberg.load_table(str(table)).delete("id = 8")
    release()
    assert f"Snapshot {theirs} wrote rows to the branch main" in await_job(client, job, "failed")["error"]
    assert ids(table) == [9]
    assert is_tidy(table)


def test_a_replacement_that_is_begun_again_still_fails_on_them(
    client, table, file, stop_at, start_worker, lake
):
    """Nor does this writer's summary count what it added."""
    job = order_load(table, file, replace=True).ok(202)["job-id"]
    worker, _ = stop_at(COPIED, job_lease="1s")
    worker.kill()
    theirs = lake.append()["snapshot-id"]
    start_worker()
    assert f"Snapshot {theirs} wrote rows" in await_job(client, job, "failed")["error"]


@pytest.mark.parametrize("step", [COPIED, SWAP])
def test_a_replacement_follows_changes_that_add_no_rows_to_its_branch(
    client, table, file, stop_at, pyiceberg, lake, ids, step
):
    append_with_pyiceberg(pyiceberg, table, 8)
    append_with_pyiceberg(pyiceberg, table, 9)
    job = order_load(table, file, replace=True).ok(202)["job-id"]
    _, trap = stop_at(step)
    pyiceberg.load_table(str(table)).delete("id = 8")
    compact(pyiceberg, table)
    lake.append(branch="audit")
    trap.release()
    assert await_job(client, job)["attempts"] == 1
    assert ids(table) == [1, 2]
    wait_until(lambda: is_tidy(table), "the superseded manifests to go")


def test_a_replacement_that_an_earlier_release_queued_runs(
    shared_cluster, client, table, file, start_worker, pyiceberg, ids
):
    append_with_pyiceberg(pyiceberg, table, 8)
    job = order_load(table, file, replace=True).ok(202)["job-id"]
    older = "(request::jsonb - 'again' - 'replaced-snapshot-id')::text"
    shared_cluster.database.rows(f"UPDATE jobs SET request = {older} WHERE id = %s RETURNING id", job)
    start_worker()
    await_job(client, job)
    assert ids(table) == [1, 2]


def test_a_replacement_that_begins_a_branch_drops_nothing(client, table, file, start_worker, lake):
    job = order_load(table, file, replace=True, branch="audit").ok(202)["job-id"]
    theirs = lake.append()["snapshot-id"]
    start_worker()
    await_job(client, job)
    assert table.metadata()["current-snapshot-id"] == theirs


@pytest.mark.parametrize("cause", ["rollback", "expiry"])
def test_a_replacement_fails_where_it_cannot_see_what_came(
    client, table, file, start_worker, pyiceberg, cause
):
    append_with_pyiceberg(pyiceberg, table, 8)
    first = table.metadata()["current-snapshot-id"]
    pyiceberg.load_table(str(table)).delete("id = 8")
    job = order_load(table, file, replace=True).ok(202)["job-id"]
    if cause == "rollback":
        table.update(build.set_ref(first)).ok()
    else:
        append_with_pyiceberg(pyiceberg, table, 9)
        compact(pyiceberg, table)
        expire_all_but_heads(table)
    start_worker()
    head = table.metadata()["current-snapshot-id"]
    assert f"main moved to snapshot {head}" in await_job(client, job, "failed")["error"]


def test_loads_of_one_file_that_race_add_it_once(client, table, file, start_worker, ids):
    jobs = [order_load(table, file).ok(202)["job-id"] for _ in range(4)]
    start_worker(), start_worker()
    files = sorted(await_job(client, job)["progress"]["files"] for job in jobs)
    assert (files, ids(table)) == ([0, 0, 0, 1], [1, 2])


@pytest.mark.parametrize("step", [COPIED, SWAP])
@pytest.mark.parametrize("is_brought_back", [False, True])
def test_a_load_chooses_again_when_its_branch_is_moved(
    client, table, file, sources, stop_at, start_worker, pyiceberg, ids, step, is_brought_back
):
    append_with_pyiceberg(pyiceberg, table, 8)
    without = table.metadata()["current-snapshot-id"]
    worker = start_worker()
    holding = load(table, file)["progress"]["snapshot-id"]
    worker.stop()
    before, after = (without, holding) if is_brought_back else (holding, without)
    table.update(build.set_ref(before)).ok()

    job = order_load(table, file, sources.write({"id": [3]})).ok(202)["job-id"]
    _, trap = stop_at(step)
    table.update(build.set_ref(after)).ok()
    trap.release()
    await_job(client, job)
    assert ids(table) == [1, 2, 3, 8]


def test_loads_and_other_writers_all_land(table, sources, start_worker, pyiceberg, ids, background):
    start_worker(), start_worker()
    table.set_properties({"commit.retry.num-retries": "100"}).ok()
    loads = [background.submit(load, table, sources.write({"id": [n]})) for n in range(10)]
    for number in range(10, 20):
        append_with_pyiceberg(pyiceberg, table, number)
    assert {each.result()["attempts"] for each in loads} == {1}
    assert ids(table) == list(range(20))


@pytest.mark.parametrize("step", [SURVEYED, COPIED, SWAP])
def test_a_killed_load_is_resumed_and_lands_once(client, table, job, stop_at, start_worker, ids, step):
    worker, _ = stop_at(step, job_lease="1s")
    worker.kill()
    start_worker()
    assert await_job(client, job)["attempts"] == 2
    assert ids(table) == [1, 2]


def test_a_daemon_that_dies_after_its_swap_has_ended_the_job(client, table, job, stop_at, ids):
    worker, swap = stop_at(SWAP, job_lease="1s")
    swap.deliver()
    worker.kill()
    assert show_job(client, job)["state"] == "done"
    assert ids(table) == [1, 2]
    assert is_tidy(table)


@pytest.mark.parametrize("arrives", [False, True])
def test_a_swap_whose_reply_is_lost_lands_once(client, table, job, stop_at, ids, arrives):
    _, swap = stop_at(SWAP)
    if arrives:
        swap.deliver()
    swap.cut()
    await_job(client, job)
    assert ids(table) == [1, 2]
    assert is_tidy(table)


def test_a_daemon_that_was_overtaken_adds_nothing(client, table, job, stop_at, start_worker, ids):
    worker, swap = stop_at(SWAP, job_lease="1s")
    start_worker()
    await_job(client, job)
    swap.release()
    worker.stop()
    assert ids(table) == [1, 2]
    assert is_tidy(table)


@pytest.mark.parametrize("change", [rewrite_in_place, lambda file: local_path(file).unlink()])
def test_a_source_that_changes_fails_the_load(client, table, file, job, stop_at, change):
    _, trap = stop_at(SURVEYED)
    change(file)
    trap.release()
    assert f"{file}: it was changed or removed meanwhile" in await_job(client, job, "failed")["error"]
    assert table.metadata()["snapshots"] == []
    assert is_tidy(table)


def test_a_source_that_changes_between_attempts_fails_it_too(client, file, job, stop_at, start_worker):
    worker, _ = stop_at(COPIED, job_lease="1s")
    worker.kill()
    rewrite_in_place(file)
    start_worker()
    assert "changed" in await_job(client, job, "failed")["error"]


def test_a_queued_load_does_not_follow_a_link_that_was_made_since(client, table, sources, start_worker):
    files = [local_path(sources.write({"id": [n]}, f"{n}/a.parquet")) for n in (1, 2)]
    job = order_load(table, f"{sources}/1/*").ok(202)["job-id"]
    files[0].unlink()
    files[0].symlink_to(files[1])
    start_worker()
    assert "changed" in await_job(client, job, "failed")["error"]


def test_a_load_starts_again_when_the_columns_change(client, table, job, stop_at, rows):
    _, trap = stop_at(COPIED)
    schema = build.struct(build.field(3, "id", "long"))
    table.update(
        build.update("add-schema", schema=schema), build.update("set-current-schema", schema_id=-1)
    ).ok()
    trap.release()
    assert await_job(client, job)["attempts"] == 2
    assert rows(table) == [{"id": 1}, {"id": 2}]
    assert is_tidy(table)


def test_a_load_starts_again_when_other_columns_come_under_the_same_ids(client, table, job, stop_at, rows):
    _, trap = stop_at(COPIED)
    metadata = table.metadata()
    metadata["schemas"][0]["fields"] = [build.field(1, "name"), build.field(2, "id", "long")]
    (other := table.directory() / "metadata" / "other.metadata.json").write_text(json.dumps(metadata))
    table.register(f"file://{other}", overwrite=True).ok()
    trap.release()
    assert await_job(client, job)["attempts"] == 2
    assert rows(table) == [{"id": 1, "name": None}, {"id": 2, "name": None}]


def test_a_load_follows_its_table_through_a_rename(client, namespace, table, job, stop_at, ids):
    _, trap = stop_at(COPIED)
    table.rename(renamed := namespace.table("renamed")).ok(204)
    table.create().ok()
    trap.release()
    await_job(client, job)
    assert (ids(renamed), ids(table)) == ([1, 2], [])


def test_a_drop_cancels_a_load_and_its_files_go(client, table, job, stop_at):
    directory = table.directory()
    files = files_under(directory)
    _, trap = stop_at(COPIED)
    table.drop().ok(204)
    trap.release()
    await_job(client, job, "cancelled")
    assert files_under(directory) == files
