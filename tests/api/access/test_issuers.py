"""Several providers at once, with tokens shaped as their documentation has them, and their groups."""

import json
from contextlib import ExitStack

import pytest

from harness.access import ADMIN_ROLE, BOOTSTRAP, MANAGEMENT, bearing
from harness.daemon import as_flags, run_growler
from harness.environment import DEAD_END
from harness.oidc import AUDIENCE, Provider
from harness.tls import Certificate
from harness.web import Response

ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
GUID = "5f3c1f0e-8d52-4b7a-9c11-0a2b3c4d5e6f"
CLUSTER_URL = "https://kubernetes.default.svc.cluster.local"
POD = "system:serviceaccount:jobs:spark"


@pytest.fixture(scope="module")
def entra():
    with Provider(ALGORITHMS) as running:
        yield running


@pytest.fixture(scope="module")
def kubernetes(shared_cluster):
    """Its keys are behind a private CA and a bearer token, and not at the issuer's own address."""
    certificate = Certificate(shared_cluster.directory)
    (shared_cluster.directory / "token").write_text("pods-token\n")
    with Provider(["RS256"], certificate.server_context()) as running:
        running.respond = lambda request: (
            running.serve(request)
            if request.headers["Authorization"] == "Bearer pods-token"
            else Response(403)
        )
        yield running


@pytest.fixture(scope="module")
def daemon(shared_cluster, entra, kubernetes):
    folder = shared_cluster.directory
    (folder / "issuers.yaml").write_text(f"""
entra:
  url: {entra.url}
  audience: [{AUDIENCE}, api://growler]
  subject-claim: preferred_username
  display-name: Example Corp
  client-id: cli
mail:
  url: {entra.url}/mail
  keys-url: {entra.url}/keys
  audience: {AUDIENCE}
  subject-claim: email
  groups-claim: cognito:groups
pods:
  url: {CLUSTER_URL}
  audience: catalog
  keys-url: {kubernetes.url}/openid/v1/jwks
  ca-file: {folder}/certificate.pem
  token-file: {folder}/token
""")
    return shared_cluster.start(bootstrap_credential=BOOTSTRAP, issuers=folder / "issuers.yaml")


@pytest.fixture
def whoami(daemon):
    return lambda token: bearing(daemon.client(), token).get(f"{MANAGEMENT}/whoami")


@pytest.fixture
def ana(entra):
    return lambda *key, **claims: entra.token(*key, **{"preferred_username": "ana@example.org"} | claims)


@pytest.fixture
def mapped(growler, admin):
    """Maps a group to a new role for the length of a test."""
    with ExitStack() as stack:

        def map_group(group: str, issuer: str = "entra") -> str:
            role = admin.create_role()
            stack.callback(growler, f"role delete {role}")
            growler(f"group map '{group}' --to {role} --issuer {issuer}")
            return role

        yield map_group


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_each_algorithm_is_checked(whoami, ana, algorithm):
    token = ana(algorithm, name="Ana Łoś")
    forged = ana(algorithm, name="Other").rpartition(".")[0] + "." + token.rpartition(".")[2]

    caller = whoami(token).ok()
    assert (caller["principal"], caller["display-name"]) == ("entra:ana@example.org", "Ana Łoś")
    whoami(forged).error(401)


def test_a_pod_signs_in_with_its_clusters_token(whoami, kubernetes):
    token = kubernetes.token(iss=CLUSTER_URL, aud=["catalog"], sub=POD)
    assert whoami(token).ok()["principal"] == f"pods:{POD}"


def test_no_issuer_speaks_for_another(whoami, entra, kubernetes, ana):
    whoami(kubernetes.token(iss=entra.url, preferred_username="ana@example.org")).error(401)
    whoami(entra.token(iss=CLUSTER_URL, aud="catalog")).error(401)
    whoami(ana(aud="catalog")).error(401, says="audience")
    whoami(ana(iss=DEAD_END)).error(401, says="issuer")


def test_roles_in_a_token_count_only_where_the_issuer_is_trusted_with_them(whoami, ana):
    assert whoami(ana(roles=[ADMIN_ROLE], groups=[ADMIN_ROLE])).ok()["roles"] == []


@pytest.mark.parametrize(
    ("claims", "status"),
    [
        ({"aud": None, "client_id": AUDIENCE, "token_use": "access"}, 200),
        ({"aud": None, "client_id": "other", "token_use": "access"}, 401),
        ({"aud": None, "client_id": AUDIENCE}, 401),
        ({"aud": "other", "client_id": AUDIENCE, "token_use": "access"}, 401),
    ],
    ids=str,
)
def test_cognitos_access_token_names_its_client(whoami, ana, claims, status):
    whoami(ana(**claims)).ok(status)


@pytest.mark.parametrize(("verified", "status"), [(True, 200), ("true", 200), (False, 401), ("false", 401)])
def test_an_address_must_not_be_unverified(whoami, entra, verified, status):
    whoami(entra.token(iss=f"{entra.url}/mail", email="a@example.org", email_verified=verified)).ok(status)


