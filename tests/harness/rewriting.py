"""Rewrites a table's Avro files in place, as a careless writer or a failed upload would have left them."""

import json
import re
from collections.abc import Callable

import fastavro

from harness.paths import local_path


def rewrite(
    location: str, change: Callable = lambda record: None, reshape: Callable = lambda schema: None
) -> int:
    """Both functions change their argument. The result has a block for each record. Returns its length."""
    path = local_path(location)
    with path.open("rb") as file:
        reader = fastavro.reader(file)
        header, records = dict(reader.metadata), list(reader)
    schema = json.loads(header["avro.schema"])
    reshape(schema)
    for record in records:
        change(record)
    properties = {key: value for key, value in header.items() if not key.startswith("avro.")}
    with path.open("wb") as file:
        fastavro.writer(file, schema, records, metadata=properties, sync_interval=1)
    return path.stat().st_size


def rewrite_manifests(snapshot: dict, **how):
    """As `rewrite`, for all of a snapshot's manifests. Its list gets their new lengths."""

    def rewrite_one(listed):
        listed["manifest_length"] = rewrite(listed["manifest_path"], **how)

    rewrite(snapshot["manifest-list"], rewrite_one)


def cuts_of(location: str) -> list[bytes]:
    """Each shorter file that is still valid Avro, from the header alone upwards."""
    whole = local_path(location).read_bytes()
    return [whole[: marker.end()] for marker in re.finditer(re.escape(whole[-16:]), whole)][:-1]
