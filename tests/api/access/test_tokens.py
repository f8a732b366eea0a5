"""Getting tokens, refreshing them, and the ways in which they end."""

import base64
import json
import time

import pytest
from pyiceberg.catalog.rest import RestCatalog

from harness.access import (
    ADMIN_SECRET,
    CHOSEN_SECRET,
    MANAGEMENT,
    TOKEN_EXCHANGE,
    Principal,
    ask_for_token,
    bearing,
)
from harness.tokens import HOUR_MS, expiry_ms, sign_in_ms, token_of
from harness.waiting import wait_until


def basic(credential: str) -> dict:
    return {"Authorization": "Basic " + base64.b64encode(credential.encode()).decode()}


def exchange(client, token: str, headers=None):
    return ask_for_token(client, headers, grant_type=TOKEN_EXCHANGE, subject_token=token, scope="catalog")


def whose(daemon, token: str) -> str:
    reply = bearing(daemon.client(), token).get("/v1/config")
    reply.ok()
    return daemon.log_line(reply)["principal"]


@pytest.mark.parametrize("scope", [{}, {"scope": "catalog"}, {"scope": "PRINCIPAL_ROLE:ALL sign"}])
def test_credentials_in_the_form_get_a_token_whatever_the_scope(daemon, scope):
    reply = ask_for_token(daemon.client(), client_id="admin", client_secret=ADMIN_SECRET, **scope)
    assert whose(daemon, reply.ok()["access_token"]) == "admin"
    assert (reply.json["expires_in"], reply.headers["Cache-Control"]) == (3600, "no-store")


@pytest.mark.parametrize("spelling", ["a%2Bb%2541%3Ac%2Fd%3D0123456789", "a+b%41:c/d=0123456789"])
def test_a_chosen_secret_passes_as_basic_with_form_encoding_or_without(daemon, growler, spelling):
    name = f"p{len(spelling)}"
    growler(f"principal create {name} --principal-secret a+b%41:c/d=0123456789")
    ask_for_token(daemon.client(), basic(f"{name}:{spelling}")).ok()
    ask_for_token(daemon.client(), basic(f"{name}:{spelling.replace('0', '9')}")).ok(401)


def test_credentials_as_basic_get_a_token(daemon):
    reply = ask_for_token(daemon.client(), basic(f"admin:{ADMIN_SECRET}"))
    assert whose(daemon, reply.ok()["access_token"]) == "admin"


@pytest.mark.parametrize("style", ["credential", "auth"])
def test_pyiceberg_signs_in(daemon, admin, namespace, style):
    reader = admin.create_principal(read=namespace)
    oauth2 = {
        "client_id": reader.name,
        "client_secret": reader.secret,
        "token_url": f"{daemon.url}/v1/oauth/tokens",
    }
    properties = {
        "credential": {"credential": reader.credential, "oauth2-server-uri": oauth2["token_url"]},
        "auth": {"auth": {"type": "oauth2", "oauth2": oauth2}},
    }[style]
    assert RestCatalog("growler", uri=daemon.url, **properties).list_namespaces() == [namespace.levels]


def test_an_unknown_id_and_a_wrong_secret_get_the_same_answer(daemon, admin):
    ids = ("nobody", admin.create_principal().name, admin.create_role())
    replies = [ask_for_token(daemon.client(), client_id=name, client_secret="wrong") for name in ids]
    assert {(reply.ok(401)["error"], reply.body) for reply in replies} == {
        ("invalid_client", replies[0].body)
    }


@pytest.mark.parametrize(
    ("body", "headers", "status", "code"),
    [
        (b"", {}, 400, "invalid_request"),
        (b'{"grant_type": "client_credentials"}', {}, 400, "invalid_request"),
        (b"grant_type=password", {}, 400, "unsupported_grant_type"),
        (b"grant_type=client_credentials&client_id=a&client_id=b", {}, 400, "invalid_request"),
        (b"grant_type=client_credentials&client_secret=%zz", {}, 400, "invalid_request"),
        (f"grant_type={TOKEN_EXCHANGE}".encode(), {}, 400, "invalid_request"),
        (b"grant_type=client_credentials", {"Authorization": "Basic !"}, 400, "invalid_request"),
        (b"grant_type=client_credentials", basic("no colon"), 400, "invalid_request"),
        (b"grant_type=client_credentials", basic("admin:"), 401, "invalid_client"),
        (b"grant_type=client_credentials&client_id=admin", {}, 401, "invalid_client"),
        (f"grant_type=client_credentials&client_secret={ADMIN_SECRET}".encode(), {}, 401, "invalid_client"),
    ],
)
def test_a_bad_request_gets_an_oauth_error(daemon, body, headers, status, code):
    assert daemon.client().post("/v1/oauth/tokens", body, headers=headers).ok(status)["error"] == code


