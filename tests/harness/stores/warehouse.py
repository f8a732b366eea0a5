"""A daemon whose default warehouse is on an object store."""

from harness.access import SECRET_KEY
from harness.cluster import Cluster
from harness.daemon import Daemon
from harness.stores import Store


def start_on(cluster: Cluster, store: Store, settings: dict | None = None, **options) -> Daemon:
    """In a fresh folder. `settings` replace the store's own, and `options` are those of `Daemon`."""
    storage = [f"{key}={value}" for key, value in (settings or store.settings()).items()]
    return cluster.start(warehouse=store.fresh_folder(), storage=storage, secret_key=SECRET_KEY, **options)
