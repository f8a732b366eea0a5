"""A catalog as plain-text files: its database, its warehouse, and the replies that it gave."""

import base64
import gzip
import json
import subprocess
from dataclasses import asdict, dataclass
from pathlib import Path

from harness.access import SECRET_KEY
from harness.client import Client
from harness.paths import CHECKOUT
from harness.postgres import Database, postgres_bin_dir
from harness.stores.memory_s3 import BUCKET, MemoryS3

HOME = CHECKOUT / "tests" / "api" / "saved"

# The one secret that a store is sent as it is, and so shows that it was decrypted.
TOKEN = "saved-session-token"


@dataclass
class Expected:
    secrets: dict[str, str]  # by principal
    replies: dict[str, dict[str, dict]]  # by principal and path


def daemon_settings(store: MemoryS3) -> dict:
    """The endpoint is in the environment, so that nothing saved depends on the machine."""
    return {
        "warehouse": f"s3://{BUCKET}/saved",
        "secret_key": SECRET_KEY,
        "history_retention": "36500d",
        "masked_copy_lifetime": "3650d",
        "env": {"AWS_ENDPOINT_URL_S3": store.url},
    }


def ask(client: Client, path: str) -> dict:
    """Leaves out what a release may word as it likes: an error's message, and hints for the client."""
    reply = client.get(path)
    body = {name: value for name, value in reply.json.items() if name not in ("error", "config")}
    return {"status": reply.status} | body


def dump(database: Database, *options: str) -> str:
    """Without comments, blank lines and psql's commands, which vary with the version of pg_dump."""
    command = [postgres_bin_dir() / "pg_dump", "--schema=growler", "--no-owner", *options, database.url]
    lines = subprocess.check_output(command, text=True).split("\n")
    noise = ("--", "\\restrict", "\\unrestrict", "SET transaction_timeout")
    return "".join(f"{line}\n" for line in lines if line and not line.startswith(noise))


def save(folder: Path, database: Database, store: MemoryS3, expected: Expected) -> None:
    files = {key: _to_text(key, content) for key, content in store.objects.items()}
    folder.mkdir(exist_ok=True)
    (folder / "database.sql").write_text(dump(database))
    for name, content in (("warehouse.json", files), ("expected.json", asdict(expected))):
        (folder / name).write_text(json.dumps(content, indent=1) + "\n")


def put_back(folder: Path, database: Database, store: MemoryS3) -> Expected:
    psql = [postgres_bin_dir() / "psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--single-transaction"]
    subprocess.run(
        [*psql, "-f", folder / "database.sql", database.url], stdout=subprocess.DEVNULL, check=True
    )
    for key, text in json.loads((folder / "warehouse.json").read_text()).items():
        store.objects[key] = _from_text(key, text)
    return Expected(**json.loads((folder / "expected.json").read_text()))


def _to_text(key: str, content: bytes) -> str:
    if key.endswith(".gz.metadata.json"):
        return gzip.decompress(content).decode()
    return (content if key.endswith(".json") else base64.b64encode(content)).decode()


def _from_text(key: str, text: str) -> bytes:
    if key.endswith(".gz.metadata.json"):
        return gzip.compress(text.encode())
    return text.encode() if key.endswith(".json") else base64.b64decode(text)