def test_a_route_without_a_token_takes_only_a_small_body(daemon):
    daemon.client().post("/v1/oauth/tokens", b"x" * 70_000).error(413, says="limit")


@pytest.mark.parametrize(
    "authorization", [None, "", "Bearer", "Bearer None", "Bearer anonymous", "Basic YTpi"]
)
def test_what_is_no_token_gets_401(daemon, authorization):
    reply = daemon.client().get(
        "/v1/config", headers=authorization is not None and {"Authorization": authorization}
    )
    reply.error(401, "NotAuthorizedException")
    assert reply.headers["WWW-Authenticate"].startswith("Bearer")


def test_the_scheme_is_taken_in_any_case(daemon, admin):
    daemon.client().get("/v1/config", headers={"Authorization": f"bearer  {admin.token}"}).ok()


def test_no_part_of_a_token_can_be_changed(daemon, admin):
    version, own_id, expiry, sign_in, signature = admin.create_principal().token.split(".")
    admins_id = admin.token.split(".")[1]
    for parts in [
        (version, admins_id, expiry, sign_in, signature),
        (version, own_id.upper(), expiry, sign_in, signature),
        (version, own_id, str(int(expiry) + 1), sign_in, signature),
        (version, own_id, expiry, str(int(sign_in) + 1), signature),
        (version, own_id, expiry, "0", signature),
        ("gt1", own_id, expiry, signature),
        (version, own_id, expiry, sign_in, signature[:-1]),
        (version, own_id, expiry, sign_in, ""),
        (version, own_id, expiry, sign_in),
    ]:
        bearing(daemon.client(), ".".join(parts)).get("/v1/config").error(401)


def test_a_token_is_good_on_every_daemon_even_with_a_large_first_body(admin, peer, table):
    writer = admin.create_principal(write=table)
    table.via(writer.at(peer)).set_properties({"big": "x" * 500_000}).ok()


def test_a_bad_token_is_refused_before_its_body_is_sent(daemon, table):
    connection = daemon.client().connect()
    connection.request("POST", table.path, headers={"Authorization": "Bearer x", "Content-Length": "9000000"})
    assert connection.getresponse().status == 401


def test_a_token_is_exchanged_for_a_later_one_of_the_same_principal(daemon, admin):
    principal = admin.create_principal()
    fresh = exchange(principal.client, principal.token).ok()["access_token"]
    assert int(fresh.split(".")[2]) > int(principal.token.split(".")[2])
    assert whose(daemon, fresh) == principal.name


def test_an_exchange_never_leads_to_another_principal(daemon, admin):
    principal = admin.create_principal()
    parts = ({"alg": "none"}, {"sub": "admin"})
    unsigned = ".".join(base64.urlsafe_b64encode(json.dumps(part).encode()).decode() for part in parts) + "."
    exchange(principal.client, unsigned).ok(401)
    exchange(daemon.client(), unsigned, basic(principal.credential)).ok(401)
    exchange(daemon.client(), admin.token, basic(principal.credential)).ok(401)


def test_an_expired_token_gets_401_and_is_exchanged_only_with_credentials(shared_cluster, daemon):
    client = shared_cluster.start(token_lifetime="1s").client()
    brief = Principal.sign_in(client)
    wait_until(lambda: brief.client.get("/v1/config").status != 200, "the token to expire")

    assert time.time() * 1000 >= int(brief.token.split(".")[2])
    brief.client.get("/v1/namespaces/n/tables/t").error(401, says="expired")
    exchange(client, brief.token).ok(401)
    exchange(client, brief.token, basic(brief.credential)).ok()


def test_exchanges_end_24_lifetimes_after_the_sign_in_and_a_credential_begins_anew(shared_cluster, daemon):
    """The first token lasts an hour, so none expires. Where it is exchanged, 24 lifetimes are 24 seconds."""
    first = Principal.sign_in(daemon.client())
    client = shared_cluster.start(token_lifetime="1s").client()
    expiries = []

    def refusal():
        reply = exchange(client, first.token)
        if reply.status != 200:
            return reply
        expiries.append(expiry_ms(reply.json["access_token"]))
        return None

    refused = wait_until(refusal, "the exchanges to end")

    assert "24 token lifetimes" in refused.ok(401)["error_description"]
    end_ms = expiry_ms(first.token) - HOUR_MS + 24_000
    assert max(expiries, default=0) <= end_ms <= time.time() * 1000 + 1000
    exchange(client, first.token, basic(first.credential)).ok()


