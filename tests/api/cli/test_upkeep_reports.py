"""What the commands that delete say of the files that they keep."""

import json

from harness.catalog import made
from harness.lake import Lake
from harness.upkeep import backdate


def test_a_cleaning_names_what_it_kept_and_for_whom(growler, namespace, table, lake):
    note, lent = lake.new_file("notes.txt"), lake.new_file()
    Lake(borrower := made(namespace.table("borrower"))).commit([lent])
    backdate(lake.on_disk())
    lines = growler(f"table clean {table}").splitlines()
    assert lines[:3] == [
        "Files deleted: 0 (0 bytes)",
        "Files left alone, as Iceberg's writers leave no such files there:",
        note,
    ]
    assert lines[-1].split() == ["default", str(borrower), "no", "1"]


def test_a_job_that_meets_an_unknown_change_lists_its_files(growler, table, lake):
    later = table.metadata() | {"last-updated-ms": 2**50}
    files = [f"{lake.location}/metadata/v{number}.metadata.json" for number in (2, 3)]
    for file in files:
        lake.write(file, json.dumps(later).encode())
    assert growler(f"table clean {table}", 1).splitlines()[1:3] == files
