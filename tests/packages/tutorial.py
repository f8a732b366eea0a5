"""docs/tutorial.md as one script, for an installed `growler`. tests/engines follows it with query engines."""

import json
import subprocess
import sys
from pathlib import Path

from harness.tutorial import (
    ADD_COLUMN,
    ASK,
    CREATE,
    DROP_COLUMN,
    MAKE_SAMPLES,
    ORDER,
    ROLL_BACK,
    SERVE,
    SET_API,
)

SCRIPT = f"""set -eu
! command -v duckdb >/dev/null || {{ echo 'a duckdb on PATH would spoil this test'; exit 1; }}
{SERVE.strip()} >serve.log 2>&1 &
trap 'kill $! && wait $!' EXIT
until growler health; do kill -0 $! || {{ cat serve.log; exit 1; }}; sleep 0.2; done
{CREATE}
{ADD_COLUMN}
growler table preview sales.orders >with-note
{{ {DROP_COLUMN} }} >snapshots
first=$(grep -om1 '^[0-9]\\+' snapshots)
{ROLL_BACK.replace("SNAPSHOT_ID", "$first")}
growler table preview sales.orders >rolled-back
{SET_API}
job=$({ORDER} | sed 's/.*"job-id":"\\([^"]*\\).*/\\1/')
growler jobs follow $job
{ASK.replace("JOB_ID", "$job")} >job
growler table preview sales.orders >loaded-again
"""


def prepare(folder: Path):
    """Then `bash tutorial.sh` follows the page in that folder."""
    subprocess.run([sys.executable, "-c", MAKE_SAMPLES], cwd=folder, check=True)
    (folder / "tutorial.sh").write_text(SCRIPT)


def check(folder: Path):
    def rows(name):
        return sorted(" ".join(line.split()) for line in (folder / name).read_text().splitlines()[1:])

    assert rows("with-note") == ["1 ice null", "2 snow null", "3 hail gift", "4 ice null", "5 sleet urgent"]
    assert rows("rolled-back") == ["1 ice", "2 snow"]
    assert json.loads((folder / "job").read_text())["state"] == "done"
    assert rows("loaded-again") == ["1 ice", "1 ice", "2 snow", "2 snow"]
