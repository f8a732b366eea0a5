"""A daemon whose calls fail to order. faults.c is the other end."""

import os
import socket
import struct
from dataclasses import dataclass
from enum import IntEnum

from harness.cluster import Cluster
from harness.waiting import PATIENCE_S

ORDER = struct.Struct("6q")
REPORT = struct.Struct("4q")


class Kind(IntEnum):
    NONE = 0
    ALLOCATION = 1
    STORAGE = 2
    SQL_UNSENT = 3
    SQL_REFUSED = 4
    SQL_LOST = 5


@dataclass(frozen=True)
class Fault:
    kind: Kind = Kind.NONE
    ordinal: int = 0
    is_lasting: bool = False  # every later call of the kind fails too
    is_traced: bool = False  # the daemon prints the stack of the call
    is_for_job: bool = False  # the calls are those of the next attempt at a job
    followers: int = 0  # that the next commit waits for, before the calls count

    def __str__(self) -> str:
        return f"{self.kind.name} {self.ordinal}{' and all after it' if self.is_lasting else ''}"


@dataclass(frozen=True)
class Report:
    calls: int
    budget_used: int
    turns_held: int
    descriptors: int


class FaultyDaemon:
    def __init__(self, cluster: Cluster, **settings):
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(PATIENCE_S)
        with theirs:
            self.daemon = cluster.start(
                binary=os.environ["FAULTY_BINARY"],
                env={"SWEEP_SOCKET": str(theirs.fileno())},
                account={"pass_fds": [theirs.fileno()]},
                database_connections=1,  # so that a place in the pool cannot leak unnoticed
                **{"job_workers": 0} | settings,  # jobs keep their own time
            )

    def close(self) -> None:
        self._socket.close()
        self.daemon.stop()

    def order(self, fault: Fault) -> Report:
        """Waits for what is in flight or ordered, replaces the order, and reports on the one before."""
        self._socket.sendall(ORDER.pack(*vars(fault).values()))
        return Report(*REPORT.unpack(self._socket.recv(REPORT.size)))
