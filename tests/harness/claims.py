"""The requests that make a table or view claim a location."""

from harness import build
from harness.catalog import Namespace, made


def location_of(namespace: Namespace) -> str:
    return namespace.load().ok()["properties"]["location"]


def move(relation, place: str):
    return relation.update(build.update("set-location", location=place))


# Each takes a table that does not exist yet and a location, and returns the reply to the claim.
WAYS_TO_CLAIM = {
    "create": lambda table, place: table.create(location=place),
    "stage": lambda table, place: table.stage(location=place),
    "create commit": lambda table, place: table.commit(
        build.create_commit(table.stage().ok()["metadata"] | {"location": place})
    ),
    "view": lambda table, place: table.namespace.view(table.name).create(location=place),
    "data path": lambda table, place: table.create(properties={"write.data.path": place}),
    "move": lambda table, place: move(made(table), place),
    "view move": lambda table, place: move(made(table.namespace.view(table.name)), place),
    "metadata path": lambda table, place: made(table).set_properties({"write.metadata.path": place}),
}
