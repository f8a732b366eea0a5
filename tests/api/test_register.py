"""Taking in metadata files that others wrote, and letting a table go."""

import json

import pytest

from harness import build
from harness.metadata_files import read_metadata, with_new_uuid, write_metadata
from harness.paths import files_under, local_path

ACCEPTED_FIXTURES = [
    "TableMetadataV1Valid",
    "TableMetadataV2Valid",
    "TableMetadataV2ValidMinimal",
    "TableMetadataV3ValidMinimal",
    "TableMetadataStatisticsFiles",
    "TableMetadataPartitionStatisticsFiles",
    "ValidViewMetadata",
    "ViewMetadataMultipleSQLsForDialect",
]
REJECTED_FIXTURES = [
    "TableMetadataUnsupportedVersion",
    "TableMetadataV1MissingSchemaType",
    "TableMetadataV2CurrentSchemaNotFound",
    "TableMetadataV2MissingLastPartitionId",
    "TableMetadataV2MissingPartitionSpecs",
    "TableMetadataV2MissingSchemas",
    "TableMetadataV2MissingSortOrder",
    "ViewMetadataMissingLocation",
    "ViewMetadataMissingCurrentVersion",
    "ViewMetadataInvalidCurrentSchema",
    "ViewMetadataInvalidCurrentVersion",
]


@pytest.fixture
def adopted(namespace):
    """The name to register under."""
    return namespace.table("adopted")


@pytest.fixture
def foreign(table):
    """The metadata of a table that the catalog does not have."""
    table.append()
    return with_new_uuid(table.metadata())


@pytest.fixture
def register_fixture(namespace, upstream_fixtures, free_directory):
    """Registers one of Iceberg's fixtures, moved into the warehouse."""

    def register(name: str):
        metadata = json.loads((upstream_fixtures / f"{name}.json").read_text())
        content = metadata if "location" in metadata else json.dumps(metadata).encode()
        relation = namespace.view() if "View" in name else namespace.table()
        return relation, relation.register(write_metadata(free_directory, content))

    return register


@pytest.mark.parametrize("name", ACCEPTED_FIXTURES)
def test_icebergs_valid_fixtures_are_registered_and_take_commits(register_fixture, name):
    relation, reply = register_fixture(name)
    reply.ok()
    assert relation.set_properties({"a": "1"}).ok()["metadata"]["properties"]["a"] == "1"


@pytest.mark.parametrize("name", REJECTED_FIXTURES)
def test_icebergs_invalid_fixtures_are_refused(register_fixture, name):
    relation, reply = register_fixture(name)
    reply.error(400)
    assert not relation.exists()


@pytest.mark.parametrize(
    ("name", "next_number"),
    [
        ("00007-a.metadata.json", "00008"),
        ("00007-a.gz.metadata.json", "00008"),
        ("00007-a.metadata.json.gz", "00008"),
        ("v7.metadata.json", "00000"),
    ],
)
def test_a_file_is_registered_as_it_is_and_commits_go_on_from_it(
    adopted, foreign, free_directory, name, next_number
):
    location = write_metadata(free_directory, foreign, name)

    registered = adopted.register(location).ok()

    assert (registered["metadata-location"], registered["metadata"]) == (location, read_metadata(location))
    assert files_under(free_directory) == {local_path(location)}
    adopted.append()
    assert local_path(adopted.metadata_location()).name.startswith(f"{next_number}-")
    assert adopted.metadata()["metadata-log"][-1]["metadata-file"] == location


def test_the_metadata_of_an_early_writer_is_completed_by_its_first_commit(adopted, free_directory):
    snapshot = build.members(
        snapshot_id=5, timestamp_ms=1500000000000, manifests=[f"{free_directory}/m.avro"]
    )
    early = build.members(
        format_version=1,
        last_updated_ms=1500000000000,
        last_column_id=2,
        schema=build.struct(*build.schema()["fields"]),
        partition_spec=[build.partition_field(2, "name")],
        current_snapshot_id=5,
        snapshots=[snapshot],
    )
    adopted.register(write_metadata(free_directory, early)).ok()

    metadata = adopted.set_properties({"a": "1"}).ok()["metadata"]

    assert build.head_of(metadata) == 5
    assert metadata["snapshots"] == [snapshot]
    assert metadata["partition-specs"][0]["fields"] == [build.partition_field(2, "name", field_id=1000)]


