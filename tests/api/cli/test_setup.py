"""growler export and apply, with the company that docs/setup.md shows."""

import json
import re

import pytest
import yaml

from harness import manual
from harness.access import ADMIN_SECRET, BOOTSTRAP, MANAGEMENT, SECRET_KEY, Principal
from harness.cluster import Cluster
from harness.daemon import run_command
from harness.environment import DEAD_END
from harness.oidc import Provider
from harness.webhooks import SIGNING_SECRET

(EXAMPLE,) = manual.blocks("docs/setup.md", "yaml")
ETL_SECRET = "the-secret-of-etl-0123"
VARIABLES = {"ADMIN_SECRET": ADMIN_SECRET, "WEBHOOK_SECRET": SIGNING_SECRET}


class Company:
    """A catalog, and a folder for its file."""

    def __init__(self, cluster: Cluster, **settings):
        self.folder = cluster.directory
        self.file = self.folder / "catalog.yaml"
        self.text = EXAMPLE.replace("/srv", str(self.folder)).replace("https://scheduler.example", DEAD_END)
        (self.folder / "secrets").mkdir()
        (self.folder / "secrets/etl").write_text(f"{ETL_SECRET}\n")
        (self.folder / "issuers.yaml").write_text(f"corp: {{url: '{DEAD_END}', audience: a}}")
        usual = {"bootstrap_credential": BOOTSTRAP, "issuers": self.folder / "issuers.yaml"}
        self.daemon = cluster.start(secret_key=SECRET_KEY, job_workers=0, **usual | settings)

    def run(self, line: str, status: int = 0, **variables) -> str:
        usual = VARIABLES | {"GROWLER_URL": self.daemon.url, "GROWLER_CREDENTIAL": BOOTSTRAP}
        return run_command(line, status, **usual | variables)

    def apply(self, text: str | bytes, flags: str = "", **variables) -> list[str]:
        self.file.write_bytes(text.encode() if isinstance(text, str) else text)
        return json.loads(self.run(f"apply {self.file} --json {flags}", **variables))["changes"]

    def newest_change(self) -> list[dict]:
        return json.loads(self.run("history --limit 1 --json"))["changes"]


@pytest.fixture
def empty(cluster):
    return Company(cluster)


@pytest.fixture
def company(empty):
    empty.apply(empty.text)
    return empty


@pytest.fixture(scope="module")
def untouched(shared_cluster):
    return Company(shared_cluster)


def test_an_export_makes_the_same_catalog_elsewhere(company, postgres, tmp_path_factory):
    exported = company.run("export")
    with Cluster(postgres, tmp_path_factory.mktemp("other")) as cluster:
        other = Company(cluster)
        other.apply(exported)
        assert other.run("export") == exported
        assert other.apply(exported, "--prune") == []

    assert company.apply(company.text, "--prune") == company.apply(exported, "--prune") == []
    assert not any(secret in exported for secret in [ETL_SECRET, *VARIABLES.values()])
    assert yaml.safe_load(exported) == json.loads(
        company.run("export --json"), object_hook=lambda d: d or None
    )


def test_what_the_file_says_holds(company):
    etl = Principal.sign_in(company.daemon.client(), "etl", ETL_SECRET)
    etl.client.get("/v1/lake/namespaces/sales/tables/orders").ok()
    etl.client.get("/v1/lake/namespaces/hr%1Fprivate/tables/people").error(404)

    masks = company.run("mask list hr.private.people --warehouse lake")
    assert re.search("salary .*replace-with-null .*hr-admins", masks)
    assert "region = 'EU'" in company.run("filter list sales.orders --warehouse lake")
    assert "protect" in company.run("table drop sales.orders --warehouse lake", 1)
    assert "Data Team" in company.run("access --on view:hr.private.headcount --warehouse lake")
    assert "table:sales.orders" in company.run("webhook show scheduler")


def test_a_dry_run_prints_what_a_run_does(empty):
    before = empty.newest_change()
    planned = empty.apply(empty.text, "--dry-run")
    assert empty.newest_change() == before
    assert empty.apply(empty.text) == planned
    assert "+ role analysts" in planned