@pytest.mark.parametrize("group", ["/analysts", "Data Team", GUID])
def test_a_group_gives_its_role_while_it_is_mapped(daemon, admin, growler, mapped, ana, table, group):
    member, other = (table.via(bearing(daemon.client(), ana(groups=[name]))) for name in (group, group[:-1]))
    member.load().error(404)
    role = mapped(group)
    admin.grant("read", table, role).ok(204)
    member.load().ok()
    other.load().error(404)
    assert group in growler("group list")

    growler(f"group unmap '{group}' --from {role} --issuer entra")
    member.load().error(404)


def test_a_mapping_holds_for_its_own_issuer(whoami, mapped, entra, ana):
    role = mapped("staff", "mail")
    cognito = entra.token(iss=f"{entra.url}/mail", email="a@example.org", **{"cognito:groups": ["staff"]})
    assert [whoami(token).ok()["roles"] for token in (cognito, ana(groups=["staff"]))] == [[role], []]


@pytest.mark.parametrize("overage", [{"_claim_names": {"groups": "src1"}}, {"hasgroups": True}], ids=str)
def test_groups_that_were_left_out_are_explained_once_they_matter(whoami, mapped, ana, overage):
    token = ana(**overage)
    whoami(token).ok()
    mapped(GUID)
    whoami(token).error(401, says="too many")


def test_an_audit_shows_the_group_by_which_someone_has_access(admin, growler, whoami, mapped, ana, table):
    role = mapped("Data Team")
    admin.grant("read", table, role).ok(204)
    whoami(ana(groups=["Data Team"], name="Ana")).ok()

    [line] = [line for line in growler(f"access --on table:{table}").splitlines() if "entra:ana" in line]
    assert f"group Data Team, role {role}" in line


def test_a_mapping_must_name_an_issuer_and_a_role(growler):
    assert "entra, mail, pods" in growler(f"group map staff --to {ADMIN_ROLE}", 1)
    assert "not a role" in growler("group map staff --to admin --issuer entra", 1)


def test_roles_are_changed_together(admin, whoami, ana, mapped):
    first, second, old, third = admin.create_role(), admin.create_role(), mapped("movers"), mapped("others")
    given = [{"role": role, "member": "entra:new@example.org"} for role in (first, second)]
    group = {"group": "movers", "issuer": "entra"}
    body = {"assign": [*given, group | {"role": third}], "unassign": [group | {"role": old}]}

    admin.client.post(f"{MANAGEMENT}/role-changes", body).ok(204)

    token = ana(preferred_username="new@example.org", groups=["movers"])
    assert set(whoami(token).ok()["roles"]) == {first, second, third}
    actions = [change["action"] for change in admin.history(pageSize=5)]
    assert sorted(actions) == ["assign-role", "assign-role", "create-principal", "map-group", "unmap-group"]
    admin.client.post(f"{MANAGEMENT}/role-changes", {"assign": [group | {"role": third}]}).ok(204)


@pytest.mark.parametrize(
    ("taken", "status", "says"),
    [
        ([{"role": "missing", "member": "admin"}], 404, "missing"),
        ([{"role": ADMIN_ROLE, "member": "admin"}], 409, "last member"),
        ([{"role": ADMIN_ROLE}], 400, "unassign[0]: 'member' or 'group'"),
        ([{"role": ADMIN_ROLE, "member": "admin", "group": "a"}], 400, "does not go with"),
        ([{"role": ADMIN_ROLE, "group": "a", "issuer": "entra"}] * 2, 400, "named twice"),
        ([{"role": "a", "member": "b"}] * 10_000, 413, "up to 10000"),
    ],
)
def test_one_refused_change_of_roles_stops_them_all(admin, whoami, taken, status, says):
    role = admin.create_role()
    body = {"assign": [{"role": role, "member": "admin"}], "unassign": taken}
    admin.client.post(f"{MANAGEMENT}/role-changes", body).error(status, says=says)
    assert whoami(admin.token).ok()["roles"] == [ADMIN_ROLE]


def test_anyone_may_learn_where_people_sign_in(daemon, entra):
    [issuer] = daemon.client().get(f"{MANAGEMENT}/issuers").ok()["issuers"]
    assert (issuer["display-name"], issuer["url"], issuer["client-id"]) == ("Example Corp", entra.url, "cli")


@pytest.mark.parametrize(
    ("second", "says"),
    [
        ({"url": "https://b.example"}, "'audience' is missing"),
        ({"url": "http://b.example", "audience": "a"}, "https"),
        ({"url": "https://a.example", "audience": "b"}, "same name or URL"),
        ({"url": "https://b.example", "audience": "a", "subject": "oid"}, "subject"),
        ({"url": "https://b.example", "audience": "a", "ca-file": "/nonexistent"}, "/nonexistent"),
    ],
    ids=str,
)
def test_a_bad_file_stops_the_start_and_names_its_line(shared_cluster, tmp_path, second, says):
    file = tmp_path / "issuers.yaml"
    file.write_text(f"a: {{url: 'https://a.example', audience: a}}\nb: {json.dumps(second)}\n")
    flags = as_flags({"issuers": file, "database_url": shared_cluster.database.url, "listen": "127.0.0.1:0"})
    result = run_growler("serve", *flags)
    assert (result.returncode, says in result.stderr, f"{file}:2" in result.stderr) == (2, True, True), result