def test_unknown_members_survive_commits(adopted, foreign, free_directory):
    foreign["x-vendor"] = {"list": [1, 2.5, None]}
    foreign["snapshots"][0]["x-note"] = "kept"
    adopted.register(write_metadata(free_directory, foreign)).ok()

    adopted.append()

    written = read_metadata(adopted.metadata_location())
    assert (written["x-vendor"], written["snapshots"][0]) == (foreign["x-vendor"], foreign["snapshots"][0])


def test_a_missing_file_is_named(adopted, free_directory):
    location = f"file://{free_directory}/1.metadata.json"
    adopted.register(location).error(404, "NotFoundException", says=location)


@pytest.mark.parametrize("content", [b"", b"PAR1", b"{}", b"[]", b'{"format-version": 2'])
def test_a_file_that_is_no_metadata_is_refused(adopted, free_directory, content):
    adopted.register(write_metadata(free_directory, content)).error(400)


def test_a_damaged_gzip_file_is_refused(adopted, foreign, free_directory):
    location = write_metadata(free_directory, foreign, "1.gz.metadata.json")
    local_path(location).write_bytes(local_path(location).read_bytes()[:-20])
    adopted.register(location).error(400)


def test_a_file_of_the_other_kind_is_refused(namespace, foreign, view, free_directory):
    namespace.view("new").register(write_metadata(free_directory / "a", foreign)).error(400)
    namespace.table("new").register(write_metadata(free_directory / "b", view.metadata())).error(400)


def test_registering_needs_a_namespace_and_a_free_name(namespace, table, view, foreign, free_directory):
    location = write_metadata(free_directory, foreign)
    namespace.child("missing").table().register(location).error(404, "NoSuchNamespaceException")
    table.register(location).error(409, "AlreadyExistsException", says=f"Table already exists: {table}")
    namespace.table(view.name).register(location, overwrite=True).error(409, "AlreadyExistsException")


def test_overwrite_repairs_a_table_whose_current_file_is_gone(table, peer):
    earlier = table.load().ok()
    local_path(table.via(peer).set_properties({"a": "1"}).ok()["metadata-location"]).unlink()

    table.register(earlier["metadata-location"], overwrite=True).ok()

    assert table.via(peer).load().ok() == earlier
    table.append()


def test_overwrite_can_put_another_table_under_the_name(table, foreign, free_directory):
    table.register(write_metadata(free_directory, foreign), overwrite=True).ok()
    assert table.metadata()["table-uuid"] == foreign["table-uuid"]


def test_overwrite_needs_nothing_to_overwrite(adopted, foreign, free_directory):
    adopted.register(write_metadata(free_directory, foreign), overwrite=True).ok()
    assert adopted.exists()


def test_a_dropped_relation_comes_back_by_registering_its_file(relation):
    before = relation.load().ok()
    relation.drop().ok(204)
    relation.register(before["metadata-location"]).ok()
    assert relation.load().ok() == before


def test_unregister_returns_the_last_state_and_touches_no_file(table):
    last, directory = table.set_properties({"a": "1"}).ok(), table.directory()
    files = files_under(directory)

    assert table.unregister().ok() == last

    table.unregister().error(404, "NoSuchTableException")
    table.set_properties({"a": "2"}).error(404, "NoSuchTableException")
    assert files_under(directory) == files


def test_unregister_holds_every_commit_that_was_acknowledged(table, peer, background):
    keys = [f"key{number}" for number in range(24)]
    commits = {key: background.submit(table.via(peer).set_properties, {key: ""}) for key in keys}
    commits[keys[4]].result()

    properties = table.unregister().ok()["metadata"]["properties"]

    for key, commit in commits.items():
        assert commit.result().status == (200 if key in properties else 404)


def test_an_overwrite_that_expects_a_file_loses_to_a_commit_before_its_swap(table, proxied, overtake):
    first = table.metadata_location()
    second = table.set_properties({"a": "1"}).ok()["metadata-location"]

    def overwrite(expected):
        return table.via(proxied).register(first, overwrite=True, expected_metadata_location=expected)

    overtake(overwrite, second, rival=table.append).error(409, "CommitFailedException", says=second)
    assert table.metadata()["snapshots"]
    assert overwrite(table.metadata_location()).ok()["metadata-location"] == first
