"""Each store is asked what lies in a location before someone who may only create tables gets it."""

import pytest

from harness.access import BOOTSTRAP, Principal
from harness.catalog import Namespace, made
from harness.claims import location_of
from harness.stores.warehouse import start_on


@pytest.fixture
def admin(cluster, store):
    return Principal.sign_in(start_on(cluster, store, bootstrap_credential=BOOTSTRAP).client())


def test_only_empty_folders_and_its_own_are_to_be_had(store, open_storage, admin):
    namespace = Namespace.fresh(admin.client)
    home = location_of(namespace)
    table = namespace.table().via(admin.create_principal(create=namespace).client)
    open_storage(store.settings()).create(f"{home}/landing/salaries.csv")
    made(namespace.table(), location=f"{home}/former").unregister().ok()

    for place in ("landing", "landing/salaries.csv", "former"):
        table.create(location=f"{home}/{place}").error(400, says="has no right to")
    for _ in range(2):
        file = made(table, location=f"{home}/land").unregister().ok()["metadata-location"]
    table.via(admin.create_principal(manage=namespace).client).register(file).ok()
