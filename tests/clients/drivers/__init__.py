"""The clients, each configured as docs/clients.md says, and signed in as one principal."""

import json
import os
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from pathlib import Path

from engines.installed import JAVA_OPTIONS, NO_WAY_OUT
from harness.catalog import Table
from harness.environment import DEAD_END, product_environment
from harness.orders import ORDERS
from harness.waiting import PATIENCE_S

# A JVM takes its time on a busy machine.
LONG_PATIENCE_S = 4 * PATIENCE_S


class ClientError(Exception):
    """What the client said when it gave up."""


class Driver(ABC):
    """Rows are those of `harness.orders`."""

    @abstractmethod
    def append(self, table: Table, rows: list[dict]): ...

    @abstractmethod
    def scan(self, table: Table) -> Iterable[dict]:
        """The rows as JSON has them, in any order."""

    def read(self, table: Table) -> list[dict]:
        typed = (
            row | {"order_date": date.fromisoformat(row["order_date"]), "amount": Decimal(str(row["amount"]))}
            for row in self.scan(table)
        )
        return sorted(typed, key=lambda row: row["order_id"])


def installed(name: str) -> Path:
    try:
        return Path(os.environ["CLIENTS_HOME"]) / name
    except KeyError:
        raise RuntimeError("use `tests/run clients`, which installs the clients") from None


def java(jars: str, *arguments) -> list:
    """Runs Java with one profile of java/pom.xml, and our own classes, on the class path."""
    class_path = f"{installed(jars)}/*:{installed('classes')}"
    return ["java", *JAVA_OPTIONS, *NO_WAY_OUT, "-cp", class_path, *arguments]


def run(command: list, variables: dict | None = None, **options) -> str:
    """Runs a program without cloud keys, behind a proxy that does not exist. Returns its output."""
    proxies = {"http_proxy": DEAD_END, "https_proxy": DEAD_END}
    environment = product_environment(proxies | (variables or {}))
    done = subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=LONG_PATIENCE_S, **options
    )
    if done.returncode:
        raise ClientError(done.stderr)
    return done.stdout


def to_lines(rows: Iterable[dict]) -> str:
    return "".join(f"{json.dumps(row, default=str)}\n" for row in rows)


def from_lines(text: str) -> list[dict]:
    return [json.loads(line) for line in text.splitlines()]


def sql_values(rows: list[dict]) -> str:
    return ", ".join(
        "({order_id}, CAST('{order_date}' AS DATE), '{product}', {amount})".format_map(row) for row in rows
    )


def named(rows: Iterable[tuple]) -> list[dict]:
    return [dict(zip(ORDERS.column_names, row, strict=True)) for row in rows]