def test_edits_are_applied_one_by_one(company):
    edits = [
        ("owner: Sales", "owner: Ops"),
        ("every: 5m", "every: 1h"),
        ("expire-every: 1d", "expire-every: 2d"),
        ("email: show-last-4", "email: show-first-4"),
        ("region = 'EU'", "region in ('EU', 'UK')"),
        ("zstd", "snappy"),
        ("[finish-load]", "[finish-load, drop-table]"),
        ("{file: secrets/etl}", "{env: WEBHOOK_SECRET}"),
    ]
    text = company.text
    for old, new in edits:
        text = text.replace(old, new)
        assert [line[0] for line in company.apply(text)] == ["~"], new
    assert company.apply(text) == []

    other_secret = SIGNING_SECRET.replace("A", "B")
    assert len(company.apply(text, WEBHOOK_SECRET=other_secret)) == 2
    assert company.apply(text, WEBHOOK_SECRET=None) == []
    Principal.sign_in(company.daemon.client(), "etl", other_secret)


def test_pruning_removes_all_but_tables_and_the_caller(company):
    company.run("namespace create scratch")
    assert company.apply("roles: []") == []

    tables = "{sales: {tables: {orders: }}, hr.private: {tables: {people: }}}"
    company.apply(f"warehouses: {{lake: {{namespaces: {tables}}}}}", "--prune")

    left = json.loads(company.run("export --json"))
    assert left.keys() == {"principals", "warehouses"}
    assert left["principals"] == {"admin": {"roles": ["catalog-admin"]}}
    assert left["warehouses"]["lake"]["namespaces"] == {"hr": {}, "hr.private": {}, "sales": {}}
    assert "namespaces" not in left["warehouses"]["default"]
    assert "orders" in company.run("table list sales --warehouse lake")


def test_a_renamed_table_keeps_what_guards_it(company):
    company.run("policy set --on table:sales.orders --warehouse lake --protect off")
    company.run("table rename sales.orders sales.sold --warehouse lake")
    company.run("policy set --on table:sales.sold --warehouse lake --protect on")

    company.apply("roles: []", "--prune")

    left = json.loads(company.run("export --json"))
    sold = left["warehouses"]["lake"]["namespaces"]["sales"]["tables"]["sold"]
    assert (sold["filters"], sold["policy"]) == ({"eu-analysts": "region = 'EU'"}, {"protect": True})
    assert (left["roles"], "schedules" in sold) == (["eu-analysts"], False)
    assert "show-last-4" in company.run("mask list hr.private.people --warehouse lake")


def test_no_step_shows_more_than_the_catalog_does_before_or_after(company):
    def steps(roles: str) -> list[str]:
        text = company.text.replace("    roles: [hr-admins]", f"    roles: [{roles}]")
        return [line.partition(" for ")[0] for line in company.apply(text, "--prune")]

    assert steps("analysts, eu-analysts") == ["- role hr-admins", "+ role eu-analysts", "+ role analysts"]
    assert steps("") == ["- role analysts", "- role eu-analysts"]


CROSSED_ROLES = """
roles: [east, west]
principals: {etl: {roles: [%s]}}
groups: {corp: {staff: [%s]}}
warehouses:
  default:
    namespaces:
      sales:
        grants: {east: read, west: read}
        tables:
          orders: {columns: id long, filters: {east: id < 5}}
          returns: {columns: id long, filters: {west: id < 5}}
"""


def test_roles_that_each_open_a_table_which_the_other_filters_come_and_go_together(empty):
    def operations(roles: str) -> list[str]:
        count = len(empty.apply(CROSSED_ROLES % (roles, roles), "--prune"))
        changes = json.loads(empty.run(f"history --limit {count} --json"))["changes"]
        return [change["operation-id"] for change in changes]

    operations("")
    given, taken = operations("east, west"), operations("")
    assert (given, taken) == ([given[0]] * 4, [taken[0]] * 4)


def test_more_changes_of_filtered_roles_than_one_request_takes_change_nothing(untouched):
    people = ", ".join(f"'corp:p{number}': {{roles: [east, west]}}" for number in range(5001))
    untouched.file.write_text(CROSSED_ROLES.replace("etl: {roles: [%s]}", people) % "")
    before = untouched.newest_change()
    assert "up to 10000 times" in untouched.run(f"apply {untouched.file}", 1)
    assert untouched.newest_change() == before


def test_an_old_filter_goes_before_a_new_grant_comes(company):
    text = company.text.replace("eu-analysts: region = 'EU'", "analysts: region = 'UK'")
    text = text.replace("analysts: [read]", "analysts: [read, write]")
    assert [line.split()[:2] for line in company.apply(text, "--prune")] == [
        ["+", "filter"],
        ["-", "filter"],
        ["+", "grant"],
    ]


