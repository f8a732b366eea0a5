"""The examples of the manual, for tests that run that very text. A page is a path from the checkout."""

import re
import shlex
from pathlib import Path

from harness.access import SECRET_KEY
from harness.cluster import Cluster
from harness.daemon import Daemon
from harness.network import LOOPBACK
from harness.paths import CHECKOUT


def blocks(page: str | Path, language: str = r"\w+", heading: str | None = None) -> list[str]:
    """The fenced blocks of the page, or of the section under that heading."""
    text = (CHECKOUT / page).read_text()
    if heading:
        text = text.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def commands(page: str | Path, start: str) -> list[str]:
    """The indented lines that begin with that pattern, each with the lines that continue it."""
    return re.findall(
        rf"^    ((?:{start}).*)", (CHECKOUT / page).read_text().replace("\\\n", ""), re.MULTILINE
    )


def filled_in(text: str, blanks: dict) -> str:
    for blank, value in blanks.items():
        text = text.replace(blank, str(value))
    return text


def serve_as_typed(cluster: Cluster, line: str, env: dict | None = None, files: dict | None = None) -> Daemon:
    """Starts `growler serve …` beside these files. What the line leaves unsaid comes from variables."""
    defaults = {
        "GROWLER_LISTEN": f"{LOOPBACK}:0",
        "GROWLER_DATABASE_URL": cluster.database.url,
        "GROWLER_WAREHOUSE": cluster.warehouse,
        "GROWLER_SECRET_KEY": SECRET_KEY,  # a private database would come with one
    }
    daemon = cluster.add(
        arguments=shlex.split(line.removeprefix("growler serve ")),
        env=defaults | (env or {}),
        **dict.fromkeys(("listen", "database_url", "warehouse")),
    )
    daemon.directory.mkdir()
    for name, text in (files or {}).items():
        (daemon.directory / name).write_text(text)
    return daemon.start()
