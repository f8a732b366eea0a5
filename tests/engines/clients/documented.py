"""Reads the configurations in docs/clients.md."""

import re

from harness import manual
from harness.access import Principal
from harness.paths import CHECKOUT

DOCUMENTED_URL = "http://127.0.0.1:8181"
PAGE = CHECKOUT / "docs" / "clients.md"


def configuration(
    engine: str, url: str = DOCUMENTED_URL, *, holding: str = "", principal: Principal | None = None
) -> str:
    """The first block under the engine's heading that holds the text, pointed at `url`."""
    blocks = manual.blocks(PAGE, heading=engine)
    block = next(block for block in blocks if holding in block).replace(DOCUMENTED_URL, url)
    return block.replace("<id>", principal.name).replace("<secret>", principal.secret) if principal else block


def properties(engine: str, url: str = DOCUMENTED_URL, **choice) -> dict[str, str]:
    return dict(line.split("=", 1) for line in configuration(engine, url, **choice).splitlines())


def statements(engine: str, url: str = DOCUMENTED_URL, **choice) -> list[str]:
    return configuration(engine, url, **choice).strip().removesuffix(";").split(";")


def version(engine: str) -> str:
    """The version that the page calls tested."""
    return re.search(rf"^\| \[{engine}\]\S+ \| (\S+) \|", PAGE.read_text(), re.MULTILINE)[1]