def test_an_administrator_by_a_group_locks_nobody_out(cluster):
    with Provider(["RS256"]) as provider:
        company = Company(cluster, **provider.settings())
        company.run("group map ops --to catalog-admin --issuer oidc")
        as_ana = {"GROWLER_CREDENTIAL": None, "GROWLER_TOKEN": provider.token(groups=["ops"])}

        assert company.apply("roles: []", "--prune", **as_ana) == []
    assert company.apply("roles: []", "--prune") == ["- role catalog-admin for the group oidc:ops"]


def test_a_file_as_people_save_it_means_the_same(company):
    text = company.text
    retyped = (
        text.replace("[read]", "READ")
        .replace("protect: true", "protect: Yes")
        .replace("1d}", "24h}")
        .replace("region = 'EU'", "(region='EU')")
        .replace("finish-load", "Finish_Load")
        .replace('"on"', "on")
    )
    windows = text.replace("\n", "\r\n")
    for saved in (retyped, windows.encode("utf-8-sig"), windows.encode("utf-16"), f"---\n{text}\n\n"):
        assert company.apply(saved, "--prune") == []


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("  etl:\n", "\tetl:\n", "tab"),
        ("{env: ADMIN_SECRET}", "hunter2-hunter2-hunter2", "does not belong"),
        ("{file: secrets/etl}", "{file: secrets/none}", "missing"),
        ("roles: [hr-admins]", "roles: [hr-admin]", "hr-admin is not in the file"),
        ("etl: [create, write]", "etl: [create, delete]", "not 'delete'"),
        ("etl: [create, write]", "analysts: [write]", "twice"),
        ("properties: {owner", "propertys: {owner", "propertys"),
        ("region = 'EU'", "country = 'EU'", "country"),
        ("email: show-last-4", "mail: show-last-4", "mail"),
        ("email: show-last-4", "email: scramble", "scramble"),
        ("every: 5m", "every: often", "often"),
        ("landing/orders/", "elsewhere/", "elsewhere"),
        ("salary decimal(10,2)", "salary money", "money"),
        ('"on": table:sales.orders', '"on": sales.orders', "table:"),
    ],
)
def test_a_bad_file_changes_nothing_and_names_its_line(untouched, old, new, says):
    before = untouched.newest_change()
    line = untouched.text[: untouched.text.index(old)].count("\n") + 1
    untouched.file.write_text(untouched.text.replace(old, new))

    error = untouched.run(f"apply {untouched.file}", 2)

    assert (f"catalog.yaml:{line}:" in error, says in error, "hunter2" in error) == (True, True, False), error
    assert untouched.newest_change() == before


def test_a_storage_secret_is_set_by_reference_and_never_exported(empty):
    text = "warehouses: {default: {storage: {s3.access-key-id: id, s3.secret-access-key: {env: KEY}}}}"
    assert [len(empty.apply(text, KEY=key)) for key in ("k3y-one", "k3y-one", "k3y-two")] == [1, 0, 1]
    exported = empty.run("export")
    assert ("k3y" in exported, empty.apply(exported, "--prune")) == (False, [])


def test_an_open_catalog_is_closed_by_a_file_that_has_an_administrator(cluster):
    company = Company(cluster, bootstrap_credential=None, issuers=None)
    company.file.write_text("principals: {etl: }")
    assert "catalog-admin" in company.run(f"apply {company.file}", 2, GROWLER_CREDENTIAL=None)

    text = "principals: {a: , admin: {roles: catalog-admin, secret: {env: ADMIN_SECRET}}, z: }"
    company.apply(text, GROWLER_CREDENTIAL=None)

    company.daemon.client().get(f"{MANAGEMENT}/principals").error(401)
    assert company.apply(text) == []


def test_every_create_can_be_repeated(empty):
    for line in [
        f"warehouse create w --location {empty.folder}/w",
        "namespace create n",
        "table create n.t --columns 'id long'",
        "role create r",
        "principal create p",
    ]:
        empty.run(f"{line} --if-not-exists")
        before = empty.newest_change()
        empty.run(f"{line} --if-not-exists")
        assert ("already exists" in empty.run(line, 1), empty.newest_change()) == (True, before)
    assert "principal" in empty.run("role create p --if-not-exists", 1)
