"""Where the tests find the checkout, the binary, and Iceberg's own data files."""

import os
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]

# Optional: copies of Iceberg's OpenAPI file and metadata fixtures, kept beside the checkout.
UPSTREAM_DATA = CHECKOUT.parent / "shared" / "data"


def growler_binary() -> Path:
    try:
        return Path(os.environ["GROWLER_BINARY"]).resolve(strict=True)
    except KeyError:
        raise RuntimeError("use tests/run, or set GROWLER_BINARY to the binary to test") from None


def local_path(location: str) -> Path:
    """The file that a `file:` location names."""
    return Path("/" + location.removeprefix("file:").lstrip("/"))


def files_under(directory: Path) -> set[Path]:
    return {Path(folder, name) for folder, _, names in os.walk(directory) for name in names}
