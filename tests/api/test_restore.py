"""Backups and restores, by the commands of docs/operations.md. No daemon serves anything stale after one."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness import build, manual
from harness.access import BOOTSTRAP, MANAGEMENT, Principal, ask_for_token
from harness.catalog import Namespace
from harness.daemon import Daemon, run_command
from harness.environment import product_environment
from harness.paths import files_under
from harness.postgres import postgres_bin_dir
from harness.upkeep import WAREHOUSE, await_job, dropped_as, purge, show_job
from harness.waiting import PATIENCE_S, wait_until

EXISTING, PRIVATE, BACK_UP, RESTORE_INTO_EMPTY, RESTORE_OVER, TIDY = manual.blocks("docs/operations.md", "sh")
# Not the page's way, but the one that many will take.
RESTORE_CLEAN = 'pg_restore --clean --single-transaction --dbname="$db" catalog.dump'


@dataclass
class Operator:
    directory: Path
    url: str | None = None  # None for the private PostgreSQL

    def run(self, *commands):
        variables = product_environment({"GROWLER_DATABASE_URL": self.url})
        variables["PATH"] = f"{postgres_bin_dir()}:{variables['PATH']}"
        for command in commands:
            script = (EXISTING if self.url else PRIVATE) + command
            subprocess.run(
                ["sh", "-c", script], cwd=self.directory, env=variables, check=True, timeout=PATIENCE_S
            )


@pytest.fixture
def operator(cluster):
    return Operator(cluster.directory, cluster.database.url)


@pytest.fixture
def daemon(cluster):
    """With one connection in its pool, so that its prepared statements are sure to be used again."""
    return cluster.start(bootstrap_credential=BOOTSTRAP, database_connections=1)


@pytest.fixture
def admin(daemon):
    return Principal.sign_in(daemon.client())


@pytest.fixture
def client(admin):
    return admin.client


@pytest.fixture(params=[(RESTORE_OVER, TIDY), (RESTORE_CLEAN,)], ids=["as documented", "with --clean"])
def restore(request, operator):
    return lambda: operator.run(*request.param)


def test_a_dump_restores_into_an_empty_database(postgres, cluster, operator, admin, table, view):
    table.append()
    reader = admin.create_principal(read=table)
    operator.run(BACK_UP)
    empty = postgres.create_database()

    Operator(operator.directory, empty.url).run(RESTORE_INTO_EMPTY)

    restored = cluster.start(database_url=empty.url).client()
    assert table.via(reader.at(restored)).load().ok() == table.load().ok()
    view.via(reader.at(restored)).load().error(404)
    assert view.via(admin.at(restored)).load().ok() == view.load().ok()
    table.via(admin.at(restored)).append()


def test_a_lost_data_directory_is_rebuilt(tmp_path):
    operator, data_dir = Operator(tmp_path), tmp_path / "growler-data"
    with Daemon(tmp_path, storage=["s3.access-key-id=id", "s3.secret-access-key=secret"]) as daemon:
        table = Namespace.fresh(daemon.client()).table()
        table.create().ok()
        table.append()
        saved = table.load().ok(), daemon.client().get(WAREHOUSE).ok()
        operator.run(BACK_UP)
    lost = data_dir.rename(tmp_path / "lost")
    shutil.copytree(lost / "warehouse", data_dir / "warehouse")
    shutil.copy(lost / "secret-key", data_dir)

    with Daemon(tmp_path) as daemon:
        table = table.via(daemon.client())
        assert not table.exists()
        operator.run(RESTORE_OVER, TIDY)

        assert (table.load().ok(), daemon.client().get(WAREHOUSE).ok()) == saved
        table.append()


def test_a_damaged_dump_changes_nothing(operator, table):
    operator.run(BACK_UP)
    snapshot_id = table.append()
    dump = operator.directory / "catalog.dump"
    dump.write_bytes(dump.read_bytes()[:-200])

    with pytest.raises(subprocess.CalledProcessError):
        operator.run(RESTORE_OVER)

    assert build.head_of(table.metadata()) == snapshot_id


def test_pointers_and_names_go_back(operator, restore, namespace, table, view):
    saved = table.load().ok()
    operator.run(BACK_UP)
    table.append()
    newest = table.metadata_location()
    table.rename(namespace.table("renamed")).ok(204)
    namespace.table("later").create().ok()
    view.drop().ok(204)
    namespace.update({"later": "yes"}).ok()

    restore()

    assert table.load().ok() == saved
    assert (namespace.names("tables"), namespace.names("views")) == ([table.name], [view.name])
    namespace.table("later").load().error(404)
    assert "later" not in namespace.load().ok()["properties"]
    assert len(table.register(newest, overwrite=True).ok()["metadata"]["snapshots"]) == 1


def test_a_version_that_comes_again_has_its_own_etag_and_content(cluster, operator, restore, admin, table):
    operator.run(BACK_UP)
    table.set_properties({"undone": "yes"}).ok()
    etag = table.load().headers["ETag"]

    restore()
    table.via(admin.at(cluster.start().client())).set_properties({"kept": "yes"}).ok()

    loaded = table.load(headers={"If-None-Match": etag}).ok()
    committed = table.set_properties({"next": "yes"}).ok()
    assert loaded["metadata"]["properties"].keys() & {"undone", "kept"} == {"kept"}
    assert committed["metadata"]["properties"].keys() & {"undone", "kept"} == {"kept"}


def test_jobs_wait_until_someone_resumes_them(daemon, operator, restore, client, table):
    directory = table.directory()
    table.drop(purgeRequested="true").ok(204)
    operator.run(BACK_UP)
    restore()
    job = purge(client, dropped_as(table)[0]).ok(202)["job-id"]
    wait_until(lambda: "jobs are held" in daemon.stderr, "the daemon to look for jobs")
    assert "growler jobs resume" in show_job(client, job)["error"]
    assert files_under(directory)

    run_command("jobs resume", GROWLER_URL=daemon.url, GROWLER_CREDENTIAL=BOOTSTRAP)
    await_job(client, job)
    assert not files_under(directory)


def test_warehouses_go_back(operator, restore, client, namespace):
    operator.run(BACK_UP)
    client.request("PATCH", WAREHOUSE, {"table-defaults": {"later": "yes"}}).ok()
    assert "later" in namespace.table().create().ok()["metadata"]["properties"]
    later = {"name": "later", "location": f"file://{operator.directory}/later"}
    client.post(f"{MANAGEMENT}/warehouses", later).ok(201)
    client.get("/v1/later/namespaces").ok()

    restore()

    assert "later" not in namespace.table().create().ok()["metadata"]["properties"]
    client.get("/v1/later/namespaces").error(404)


@pytest.mark.parametrize("on", ["namespace", "table"])
def test_grants_go_back(request, operator, restore, admin, table, on):
    on = request.getfixturevalue(on)
    earlier, later = admin.create_principal(read=on), admin.create_principal()
    operator.run(BACK_UP)
    admin.revoke("read", on, earlier.name).ok(204)
    admin.grant("read", on, later.name).ok(204)
    assert [table.via(each.client).load().status for each in (earlier, later)] == [404, 200]

    restore()

    assert [table.via(each.client).load().status for each in (earlier, later)] == [200, 404]


def test_a_later_principal_is_signed_out(operator, restore, daemon, admin):
    operator.run(BACK_UP)
    later = admin.create_principal()
    later.client.get("/v1/namespaces").ok()

    restore()

    later.client.get("/v1/namespaces").error(401)
    ask_for_token(daemon.client(), client_id=later.name, client_secret=later.secret).ok(401)


def test_a_rotated_secret_goes_back(operator, restore, daemon, admin):
    earlier = admin.create_principal()
    operator.run(BACK_UP)
    secret = admin.client.post(f"{earlier.path}/rotate").ok()["client-secret"]
    rotated = Principal.sign_in(daemon.client(), earlier.name, secret)
    assert [each.client.get("/v1/namespaces").status for each in (earlier, rotated)] == [401, 200]

    restore()

    assert [each.client.get("/v1/namespaces").status for each in (earlier, rotated)] == [200, 401]


def test_the_same_sessions_run_their_prepared_statements_on_the_new_tables(
    cluster, operator, restore, admin, namespace
):
    def use_much():
        table = namespace.table()
        table.commit(build.create_commit(table.stage().ok()["metadata"])).ok()
        table.append()
        table.via(admin.create_principal(name="reader", read=namespace).client).load().ok()
        table.rename(namespace.table("renamed")).ok(204)
        namespace.table("renamed").drop().ok(204)
        namespace.function().create().ok()

    def sessions():
        ours = "SELECT pid FROM pg_stat_activity WHERE datname = %s AND application_name = 'growler'"
        return set(cluster.database.column(ours, cluster.database.name))

    operator.run(BACK_UP)
    use_much()
    before = sessions()
    assert before

    restore()

    use_much()
    assert before <= sessions()


def test_requests_during_a_restore_get_one_catalog_or_the_other(operator, table, background):
    saved = table.metadata_location()
    operator.run(BACK_UP)
    table.append()
    seen = [table.metadata_location()]

    restoring = background.submit(operator.run, RESTORE_OVER)
    wait_until(lambda: seen.append(table.metadata_location()) or restoring.done(), "the restore")
    restoring.result()
    seen.append(table.metadata_location())

    switch = seen.index(saved)
    assert seen == [seen[0]] * switch + [saved] * (len(seen) - switch)
