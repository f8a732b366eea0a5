"""growler login, logout, whoami and profiles."""

import json
from functools import partial

import pytest

from harness.access import BOOTSTRAP
from harness.daemon import run_command, run_growler
from harness.oidc import AUDIENCE, DeviceProvider
from harness.web import Mock, Response


@pytest.fixture(scope="module")
def provider():
    with DeviceProvider() as running:
        yield running


@pytest.fixture(scope="module")
def daemon(shared_cluster, provider):
    file = shared_cluster.directory / "issuers.yaml"
    file.write_text(json.dumps({"corp": {"url": provider.url, "audience": AUDIENCE, "client-id": "cli"}}))
    return shared_cluster.start(bootstrap_credential=BOOTSTRAP, issuers=file)


@pytest.fixture
def at_home(tmp_path):
    return partial(run_command, HOME=tmp_path)


@pytest.fixture
def profile(tmp_path):
    return tmp_path / ".config/growler/profiles/default.json"


def expire(profile, provider):
    profile.write_text(json.dumps(json.loads(profile.read_text()) | {"token": provider.token(exp=1)}))


def test_a_person_signs_in_stays_signed_in_and_signs_out(daemon, provider, at_home, profile, tmp_path):
    provider.refusals = ["authorization_pending"]
    result = run_growler("login", "--url", daemon.url, env={"HOME": tmp_path})
    assert ("WDJB-MJHT" in result.stderr, "corp:ana" in result.stdout) == (True, True), result
    assert profile.stat().st_mode & 0o077 == profile.parent.stat().st_mode & 0o077 == 0

    for _ in range(2):  # each refresh token is good once
        expire(profile, provider)
        assert json.loads(at_home("whoami --json"))["principal"] == "corp:ana"

    at_home("logout")
    assert (provider.refresh_token, profile.exists()) == (None, False)


def test_a_sign_in_that_the_provider_has_ended_says_what_to_do(daemon, provider, at_home, profile):
    at_home(f"login --url {daemon.url}")
    provider.refresh_token = None
    expire(profile, provider)
    assert "growler login" in at_home("whoami", 1)


@pytest.mark.parametrize("how", ["--credential admin:wrong", ""])
def test_a_refusal_saves_nothing(daemon, provider, at_home, profile, how):
    provider.refusals = [] if how else ["access_denied"]
    at_home(f"login --url {daemon.url} {how}", 1)
    assert not profile.exists()


def test_profiles_are_chosen_by_name(daemon, admin, at_home):
    etl = admin.create_principal()
    at_home(f"login --url {daemon.url} --credential {BOOTSTRAP}")
    at_home(f"login --url {daemon.url} --credential {etl.credential} --profile etl")

    assert [line.split()[0] for line in at_home("profiles").splitlines()[1:]] == ["default", "etl"]
    assert "catalog-admin" in at_home("whoami")
    assert etl.name in at_home("whoami --profile etl") == at_home("whoami", GROWLER_PROFILE="etl")
    assert "no profile" in at_home("whoami --profile missing", 2)
    assert "name must" in at_home("whoami --profile ../default", 2)


def test_a_profiles_secret_goes_to_no_other_catalog(daemon, at_home):
    at_home(f"login --url {daemon.url} --credential {BOOTSTRAP}")
    with Mock(lambda _: Response(401, {})) as other:
        at_home(f"whoami --url {other.url}", 1)
        assert "another catalog" in at_home(f"whoami --url {other.url} --profile default", 2)
    assert [(request.body, request.headers["Authorization"]) for request in other.requests] == [(b"", None)]
