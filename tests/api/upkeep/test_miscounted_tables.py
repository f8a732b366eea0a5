"""Snapshots whose summaries count more files than their lists: by mistake, or because the list is cut."""

import pytest

from harness.lake import MANIFEST_FILE, data_file, decode, encode, manifests_of, needed_by, rows_of
from harness.paths import local_path
from harness.upkeep import backdate, run_job


def cut_last_manifest_from(snapshot: dict):
    location = snapshot["manifest-list"]
    local_path(location).write_bytes(encode(MANIFEST_FILE, decode(location)[:-1]))


def test_too_many_delete_files_keep_no_data_file(table, lake):
    lake.append(2)
    body = lake.prepare([lake.new_file()], replace=True)
    body["updates"][0]["snapshot"]["summary"]["total-delete-files"] = "1000"
    table.commit(body).ok()
    assert run_job(table, "expire")["progress"]["snapshots"] == 1
    lake.prepare([lake.new_file()])
    backdate(lake.on_disk())
    run_job(table, "clean")
    assert lake.on_disk() == needed_by(table)


def test_too_many_data_files_keep_only_the_manifests_that_could_be_missing(table, lake):
    large, small = lake.append(3), lake.overwrite(2)
    doubtful = manifests_of(small)[-1]
    kept, freed = rows_of(small), rows_of(large)
    body = lake.prepare([lake.new_file()], replace=True)
    body["updates"][0]["snapshot"]["summary"]["total-data-files"] = "3"
    table.commit(body).ok()

    assert doubtful in run_job(table, "expire")["progress"]["doubtful"]["paths"]
    assert [local_path(file).exists() for file in kept + freed] == [True] * 2 + [False] * 3


@pytest.mark.parametrize("content", [0, 1])
def test_a_list_that_is_cut_after_its_parent_expired_costs_no_file(table, lake, content):
    lake.append()
    lake.commit([data_file(lake.new_file(), content=content)])
    body = lake.prepare()
    head = body["updates"][0]["snapshot"]
    head["summary"] |= {"total-data-files": str(2 - content), "total-delete-files": str(content)}
    table.commit(body).ok()
    run_job(table, "expire")
    needed, orphan = needed_by(table), local_path(lake.new_file())

    cut_last_manifest_from(head)
    backdate(lake.on_disk())
    assert run_job(table, "clean")["progress"]["doubtful"]["files"] == 1
    assert (lake.on_disk(), orphan.exists()) == (needed, False)


def test_a_cut_that_its_summary_does_not_show_costs_no_file(table, lake):
    lake.append(3)
    head = lake.overwrite(2)
    lost = {local_path(file) for file in [*rows_of(head), *manifests_of(head)]}
    cut_last_manifest_from(head)
    backdate(lake.on_disk())
    for kind in ("expire", "clean"):
        run_job(table, kind)
    assert lost <= lake.on_disk()


@pytest.mark.parametrize("kind", ["expire", "clean"])
def test_a_list_that_is_shown_to_be_cut_stops_the_job(table, lake, kind):
    lake.append()
    cut_last_manifest_from(head := lake.append())
    backdate(before := lake.on_disk())
    assert f"{head['manifest-list']} is cut short" in run_job(table, kind, "failed")["error"]
    assert lake.on_disk() == before
