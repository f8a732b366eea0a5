"""How a masked copy follows its table, what that costs, and when it goes."""

import pytest

from harness import build
from harness.access import BOOTSTRAP, Principal
from harness.catalog import Namespace, made
from harness.deletes import delete_positions, delete_values
from harness.lake import head_snapshot, live_paths, manifests_of, needed_by
from harness.loading import Sources, load, publish
from harness.paths import files_under, local_path
from harness.rules import await_copies, copies_of, equals, remove_mask, set_filter, set_mask
from harness.upkeep import KEEP_ONLY_HEADS, await_job, compacted, run_job, set_policy, show_job
from harness.waiting import wait_until


@pytest.fixture
def table(table):
    set_mask(table, "name", "mask-alphanum").ok()
    return table


def latest_job(table) -> dict:
    (copy,) = await_copies(table)
    return await_job(table.client, copy["job-id"])


def on_disk(copy: dict) -> set:
    return files_under(local_path(copy["location"]))


@pytest.mark.parametrize("version", [1, 2, 3])
def test_it_has_the_tables_identity_refs_and_snapshots_since_it_began(namespace, add, ana, seen, version):
    table = made(namespace.table("v"), properties={"format-version": str(version), "secret": "MARK"})
    ids = [add(table, id=[id], name=["a"])["progress"]["snapshot-id"] for id in (1, 2, 3)]
    table.update(build.set_ref(ids[0], "first", "tag")).ok()
    set_mask(table, "name", "mask-alphanum").ok()
    await_copies(table)
    ids += [
        add(table, branch, id=[id], name=["a"])["progress"]["snapshot-id"]
        for id, branch in ((4, "main"), (5, "b"), (6, "main"))
    ]

    copy, own = table.via(ana.client).metadata(), table.metadata()
    for member in ("table-uuid", "schemas", "refs", "current-snapshot-id"):
        assert copy[member] == own[member]
    assert [each["snapshot-id"] for each in copy["snapshots"]] == [ids[0], *ids[2:]]
    assert copy["snapshot-log"] == own["snapshot-log"][2:]
    assert copy["properties"] == {"growler.masked-copy": "true"}
    assert not copy["location"].startswith(own["location"])
    for id, rows in zip(
        [ids[0], *ids[2:]], ([1], [1, 2, 3], [1, 2, 3, 4], [1, 2, 3, 4, 5], [1, 2, 3, 4, 6]), strict=True
    ):
        assert seen(table, ana, snapshot_id=id) == [(row, "x") for row in rows]


def test_a_commit_costs_only_the_files_that_it_changed(table, add, ana, seen):
    hers = table.via(ana.client)

    def step(operation: str, files: int, ids: list[int]):
        assert seen(table, ana) == [(id, "x") for id in ids]
        assert head_snapshot(hers)["summary"]["operation"] == operation
        assert latest_job(table)["progress"]["files"] == files

    add(table, id=[1, 2], name=["a", "b"])
    (first,) = live_paths(table)
    step("append", 1, [1, 2])
    add(table, id=[3, 4], name=["a", "b"])
    step("append", 1, [1, 2, 3, 4])
    delete_positions(table, (first, 0))
    step("overwrite", 1, [2, 3, 4])
    delete_values(table, 1, 4)
    step("overwrite", 2, [2, 3])
    table.set_properties({"a": "1"}).ok()
    step("overwrite", 0, [2, 3])
    compacted(table)
    assert (seen(table, ana), len(live_paths(hers))) == ([(2, "x"), (3, "x")], 1)


def test_a_file_without_a_row_that_passes_is_read_once(table, add, ana, seen):
    set_filter(table, equals("id", 2), ana.name).ok()
    add(table, id=[1, 3], name=["a", "b"])
    empty = set(live_paths(table))
    add(table, id=[2, 2], name=["a", "b"])
    await_copies(table)

    delete_positions(table, (*(set(live_paths(table)) - empty), 0))

    assert (seen(table, ana), latest_job(table)["progress"]["files"]) == ([(2, "x")], 1)


def test_many_appends_leave_few_manifests_and_metadata_files(table, add, ana, seen):
    for id in range(55):
        add(table, id=[id])
    assert len(seen(table, ana)) == 55
    latest_job(table)
    assert len(manifests_of(head_snapshot(hers := table.via(ana.client)))) < 10
    assert on_disk(*copies_of(table)) == needed_by(hers)


