"""Failed logins. All of them come from one address here, as they do behind a proxy."""

import hashlib
import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.access import CHOSEN_SECRET, Principal, ask_for_token


@pytest.fixture(scope="module")
def daemon(shared_cluster):
    return shared_cluster.start(bootstrap_credential=f"admin:{CHOSEN_SECRET}")


@pytest.fixture(scope="module")
def admin(daemon):
    return Principal.sign_in(daemon.client(), secret=CHOSEN_SECRET)


@pytest.fixture
def proxy(shared_cluster, daemon):
    """A client of a daemon that has seen no failure yet."""
    return shared_cluster.start().client()


def log_in(client, name: str, secret: str) -> int:
    return ask_for_token(client, client_id=name, client_secret=secret).status


def spend_allowance(client, background, name: str):
    """That of the id, and that of the address."""
    names = [name] * 10 + [f"nobody{n}" for n in range(90)]
    assert set(background.map(lambda each: log_in(client, each, "wrong"), names)) == {401}
    assert log_in(client, "nobody", "wrong") == 429


def test_guesses_sent_at_once_get_no_more_than_the_allowance(proxy, admin, background):
    victim = admin.create_principal()
    guesses = list(
        background.map(lambda n: ask_for_token(proxy, client_id=victim.name, client_secret=n), range(16))
    )

    assert sorted(reply.status for reply in guesses) == [401] * 10 + [429] * 6
    assert all(reply.headers["Retry-After"] for reply in guesses if reply.status == 429)
    victim.at(proxy).get("/v1/config").ok()


def test_right_secrets_get_through_whatever_has_failed(proxy, admin, background):
    victim, bystander = admin.create_principal(), admin.create_principal()
    spend_allowance(proxy, background, victim.name)

    logins = [(victim.name, victim.secret), (bystander.name, bystander.secret), (victim.name, "0" * 64)] * 30
    assert list(background.map(lambda login: log_in(proxy, *login), logins)) == [200, 200, 429] * 30
    assert log_in(proxy, "admin", CHOSEN_SECRET) == 200


def test_a_chosen_secret_gets_its_turn_after_guesses_at_it(proxy):
    assert [log_in(proxy, "admin", f"guess{n}") for n in range(12)] == [401] * 10 + [429] * 2
    assert log_in(proxy, "admin", CHOSEN_SECRET) == 200


def test_clients_that_retry_a_stale_secret_lock_nobody_out(proxy):
    assert [log_in(proxy, "admin", "stale") for _ in range(10)] == [401] * 10
    assert log_in(proxy, "admin", CHOSEN_SECRET) == 200

    with ThreadPoolExecutor(24) as clients:
        statuses = list(clients.map(lambda each: log_in(proxy, "admin", each), ["stale", CHOSEN_SECRET] * 24))
    assert set(statuses[1::2]) == {200}
    assert set(statuses[::2]) <= {401, 429}


def test_a_random_bootstrap_secret_needs_no_turn(cluster, background):
    secret = secrets.token_hex(24)
    client = cluster.start(bootstrap_credential=f"admin:{secret}").client()
    assert [log_in(client, "admin", "wrong") for _ in range(11)] == [401] * 10 + [429]
    assert set(background.map(lambda _: log_in(client, "admin", secret), range(40))) == {200}


def test_a_secret_of_the_first_release_needs_one_turn_and_keeps_its_tokens(
    shared_cluster, proxy, admin, background
):
    veteran = admin.create_principal()
    salt = secrets.token_hex(16)
    key = hashlib.pbkdf2_hmac("sha256", veteran.secret.encode(), salt.encode(), 100_000).hex()
    shared_cluster.database.rows(
        "UPDATE growler.grantees SET secret_hash = %s WHERE name = %s",
        f"pbkdf2-sha256-100000${salt}${key}",
        veteran.name,
    )
    assert [log_in(proxy, veteran.name, "wrong") for _ in range(10)] == [401] * 10

    veteran = Principal.sign_in(proxy, veteran.name, veteran.secret)

    assert set(background.map(lambda _: log_in(proxy, veteran.name, veteran.secret), range(40))) == {200}
    veteran.at(proxy).get("/v1/config").ok()


def test_a_secret_that_could_be_guessed_is_stored_with_the_slow_hash_alone(shared_cluster, admin):
    stored = shared_cluster.database.value("SELECT secret_hash FROM growler.grantees WHERE name = 'admin'")
    assert stored.startswith("pbkdf2-")
    assert stored.count("$") == 2