def test_an_exchange_keeps_the_time_of_the_sign_in_unless_it_brings_the_secret(shared_cluster, daemon, admin):
    principal, client = admin.create_principal(), daemon.client()
    old = token_of(shared_cluster.database, principal.name, signed_in_ago_ms=22 * HOUR_MS)
    too_old = token_of(shared_cluster.database, principal.name, signed_in_ago_ms=23 * HOUR_MS + 1)

    assert sign_in_ms(exchange(client, old).ok()["access_token"]) == sign_in_ms(old)
    assert whose(daemon, too_old) == principal.name
    exchange(client, too_old).ok(401)
    exchange(client, too_old, basic(f"{principal.name}:wrong")).ok(401)
    renewed = exchange(client, too_old, basic(principal.credential)).ok()["access_token"]
    assert sign_in_ms(renewed) == expiry_ms(renewed) - HOUR_MS


def test_a_token_of_the_first_release_serves_and_its_exchanges_end_too(shared_cluster, daemon, admin):
    principal = admin.create_principal()
    held = token_of(shared_cluster.database, principal.name, signed_in_ago_ms=None)

    assert whose(daemon, held) == principal.name
    assert sign_in_ms(exchange(daemon.client(), held).ok()["access_token"]) == expiry_ms(held) - HOUR_MS
    exchange(daemon.client(), held, basic(principal.credential)).ok()


def test_rotation_ends_the_old_secret_and_its_tokens_on_every_daemon(daemon, admin, peer, table):
    reader = admin.create_principal(read=table)
    handles = [table.via(reader.client), table.via(reader.at(peer))]
    assert [handle.load().status for handle in handles] == [200, 200]

    secret = admin.client.post(f"{reader.path}/rotate").ok()["client-secret"]

    assert [handle.load().status for handle in handles] == [401, 401]
    ask_for_token(daemon.client(), basic(reader.credential)).ok(401)
    exchange(daemon.client(), reader.token).ok(401)
    table.via(Principal.sign_in(peer, reader.name, secret).client).load().ok()


@pytest.mark.parametrize("attempt", ["load", "exists", "list", "commit"])
def test_a_deleted_principal_fails_on_its_next_request(admin, peer, table, attempt):
    writer = admin.create_principal(write=table.namespace)
    handle = table.via(writer.at(peer))
    send = {
        "load": handle.load,
        "exists": lambda: handle.client.head(table.path),
        "list": lambda: handle.client.get("/v1/namespaces"),
        "commit": lambda: handle.set_properties({"a": "1"}),
    }[attempt]
    assert send().status < 300

    admin.client.delete(writer.path).ok(204)
    namesake = admin.create_principal(name=writer.name)

    assert send().status == 401
    table.via(namesake.client).load().error(404)


def test_the_database_holds_no_secret(shared_cluster, admin):
    principal = admin.create_principal()
    admin.client.post(f"{MANAGEMENT}/principals", {"name": "chooser", "secret": CHOSEN_SECRET}).ok(201)
    rows = str([shared_cluster.database.rows(f"SELECT * FROM growler.{t}") for t in ("grantees", "history")])
    assert principal.name in rows
    assert principal.secret not in rows
    assert ADMIN_SECRET not in rows
    assert CHOSEN_SECRET not in rows


def test_the_log_holds_no_secret_and_no_token(daemon, admin, table):
    principal = admin.create_principal(read=table)
    anonymous = daemon.client()
    table.via(principal.client).load().ok()
    table.via(principal.client).drop().error(403)
    exchanged = exchange(principal.client, principal.token).ok()["access_token"]
    ask_for_token(anonymous, client_id=principal.secret, client_secret=principal.name).ok(401)
    ask_for_token(anonymous, grant_type=principal.secret).ok(400)
    anonymous.post("/v1/oauth/tokens", f"client_secret={principal.secret}%".encode()).ok(400)
    anonymous.get("/v1/config", query={"access_token": principal.token}).error(401)
    rotated = admin.client.post(f"{principal.path}/rotate").ok()["client-secret"]
    last = table.via(principal.client).load()

    assert daemon.log_line(last)["principal"] == principal.name
    signatures = [token.rpartition(".")[2] for token in (principal.token, exchanged, admin.token)]
    for secret in [ADMIN_SECRET, principal.secret, rotated, *signatures]:
        assert secret not in daemon.stderr + daemon.stdout
