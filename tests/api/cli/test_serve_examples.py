"""The manual's lines that start a daemon on local files, and its recipes for providers of sign-in."""

import re
import ssl
import subprocess

import pytest

from harness import manual
from harness.access import BOOTSTRAP, MANAGEMENT, Principal, bearing
from harness.catalog import Namespace, made
from harness.daemon import run_command
from harness.network import LOOPBACK
from harness.oidc import Provider
from harness.tls import Certificate

POD = "system:serviceaccount:etl:loader"

# In the order of the recipes: an access token's claims as that provider documents them, and whose it is.
TOKENS = {
    "keycloak": ({"aud": ["growler", "account"], "sub": "s", "groups": ["team"]}, "corp:s"),
    "entra": ({"aud": "APPLICATION-ID", "oid": "o", "groups": ["team"]}, "corp:o"),
    "okta": ({"aud": "api://default", "uid": "u", "sub": "ana@example.org", "groups": ["team"]}, "corp:u"),
    "cognito": (
        {
            "aud": None,
            "client_id": "APP-CLIENT-ID",
            "token_use": "access",
            "sub": "s",
            "cognito:groups": ["team"],
        },
        "corp:s",
    ),
    "kubernetes": ({"aud": ["growler"], "sub": POD}, f"pods:{POD}"),
}
RECIPES = dict(zip(TOKENS, manual.blocks("docs/sign-in.md", "yaml"), strict=True))


def test_the_readme_serves_from_a_database(cluster):
    (line,) = manual.commands("README.md", "growler serve")
    lake = cluster.directory / "lake"
    blanks = {"postgresql://user:password@db/catalog": cluster.database.url, "/srv/lake": lake}
    daemon = manual.serve_as_typed(cluster, manual.filled_in(line, blanks))
    assert made(Namespace.fresh(daemon.client()).table()).directory().is_relative_to(lake)


def test_the_page_on_security_serves_tls_to_those_who_sign_in(cluster):
    export, line = manual.commands("docs/security.md", "export GROWLER_BOOTSTRAP_CREDENTIAL|growler serve")
    credential = subprocess.check_output(
        f'{export}; printf %s "$GROWLER_BOOTSTRAP_CREDENTIAL"', shell=True, text=True
    )
    certificate = Certificate(cluster.directory)
    blanks = {
        "0.0.0.0:8181": f"{LOOPBACK}:0",
        "--database-url …": f"--database-url {cluster.database.url}",
        "--warehouse …": f"--warehouse {cluster.warehouse}",
    }
    daemon = manual.serve_as_typed(
        cluster,
        manual.filled_in(line, blanks),
        {"GROWLER_BOOTSTRAP_CREDENTIAL": credential},
        {"cert.pem": certificate.pem, "key.pem": certificate.key_file.read_text()},
    )
    client = daemon.client(tls=ssl.create_default_context(cafile=certificate.file))
    client.get("/v1/config").error(401)
    Principal.sign_in(client, *credential.split(":")).client.get("/v1/config").ok()


def test_the_page_on_deployment_serves_under_a_prefix(cluster):
    (line,) = manual.commands("docs/deployment.md", "growler serve")
    daemon = manual.serve_as_typed(cluster, line, {"GROWLER_BOOTSTRAP_CREDENTIAL": BOOTSTRAP})
    assert daemon.url.endswith("/lake")
    daemon.client().get("/lake/v1/config").error(401)


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_knows_the_caller_and_the_groups_of_its_providers_token(cluster, name):
    claims, principal = TOKENS[name]
    folder = cluster.directory
    Certificate(folder).file.rename(folder / "ca.crt")
    (folder / "token").write_text("of-the-pod")
    with Provider(["ES256"]) as provider:
        recipe = re.sub(r"(?<= url: )\S+", provider.url, RECIPES[name])
        blanks = {
            "https://kubernetes.default.svc": provider.url,
            "/var/run/secrets/kubernetes.io/serviceaccount": folder,
        }
        (folder / "issuers.yaml").write_text(manual.filled_in(recipe, blanks))
        daemon = cluster.start(issuers=folder / "issuers.yaml", bootstrap_credential=BOOTSTRAP)
        for line in (
            "role create analysts",
            f"group map team --to analysts --issuer {principal.split(':')[0]}",
        ):
            run_command(line, GROWLER_URL=daemon.url, GROWLER_CREDENTIAL=BOOTSTRAP)
        caller = bearing(daemon.client(), provider.token("ES256", **claims)).get(f"{MANAGEMENT}/whoami").ok()
    assert (caller["principal"], caller["roles"]) == (principal, [] if name == "kubernetes" else ["analysts"])
