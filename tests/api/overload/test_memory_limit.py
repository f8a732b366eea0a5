"""A daemon in a real cgroup. Where none can be made, the unit tests of cgroup.c and memory.c remain."""

import uuid
from contextlib import ExitStack
from pathlib import Path

import pytest

from harness.catalog import Namespace
from harness.daemon import Daemon
from harness.metrics import Metrics
from harness.waiting import wait_until

MB = 1024**2
LIMIT = 256 * MB


def own_group() -> tuple[Path, str]:
    """This process's memory cgroup, and the name of the file that limits one."""
    groups = dict(line.split(":", 2)[1:] for line in Path("/proc/self/cgroup").read_text().splitlines())
    if "memory" in groups:
        return Path(f"/sys/fs/cgroup/memory{groups['memory']}"), "memory.limit_in_bytes"
    return Path(f"/sys/fs/cgroup{groups.get('', '')}"), "memory.max"


@pytest.fixture
def confined():
    """Arguments for `subprocess` that put a child in a group whose parent has the limit."""
    own, limit_file = own_group()
    outer = own / f"growler-test-{uuid.uuid4().hex}"
    members = outer / "inner" / "cgroup.procs"
    with ExitStack() as made:
        try:
            for group in (outer, members.parent):
                group.mkdir()
                made.callback(group.rmdir)
            with (outer / limit_file).open("r+") as file:
                file.write(str(LIMIT))
        except OSError as error:
            pytest.skip(f"no cgroup can be made here: {error}")
        yield {"preexec_fn": lambda: members.write_text("0")}
        wait_until(lambda: not members.read_text(), "the group's processes to end")


def test_a_large_request_is_refused_under_a_limit_that_postgres_shares(confined, tmp_path):
    with Daemon(tmp_path, account=confined) as daemon:
        table = Namespace.fresh(daemon.client()).table()
        table.create().ok()

        greedy = b'{"updates":[' + b"{}," * 2 * MB + b"{}]}"  # 600 MB as a tree
        table.client.post(table.path, greedy).error(413, says="--memory-budget")

        table.append()
        metrics = Metrics(table.client)
        assert metrics("memory_budget_limit_bytes") + metrics("cache_limit_bytes") < LIMIT / 2
        assert [line["level"] for line in daemon.log() if line.get("memory_limit") == LIMIT] == ["info"]


def test_settings_that_outgrow_the_limit_are_kept_with_a_warning(confined, cluster):
    daemon = cluster.start(account=confined, memory_budget="1GB")
    assert Metrics(daemon.client())("memory_budget_limit_bytes") == 1024 * MB
    assert [line["level"] for line in daemon.log() if line.get("memory_limit") == LIMIT] == ["warning"]
