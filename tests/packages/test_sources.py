"""Growler built as the manual says, from a git URL and from the archive. Both hold the last commit."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import manual
from harness.environment import product_environment
from harness.network import LOOPBACK, free_port
from harness.paths import CHECKOUT
from harness.postgres import unprivileged, unprivileged_directory
from packages import tutorial

pytestmark = pytest.mark.timeout(3600)


def run(line: str, folder: Path):
    # With this, ccache compiles once for both.
    subprocess.run(line, shell=True, cwd=folder, env=os.environ | {"CCACHE_BASEDIR": str(folder)}, check=True)


def from_git(work: Path) -> Path:
    subprocess.run(["git", "clone", "--quiet", CHECKOUT.as_uri(), work / "clone"], check=True)
    return work / "clone"


def from_archive(work: Path) -> Path:
    clone = from_git(work)
    run("meson setup build/release && meson dist -C build/release --formats=gztar --no-tests", clone)
    [archive] = clone.glob("build/release/meson-dist/*.tar.gz")
    subprocess.run(["tar", "--extract", "--file", archive], cwd=work, check=True)
    return work / archive.name.removesuffix(".tar.gz")


@pytest.fixture
def home():
    folder = unprivileged_directory()
    yield folder
    shutil.rmtree(folder)


@pytest.mark.parametrize(("fetch", "page"), [(from_git, "README.md"), (from_archive, "docs/deployment.md")])
def test_an_installation_runs_the_tutorial_without_its_source(fetch, page, home):
    prefix = home / "prefix"
    with tempfile.TemporaryDirectory() as work:
        blanks = {"meson setup": f"meson setup --prefix={prefix}", "sudo ": ""}
        run(
            manual.filled_in(" && ".join(manual.commands(page, "(?:sudo )?meson")), blanks), fetch(Path(work))
        )
    assert [file.name for file in (prefix / "bin").iterdir()] == ["growler"]
    assert ".TH GROWLER 1" in (prefix / "share/man/man1/growler.1").read_text()

    tutorial.prepare(home)
    address = f"{LOOPBACK}:{free_port()}"
    variables = {
        "PATH": f"{prefix}/bin:/usr/bin:/bin",
        "GROWLER_LISTEN": address,
        "GROWLER_URL": f"http://{address}",
    }
    subprocess.run(
        ["bash", "tutorial.sh"], cwd=home, env=product_environment(variables), check=True, **unprivileged()
    )
    tutorial.check(home)