def test_a_deleted_rows_files_go_when_the_tables_do(table, add, ana, sources):
    table.set_properties(KEEP_ONLY_HEADS).ok()
    add(table, id=[1])
    (old,) = map(local_path, live_paths(hers := table.via(ana.client)))
    load(table, sources.write({"id": [2]}), replace=True)
    latest_job(table)
    assert old.exists()

    run_job(table, "expire")

    latest_job(table)
    assert not old.exists()
    assert on_disk(*copies_of(table)) == needed_by(hers)


@pytest.mark.parametrize("cause", ["rule", "drop", "unregister"])
def test_it_goes_with_its_rule_or_table(shared_cluster, table, add, ana, cause):
    add(table, id=[1])
    (copy,), own = await_copies(table), files_under(table.directory())
    assert on_disk(copy)

    {"rule": lambda: remove_mask(table, "name"), "drop": table.drop, "unregister": table.unregister}[cause]()

    rows = "SELECT count(*) FROM growler.relations WHERE id = %s"
    wait_until(lambda: not shared_cluster.database.value(rows, copy["id"]), "the copy to go")
    assert not on_disk(copy)
    assert all(file.exists() for file in own)


def test_a_copy_that_has_lost_its_metadata_is_built_again(table, add, ana, seen):
    add(table, id=[1], name=["a"])
    local_path(table.via(ana.client).metadata_location()).unlink()
    assert seen(table, ana) == [(1, "x")]


def test_a_warm_load_is_one_statement(postgres, cluster):
    admin = Principal.sign_in(cluster.start(bootstrap_credential=BOOTSTRAP).client())
    table = made(Namespace.fresh(admin.client).table())
    readers = [admin.create_principal(**{privilege: table.namespace}) for privilege in ("read", "write")]
    set_mask(table, "name", "mask-alphanum").ok()

    def statements_for_loads(reader: Principal) -> int:
        before = postgres.statement_count(cluster.database)
        assert all("growler.masked/" in table.via(reader.client).metadata_location() for _ in range(20))
        return postgres.statement_count(cluster.database) - before

    assert [min(statements_for_loads(reader) for _ in range(4)) for reader in readers] == [20, 20]


class Stage:
    """A catalog of its own, whose first daemon masks nothing. The table has a row, a mask and a reader."""

    def __init__(self, cluster, **settings):
        self.cluster, self.sources = cluster, Sources(cluster.directory / "imports")
        settings = {"mask_workers": 0, "mask_wait": "200ms"} | settings
        daemon = cluster.start(
            bootstrap_credential=BOOTSTRAP, import_location=self.sources.directory, **settings
        )
        self.admin = Principal.sign_in(daemon.client())
        self.table = made(Namespace.fresh(self.admin.client).table())
        self.ana = self.admin.create_principal(read=self.table)
        self.hers = self.table.via(self.ana.client)
        self.append(1)
        set_mask(self.table, "name", "mask-alphanum").ok()

    def append(self, id: int):
        load(self.table, self.sources.write({"id": [id], "name": ["a"]}))

    def worker(self, **settings):
        return self.cluster.start(job_poll="50ms", job_lease="1s", **settings)

    def catch_up(self):
        worker = self.worker()
        for copy in await_copies(self.table):
            await_job(self.admin.client, copy["job-id"])
        worker.stop()

    def age(self, column: str, interval: str):
        self.cluster.database.rows(
            f"UPDATE growler.masked_copies SET {column} = {column} - %s::interval", interval
        )


def test_a_reader_is_never_silently_behind_unless_the_table_allows_it(cluster, seen):
    stage = Stage(cluster)
    reply = stage.hers.load()
    reply.error(503, says="is being built: 0 of 0 files")
    assert "Retry-After" in reply.headers
    stage.catch_up()
    stage.append(2)
    stage.hers.load().error(503, says="catching up")
    stage.hers.credentials().ok()  # a query that is under way goes on

    set_policy(stage.admin.client, stage.table.namespace, mask_lag_ms=3_600_000).ok(204)
    assert seen(stage.table, stage.ana) == [(1, "x")]
    stage.age("behind_since", "61 minutes")
    stage.hers.load().error(503, says="catching up")
    stage.catch_up()
    assert seen(stage.table, stage.ana) == [(1, "x"), (2, "x")]


def test_a_lag_does_not_delay_a_new_rule(cluster):
    stage = Stage(cluster)
    stage.catch_up()
    set_policy(stage.admin.client, stage.table, mask_lag_ms=3_600_000).ok(204)
    set_mask(stage.table, "id", "sha-256-global").ok()
    stage.hers.load().error(503, says="being built")


