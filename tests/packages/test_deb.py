"""The Debian package, in a bare Debian that systemd has booted."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import manual
from harness.environment import NO_CLOUD
from harness.paths import CHECKOUT
from packages import tutorial
from packages.debian import Debian

pytestmark = pytest.mark.timeout(3600)

INSTALL = "apt-get update -qq; DEBIAN_FRONTEND=noninteractive apt-get install -yqq --no-install-recommends"
AS_ADMIN = "export GROWLER_CREDENTIAL_FILE=/etc/growler/bootstrap-credential;"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """With the package, which GROWLER_DEB may name so that none is built."""
    folder = tmp_path_factory.mktemp("shared")
    folder.chmod(0o777)
    package = os.environ.get("GROWLER_DEB") or subprocess.check_output(
        [CHECKOUT / "tools/make-deb"], text=True
    )
    shutil.copy(package.strip(), folder / "growler.deb")
    return folder


@pytest.fixture(scope="module")
def debian(shared):
    # Not in pytest's folder, which may be in memory and allow no device files.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as work, Debian(Path(work) / "root", shared) as system:
        # Alone at first, so that no other package brings a library that it fails to name.
        system.prepare(f"{INSTALL} /mnt/growler.deb; growler --version; /usr/libexec/growler/duckdb -version")
        system.prepare(f"{INSTALL} postgresql curl systemd dbus")
        with system.booted():
            yield system


def test_the_package_starts_nothing_by_itself(debian):
    state = debian.run("systemctl show growler --property=ActiveState,UnitFileState")
    assert set(state.split()) == {"ActiveState=inactive", "UnitFileState=disabled"}
    assert debian.run("systemd-analyze verify --man=no growler.service 2>&1") == ""
    assert debian.run("growler --version") == debian.run("dpkg-query -Wf '${Package} ${Version}' growler")
    assert ".TH GROWLER 1" in debian.run("zcat /usr/share/man/man1/growler.1.gz")


def test_duckdb_comes_with_its_licence(debian):
    assert "Permission is hereby granted" in debian.run("cat /usr/share/doc/growler/copyright.duckdb")


def test_a_start_with_a_mistake_in_the_settings_fails(debian):
    debian.run("echo GROWLER_CACHE_SIZE=plenty >>/etc/default/growler")
    assert debian.run("systemctl start growler 2>/dev/null || echo failed") == "failed"
    debian.run("sed -i '$d' /etc/default/growler; systemctl reset-failed growler")


def test_a_user_runs_the_tutorial(debian, shared):
    tutorial.prepare(shared)
    debian.run("useradd --create-home ada")
    debian.run(
        "cd; cp -r /mnt/samples .; bash /mnt/tutorial.sh; cp with-note rolled-back job loaded-again /mnt",
        "ada",
    )
    tutorial.check(shared)


def test_the_service_loads_rows_and_keeps_them_through_an_upgrade_and_a_purge(debian):
    defaults = "\n".join(f"{name}={value}" for name, value in NO_CLOUD.items())
    lines = manual.commands("docs/deployment.md", r"sudo systemctl|export .*/etc/growler|growler whoami")
    debian.run(f"echo '{defaults}' >>/etc/default/growler")
    assert "catalog-admin" in debian.run("\n".join(lines).replace("sudo ", ""))
    assert debian.run("curl -so /dev/null -w '%{http_code}' http://127.0.0.1:8181/v1/config") == "401"
    assert "denied" in debian.run("cat /etc/growler/bootstrap-credential 2>&1 || true", "nobody")

    debian.run(f"{AS_ADMIN} printf 'id\\n7\\n' >/tmp/a.csv; growler namespace create a")
    debian.run(f"{AS_ADMIN} growler table create a.t --like /tmp/a.csv; growler table load a.t /tmp/a.csv")
    before = debian.run("systemctl show growler --property=MainPID")
    debian.run("dpkg --install /mnt/growler.deb")
    assert debian.run("systemctl show growler --property=MainPID") != before
    assert debian.run(f"{AS_ADMIN} growler table preview a.t").split() == ["id", "7"]

    debian.run("systemctl stop growler")
    assert debian.run("systemctl show growler --property=Result") == "Result=success"
    assert "are kept" in debian.run("dpkg --purge growler")
    debian.run(
        f"dpkg --install /mnt/growler.deb; echo '{defaults}' >>/etc/default/growler; systemctl start growler"
    )
    assert debian.run(f"{AS_ADMIN} growler table preview a.t").split() == ["id", "7"]
