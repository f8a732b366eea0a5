"""The examples of the README work as they are printed."""

import subprocess
import sys

from harness import manual
from harness.catalog import Namespace

DEFAULT_URL = "http://127.0.0.1:8181"


def example(language: str, daemon) -> str:
    """The first block in that language which talks to Growler, pointed at the test's daemon."""
    blocks = manual.blocks("README.md", language)
    return next(block for block in blocks if DEFAULT_URL in block).replace(DEFAULT_URL, daemon.url)


def test_the_pyiceberg_and_curl_examples_work(daemon):
    printed = subprocess.check_output([sys.executable, "-c", example("python", daemon)], text=True)
    assert "'order_id': 2" in printed

    printed = subprocess.check_output(["sh", "-ec", example("sh", daemon)], text=True)
    assert '"error"' not in printed
    orders = Namespace(daemon.client(), ("sales",)).table("orders")
    assert orders.metadata()["properties"]["owner"] == "finance"