def test_a_load_waits_for_the_copy_and_shows_its_progress(cluster, gate, background):
    stage = Stage(cluster)
    worker = stage.worker(duckdb=gate.program, mask_wait="1m")
    gate.wait(worker)
    wait_until(lambda: "0 of 1 files" in stage.hers.load().error(503), "the progress")
    loads = [background.submit(stage.table.via(stage.ana.at(worker.client())).metadata) for _ in range(4)]
    gate.release(worker)
    assert [len(each.result()["snapshots"]) for each in loads] == [1] * 4


def test_copies_are_bounded_in_number(cluster):
    stage = Stage(cluster, max_masked_copies=1)
    (first,) = copies_of(stage.table)
    other = stage.admin.create_principal(read=stage.table)
    set_filter(stage.table, equals("id", 1), other.name).ok()
    stage.table.via(other.client).load().error(503, says="--max-masked-copies")

    stage.age("used_at", "2 hours")
    stage.table.via(other.client).load().error(503, says="being built")
    assert [copy["id"] != first["id"] for copy in copies_of(stage.table)] == [True]


def test_a_copy_that_nobody_uses_goes(cluster):
    stage = Stage(cluster)
    stage.catch_up()
    (copy,) = copies_of(stage.table)
    stage.age("used_at", "29 days")
    stage.hers.load().ok()
    stage.age("used_at", "29 days")
    stage.worker().stop()
    assert len(copies_of(stage.table)) == 1

    stage.age("used_at", "2 days")
    stage.worker()
    wait_until(lambda: not on_disk(copy), "the copy to go")
    assert copies_of(stage.table) == []


def test_a_build_that_is_killed_goes_on_where_it_was(cluster, seen):
    stage = Stage(cluster)
    (copy,) = copies_of(stage.table)
    with cluster.database.connect() as holder, holder.transaction():
        holder.execute("SELECT FROM growler.relations WHERE id = %s FOR NO KEY UPDATE", [copy["id"]])
        worker = stage.worker()
        wait_until(lambda: any(file.name.endswith(".json") for file in on_disk(copy)), "the swap")
        worker.kill()
        holder.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE datname = current_database() AND wait_event_type = 'Lock'"
        )
    (written,) = (file for file in on_disk(copy) if file.suffix == ".parquet")

    stage.catch_up()

    job = show_job(stage.admin.client, copy["job-id"])
    assert (job["attempts"], job["progress"]["files"], seen(stage.table, stage.ana)) == (2, 0, [(1, "x")])
    assert written in on_disk(copy) == needed_by(stage.hers)


def test_a_file_that_cannot_be_read_closes_the_table_until_it_is_gone(cluster, seen):
    stage = Stage(cluster)
    stage.catch_up()
    before = set(live_paths(stage.table))
    stage.append(2)
    local_path(*set(live_paths(stage.table)) - before).write_bytes(b"not Parquet")
    stage.worker()
    assert await_copies(stage.table)[0]["state"] == "failed"
    stage.hers.load().error(403, says="closed")

    load(stage.table, stage.sources.write({"id": [3], "name": ["a"]}), replace=True)

    await_copies(stage.table)
    assert seen(stage.table, stage.ana) == [(3, "x")]
    assert len(stage.hers.metadata()["snapshots"]) == 2


def test_no_table_can_take_the_folder_of_the_copies(shared_cluster, namespace):
    location = f"file://{shared_cluster.warehouse}/elsewhere/growler.masked"
    namespace.table().create(location=location).error(400, says="for masked copies")


@pytest.mark.parametrize("has_moved", [False, True])
def test_a_published_branch_reaches_the_copy_masked(table, ana, add, seen, has_moved):
    add(table, id=[1], name=["a"])
    await_copies(table)
    add(table, "audit", id=[2], name=["b"])
    if has_moved:
        add(table, id=[3], name=["c"])
    assert seen(table, ana) == [(1, "x")] + [(3, "x")] * has_moved

    publish(table).ok()

    assert seen(table, ana) == [(1, "x"), (2, "x")] + [(3, "x")] * has_moved
    table.update(build.update("remove-snapshot-ref", ref_name="audit")).ok()
    table.set_properties(KEEP_ONLY_HEADS).ok()
    run_job(table, "expire")
    assert seen(table, ana) == [(1, "x"), (2, "x")] + [(3, "x")] * has_moved
