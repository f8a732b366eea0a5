"""Manifest entries with counts, for `Lake.commit`, and the request that counts a table's rows."""

from harness import build
from harness.catalog import PREFIX, Table
from harness.client import Reply
from harness.lake import data_file
from harness.upkeep import WAREHOUSE

POSITION_DELETES = 1
DELETED_PATH_FIELD_ID = 2147483546
DUCKDB_PATH_FIELD_ID = 2147483646


def rows_file(location: str, count: int) -> dict:
    return data_file(location) | {"record_count": count}


def position_deletes(
    location: str, count: int, about: str | None = None, field_id: int = DELETED_PATH_FIELD_ID
) -> dict:
    """Without `about`, the manifest does not say which data files it names."""
    bounds = about and [{"key": field_id, "value": about.encode()}]
    members = {"record_count": count, "lower_bounds": bounds, "upper_bounds": bounds}
    return data_file(location, content=POSITION_DELETES) | members


def count_rows(table: Table, **query) -> Reply:
    path = f"{WAREHOUSE}{table.path.removeprefix(PREFIX)}/row-count"
    return table.client.get(path, query=build.members(**query))
