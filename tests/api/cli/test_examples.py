"""The commands that the manual's pages show, run by a shell in their order, on a small catalog.

A bucket becomes a folder, another host becomes a mock, and what is in square brackets is left out.
"""

import gzip
import json
import os
import re
import subprocess
from datetime import date
from pathlib import Path

import pytest

from harness import manual
from harness.access import BOOTSTRAP, SECRET_KEY
from harness.environment import product_environment
from harness.loading import parquet_bytes
from harness.oidc import AUDIENCE, DeviceProvider
from harness.paths import CHECKOUT, growler_binary
from harness.waiting import PATIENCE_S
from harness.web import Mock, Response

# Other tests run these pages, and every line that starts a daemon.
ELSEWHERE = {"clients", "deployment", "operations", "tutorial"}

ORDERS = "id,amount,day\n1,20,2026-01-01\n"
SCENE = """
growler namespace create sales --property owner=finance
growler table load sales.orders first.csv --create
"""
PEOPLE = "growler principal create ana; growler grant read --on warehouse:default --to ana"
TO_DROP = "growler table drop sales.orders"
NEW_JOB = "ID=$(growler table clean sales.orders --dry-run --no-wait --json | first job-id)"

# What must have happened before the first line of a page that has these words.
BEFORE = {
    "access --on": PEOPLE,
    "table create sales.orders --like": TO_DROP,
    "branch create": "growler table load sales.orders orders.csv",
    "--to-time": "NOW=$(date -u +%FT%T.%3NZ); growler table load sales.orders first.csv --again",
    "orders.csv --create": TO_DROP,
    "events?cursor": "CURSOR=$(curl $EVENTS?last=0 | first next-cursor)",
    '"upload:ID"': "ID=$(curl -T orders.csv $TABLE/uploads | first source | cut -d: -f2)",
    "schedule remove": "ID=$(growler schedule list sales.orders --json | first schedules id)",
    "mask set": f"""{PEOPLE}; growler namespace create hr
        growler table create hr.people --columns 'email string, salary long, region string'
        for role in hr-admins payroll eu-analysts; do growler role create $role; done""",
    "group map": "growler role create analysts",
    "--credential-file": "growler principal create etl --principal-secret $(cut -d: -f2 etl.txt)",
    "table dropped": TO_DROP,
    "table purge": TO_DROP,
    "--upkeep auto": "growler table load sales.orders orders.csv --create",
    "namespace:logs": "growler namespace create logs; growler table create sales.scratch --columns 'id long'",
    "jobs follow": NEW_JOB,
    "jobs cancel": f"hold_jobs; {NEW_JOB}",
    "jobs files": f"growler jobs resume; {NEW_JOB}; growler jobs follow $ID",
}

# Pages about one machine show curl without a token.
OPEN = {"cli", "events", "loading", "planning"}

PRELUDE = """
set -euo pipefail
curl() { command curl --silent --show-error --fail-with-body "$@"; }
first() { python -c '
import json, sys
value = json.load(sys.stdin)[sys.argv[1]]
print(value[0][sys.argv[2]] if sys.argv[2:] else value)' "$@"; }
first_line_of() { read -r < <(exec "$@") && kill $!; }
hold_jobs() { psql "$DATABASE" -Xq -c "UPDATE growler.confirmed_database SET identity = 'x'"; }
EVENTS=$GROWLER_URL/management/v1/events
"""


def commands_of(page: Path) -> list[str]:
    lines = manual.commands(page, "growler (?!serve)|curl|TABLE=")
    return [re.sub(r" \[--.*?\](?= |$)", "", line) for line in lines]


PAGES = [
    page for page in sorted(CHECKOUT.glob("docs/*.md")) if page.stem not in ELSEWHERE and commands_of(page)
]


def script_for(page: Path, replacements: dict[str, str]) -> str:
    waiting, lines = dict(BEFORE), []
    for command in commands_of(page):
        lines += [waiting.pop(words) for words in list(waiting) if words in command]
        for old, new in replacements.items():
            command = re.sub(old, new, command)
        lines.append(command)
    return PRELUDE + SCENE + "\n".join(lines)


def save_files(folder: Path, provider: DeviceProvider):
    files = {
        "first.csv": "id,amount,day\n0,5,2025-12-31\n",
        "orders.csv": ORDERS,
        "landing/orders/2026-01.csv.gz": gzip.compress(ORDERS.encode()),
        "lake/incoming/a.parquet": parquet_bytes({"id": [1], "amount": [2], "day": [date(2026, 1, 1)]}),
        "issuers.yaml": json.dumps({"corp": {"url": provider.url, "audience": AUDIENCE, "client-id": "cli"}}),
        "etl.txt": "etl:the-secret-of-etl-0123",
        "key.txt": "key",
        "password.txt": "password",
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


@pytest.fixture(scope="module")
def provider():
    with DeviceProvider() as running:
        yield running


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_pages_examples_work(cluster, provider, page):
    folder, credential = cluster.directory, None if page.stem in OPEN else BOOTSTRAP
    save_files(folder, provider)
    daemon = cluster.start(
        secret_key=SECRET_KEY,
        import_location=[folder / "landing", folder / "lake"],
        **({"bootstrap_credential": credential, "issuers": folder / "issuers.yaml"} if credential else {}),
    )
    with Mock(lambda _: Response()) as host:
        replacements = {
            r"https://catalog\.example|http://127\.0\.0\.1:8181": daemon.url,
            r"https://[\w.]+\.example[\w.:]*": host.url,
            "s3://": f"file://{folder}/",
            r'"upload:ID"': "\"upload:'$ID'\"",
            r" ID\b": " $ID",
            "cursor=[\\w-]+&wait=30": "cursor=$CURSOR&wait=1",
            r"--to-time \S+": "--to-time $NOW",
            "^(?=growler history --follow)": "first_line_of ",
            "^growler login": "GROWLER_CREDENTIAL= growler login",
        }
        variables = {
            "GROWLER_URL": daemon.url,
            "GROWLER_CREDENTIAL": credential,
            "DATABASE": cluster.database.url,
        }
        variables |= {"HOME": folder, "PATH": f"{growler_binary().parent}:{os.environ['PATH']}"}
        result = subprocess.run(
            ["bash", "-xc", script_for(page, replacements)],
            cwd=folder,
            env=product_environment(variables),
            capture_output=True,
            text=True,
            timeout=5 * PATIENCE_S,
        )
    assert result.returncode == 0, result.stderr[-1500:] + result.stdout[-500:]
