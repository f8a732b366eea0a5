"""Keys are vended only by a store that holds them to their policy."""

import pytest

from harness.access import BOOTSTRAP, Principal
from harness.catalog import Namespace
from harness.storage_tool import refused
from harness.stores.aws import from_sts, refusal
from harness.stores.minio import Keys
from harness.stores.warehouse import start_on
from harness.web import Mock, WebProxy


@pytest.fixture
def careless(minio, stack, open_storage):
    """Settings with an STS that answers every request with keys for the whole bucket."""
    wide = Keys.vended(open_storage(minio.settings()).vend(minio.root, writable=True))
    sts = stack.enter_context(Mock(lambda request: from_sts(request, wide)))
    return minio.settings() | {"s3.sts-endpoint": sts.url}


def test_keys_that_reach_beyond_their_table_are_not_handed_out(cluster, minio, careless):
    daemon = start_on(cluster, minio, careless, auth="oauth", bootstrap_credential=BOOTSTRAP)
    admin = Principal.sign_in(daemon.client())
    table = Namespace.fresh(admin.client).table()
    table.create().ok()

    reply = table.via(admin.create_principal(read=table).client).load().ok()

    assert "s3.secret-access-key" not in str(reply)
    assert "ignores session policies" in daemon.stderr


def test_a_store_is_tried_until_it_has_refused_the_keys_something(minio, stack, open_storage):
    proxy = stack.enter_context(WebProxy(minio.port))
    storage, folder = open_storage(minio.settings() | {"s3.endpoint": proxy.url}), minio.fresh_folder()
    proxy.interfere(
        lambda _: refusal(403, "InvalidAccessKeyId"), when=lambda request: request.method == "GET"
    )

    for name in "abc":
        storage.vend(f"{folder}/{name}")

    tried = [request.query["prefix"] for request in proxy.requests if request.method == "GET"]
    assert [prefix.split("/")[-2] for prefix in tried] == [
        "a.growler-probe",
        "b.growler-probe",
        "b.growler-probe",
    ]


def test_keys_that_could_not_be_tried_are_not_handed_out(minio, stack, open_storage):
    proxy = stack.enter_context(WebProxy(minio.port))
    storage = open_storage(minio.settings() | {"s3.endpoint": proxy.url})
    proxy.interfere(lambda _: refusal(400, "InvalidRequest"), when=lambda request: request.method == "GET")
    with refused("unavailable", "InvalidRequest"):
        storage.vend(f"{minio.fresh_folder()}/t")
