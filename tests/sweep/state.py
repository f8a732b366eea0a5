"""All that a catalog has stored, in a form that can be compared between runs, and put back."""

import gzip
import re
import uuid
from dataclasses import dataclass
from pathlib import Path

from harness.access import SECRET_KEY
from harness.cluster import Cluster
from harness.paths import files_under

# What differs between two runs of the same request: UUIDs, times, random suffixes, and secrets.
VOLATILE = re.compile(
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r"|\d{4}-\d\d-\d\dT[\d:.]+"
    r"|\b\d{13}\b"
    rf"|\b(?:{SECRET_KEY.partition(':')[0]}:|whsec_)[\w+/=]+"
    r'|-[0-9a-f]{32}\b|"lag-ms": \d+'
    r"|AWS4-HMAC-SHA256 [^\"]+|\d{8}T\d{6}Z"
    r'|"(?:xid|secret_hash|client-secret|access_token|next-page-token)": ?"[^"]+"'
)
# Revisions that begin so were set from here, and stand for the one that was saved.
OUR_REVISION = "00000000-0000"


@dataclass(frozen=True)
class State:
    rows: frozenset[str]
    files: frozenset[tuple[str, str]]


class Checkpoint:
    """The database and the files below `directory`, as they are when it is made."""

    def __init__(self, cluster: Cluster, directory: Path):
        self._directory = directory
        self._connection = cluster.database.connect()
        self._connection.execute("SET session_replication_role = replica")  # no triggers or foreign keys
        self.make_caches_stale()
        listing = self._connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'growler'")
        tables = [name for (name,) in listing]
        for name in tables:
            self._connection.execute(f"CREATE TEMPORARY TABLE {name} AS TABLE growler.{name}")
        # The feed first, as a daemon that numbers the history takes it, or the two would deadlock.
        self._restoring = "LOCK growler.feed IN EXCLUSIVE MODE;" + ";".join(
            f"DELETE FROM growler.{name}; INSERT INTO growler.{name} TABLE pg_temp.{name}" for name in tables
        )
        # An aborted row only records that a change did not happen. Positions come in their own time.
        self._reading = " UNION ALL ".join(
            f"SELECT '{name} ' || (to_jsonb(row) - 'position')::text FROM growler.{name} AS row"
            + (" WHERE action <> 'aborted'" if name == "history" else "")
            for name in tables
            if name != "feed"
        )
        self._snapshot, self._rows = None, []
        self._files = {path: path.read_bytes() for path in files_under(directory)}
        self._folders = set(directory.rglob("*"))
        texts = [*self._read_rows(), *(text for file in self._read_files() for text in file)]
        self._known = {token for text in texts for token in VOLATILE.findall(text)}
        self._masked: dict[str, str] = {}
        self.state = self.read()

    def close(self) -> None:
        self._connection.close()

    def mask(self, text: str) -> str:
        """Blots out what is volatile, unless it was there at the checkpoint."""

        def replace(match: re.Match) -> str:
            if match[0].startswith(OUR_REVISION):
                return OUR_REVISION
            return match[0] if match[0] in self._known else "*"

        if text not in self._masked:
            self._masked[text] = VOLATILE.sub(replace, text)
        return self._masked[text]

    def read(self) -> State:
        files = ((self.mask(path), self.mask(content)) for path, content in self._read_files())
        return State(frozenset(map(self.mask, self._read_rows())), frozenset(files))

    def restore(self) -> None:
        self._connection.execute(self._restoring)
        self.restore_files()

    def restore_files(self) -> None:
        for path in sorted(set(self._directory.rglob("*")) - self._folders, reverse=True):
            path.rmdir() if path.is_dir() else path.unlink()
        for path, content in self._files.items():
            if not path.exists():
                path.write_bytes(content)

    def make_caches_stale(self) -> None:
        """Makes daemons read their sessions and warehouses anew."""
        revision = OUR_REVISION + str(uuid.uuid4())[len(OUR_REVISION) :]
        self._connection.execute(
            ";".join(
                f"UPDATE growler.{name} SET revision = '{revision}'" for name in ("access", "warehouses")
            )
        )

    def _read_rows(self) -> list[str]:
        """Most runs commit nothing, and an equal snapshot sees equal rows."""
        (snapshot,) = self._connection.execute("SELECT pg_current_snapshot()::text").fetchone()
        if snapshot != self._snapshot:
            self._snapshot = snapshot
            self._rows = [row for (row,) in self._connection.execute(self._reading)]
        return self._rows

    def _read_files(self) -> list[tuple[str, str]]:
        return [(str(path), _text_of(path)) for path in files_under(self._directory)]


def _text_of(path: Path) -> str:
    content = path.read_bytes()
    return (gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content).decode("latin-1")
