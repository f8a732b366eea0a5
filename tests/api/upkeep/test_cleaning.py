"""The removal of orphan files."""

import pytest

from harness import build
from harness.catalog import made
from harness.lake import Lake, manifests_of, needed_by
from harness.paths import files_under, local_path
from harness.upkeep import backdate, run_job


def test_only_old_files_that_nothing_names_go(table, lake):
    table.set_properties({"write.metadata.previous-versions-max": "2"}).ok()
    lake.append(2)
    statistics = build.statistics(table.metadata(), lake.overwrite()["snapshot-id"])
    lake.write(statistics["statistics-path"], b"x")
    table.update(build.update("set-statistics", statistics=statistics)).ok()
    lake.prepare([lake.new_file()])
    lake.new_file("data/_hour=3/é +%41.parquet")
    backdate(before := lake.on_disk())
    backdate([young := local_path(lake.new_file())], days=2.9)

    dry = run_job(table, "clean", dry_run=True)["progress"]
    assert set(map(local_path, dry["paths"])) == before - needed_by(table)
    assert lake.on_disk() == before | {young}

    assert run_job(table, "clean")["progress"]["files"] == dry["files"] == 7
    assert lake.on_disk() == needed_by(table) | {young}


def test_hidden_files_are_other_tools(table, lake):
    for name in ("_delta_log/0.json", "data/_SUCCESS", "data/.a.crc", "_a=b", "metadata/version-hint.text"):
        lake.new_file(name)
    backdate(before := lake.on_disk())
    run_job(table, "clean")
    assert lake.on_disk() == before


LEFT_BY_WRITERS = [
    *(f"data/day=1/a.{kind}" for kind in ("parquet", "orc", "avro", "puffin")),
    "data/0101/0110/1001/10110010/a.parquet",
    *(f"metadata/{name}" for name in ("m0.avro", "1.stats", "1.puffin", "partition-stats-1.parquet")),
]
LEFT_BY_PEOPLE = [
    "notes.txt",
    "a.parquet",
    "landing/a.parquet",
    "database/a.parquet",
    "copy/data/a.parquet",
    "data/export.csv",
    "data/a.parquet.bak",
    "data/00001.metadata.json",
    "metadata/README",
    "metadata/schema.json",
    "metadata/sample.parquet",
    "metadata/backup/m0.avro",
]


def test_only_what_writers_leave_goes_and_the_rest_is_reported(table, lake):
    lake.commit([lake.new_file("landing/added.parquet")])
    for name in LEFT_BY_WRITERS:
        lake.new_file(name)
    theirs = {local_path(lake.new_file(name)) for name in LEFT_BY_PEOPLE}
    backdate(lake.on_disk())

    progress = run_job(table, "clean")["progress"]
    assert lake.on_disk() == needed_by(table) | theirs
    assert progress["files"] == len(LEFT_BY_WRITERS)
    assert progress["unrecognised"]["files"] == len(theirs)
    assert set(map(local_path, progress["unrecognised"]["paths"])) == theirs


@pytest.mark.parametrize("data_path", ["t", "rows"])
def test_a_data_path_may_hold_other_things(namespace, free_directory, data_path):
    table = made(namespace.table(), location=f"file://{free_directory}/t")
    table.set_properties({"write.data.path": f"file://{free_directory}/{data_path}"}).ok()
    orphans = ["a.parquet", "day=1/a.parquet", "0101/0110/1001/10110010/sales/t/day=1/a.parquet"]
    others = ["landing/b.parquet", "0101/0110/1001/10110010/sales/other/b.parquet", "notes.txt"]
    for name in orphans + others:
        Lake(table).write(str(free_directory / data_path / name), b"x")
    backdate(files_under(free_directory))
    run_job(table, "clean")
    assert files_under(free_directory) == needed_by(table) | {free_directory / data_path / n for n in others}


def test_the_folders_of_an_earlier_location_are_cleaned(table, lake, free_directory):
    orphan, note = local_path(lake.new_file()), local_path(lake.new_file("notes.txt"))
    table.update(build.update("set-location", location=f"file://{free_directory}")).ok()
    backdate([orphan, note])
    run_job(table, "clean")
    assert (orphan.exists(), note.exists()) == (False, True)


def test_every_location_of_the_table_is_cleaned_and_no_other(namespace, free_directory):
    lake = Lake(made(namespace.table(), location=f"file://{free_directory}/t"))
    lake.table.set_properties({"write.data.path": f"file://{free_directory}/rows"}).ok()
    neighbour = Lake(made(namespace.table("neighbour"), location=f"file://{free_directory}/t2"))
    neighbour.new_file()
    orphans = {free_directory / "t/data/orphan.parquet", free_directory / "rows/orphan.parquet"}
    for path in (*orphans, free_directory / "beside.parquet", free_directory / "rows/used.parquet"):
        lake.write(str(path), b"x")
    lake.commit([f"file://{free_directory}/rows/used.parquet"])
    backdate(before := files_under(free_directory))
    run_job(lake.table, "clean")
    assert files_under(free_directory) == before - orphans


def test_links_stay_and_so_does_what_they_lead_to(table, lake, tmp_path):
    (tmp_path / "outside").write_text("x")
    real = local_path(lake.new_file("data/real.parquet"))
    targets = {
        "data/out.parquet": tmp_path,
        "data/alias.parquet": real,
        "data/broken.parquet": tmp_path / "absent",
    }
    for name, target in targets.items():
        (table.directory() / name).symlink_to(target)
    lake.commit([f"{lake.location}/data/alias.parquet"])
    backdate([*table.directory().rglob("*"), tmp_path / "outside"])

    assert run_job(table, "clean")["progress"]["files"] == 0
    assert all((table.directory() / name).is_symlink() for name in targets)
    assert real.exists()
    assert (tmp_path / "outside").exists()


@pytest.mark.parametrize(
    "spelling", ["s3://alias/t/data/a b.parquet", "data/a%20b.parquet", "hdfs://n/a b.parquet"]
)
def test_a_file_that_may_be_meant_by_another_path_stays(table, lake, spelling):
    file = lake.new_file("data/a b.parquet")
    lake.commit([spelling])
    backdate(lake.on_disk())
    run_job(table, "clean")
    assert local_path(file).exists()


@pytest.mark.parametrize("harm", ["gone", "damaged", "foreign"])
def test_when_anything_cannot_be_read_nothing_goes(table, lake, harm):
    manifest = local_path(manifests_of(lake.append())[0])
    lake.overwrite()
    lake.new_file()
    if harm == "foreign":
        theirs = Lake(made(table.namespace.table("other"))).append()
        table.commit(build.append(table.metadata(), manifest_list=theirs["manifest-list"])).ok()
    else:
        manifest.unlink() if harm == "gone" else manifest.write_bytes(manifest.read_bytes()[:-1])
    backdate(before := lake.on_disk())
    assert "Cannot read the manifest" in run_job(table, "clean", "failed")["error"]
    assert lake.on_disk() == before


def test_more_files_than_one_batch_holds(table, lake):
    lake.append(600)
    for _ in range(1500):
        lake.new_file()
    backdate(lake.on_disk())
    assert run_job(table, "clean")["progress"]["bytes"] == 1500
    assert lake.on_disk() == needed_by(table)
