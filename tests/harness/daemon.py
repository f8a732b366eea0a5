"""The binary under test, run as a command or as a daemon."""

import json
import os
import re
import shlex
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from harness.client import Client, Reply
from harness.environment import product_environment
from harness.network import LOOPBACK
from harness.paths import growler_binary
from harness.waiting import PATIENCE_S, wait_until

READY_LINE = re.compile(r"\AGrowler is serving at (https?://\S+)\n")
SANITIZER_REPORT = re.compile(r"(ERROR|WARNING|SUMMARY): \w+Sanitizer|: runtime error: ")


def as_flags(settings: dict) -> list[str]:
    """`max_body_size="1KB"` becomes `--max-body-size=1KB`. A list repeats its flag; None omits it."""
    return [
        f"--{name.replace('_', '-')}={value}"
        for name, values in settings.items()
        for value in (values if isinstance(values, list) else [values])
        if value is not None
    ]


def run_growler(*arguments, env: dict | None = None) -> subprocess.CompletedProcess:
    """Runs a command that ends by itself, in a scratch folder."""
    with tempfile.TemporaryDirectory() as scratch:
        result = subprocess.run(
            [growler_binary(), *arguments],
            cwd=scratch,
            env=product_environment(env),
            capture_output=True,
            text=True,
            timeout=PATIENCE_S,
        )
    assert not SANITIZER_REPORT.search(result.stderr), result.stderr
    return result


def run_command(line: str, status: int = 0, **env) -> str:
    """Runs a line as a user would type it. Returns its output, or its errors if it is to fail."""
    result = run_growler(*shlex.split(line), env=env)
    assert result.returncode == status, result.stderr
    return result.stderr if status else result.stdout


class Daemon:
    """`growler serve` on a free port, which is a new one after each start.

    `directory` is its working folder and takes its output. `settings` become flags (see `as_flags`) after
    `arguments`, and `account` holds further arguments for `subprocess`. Leaving a `with` block stops it.
    """

    def __init__(self, directory: Path, *, binary=None, arguments=(), env=None, account=None, **settings):
        self.directory = directory
        self.settings = {"listen": f"{LOOPBACK}:0"} | settings
        self.url = None
        self._command = [binary or growler_binary(), "serve", *arguments]
        self._env = product_environment(env)
        self._account = account or {}
        self._process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def exit_status(self) -> int | None:
        """None while it runs."""
        return self._process.poll()

    @property
    def port(self) -> int:
        return int(self.url.rpartition(":")[2])

    @property
    def stdout(self) -> str:
        return (self.directory / "stdout").read_text()

    @property
    def stderr(self) -> str:
        """Of every run so far."""
        return (self.directory / "stderr").read_text(errors="replace")

    def client(self, **options) -> Client:
        return Client(self.url, **options)

    def start(self):
        return self.launch().wait_until_ready()

    def launch(self):
        """Starts the process without waiting for it, so that several can start at once."""
        self.directory.mkdir(parents=True, exist_ok=True)
        with (self.directory / "stdout").open("wb") as out, (self.directory / "stderr").open("ab") as err:
            self._process = subprocess.Popen(
                [*self._command, *as_flags(self.settings)],
                cwd=self.directory,
                env=self._env,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                **self._account,
            )
        return self

    @property
    def is_ready(self) -> bool:
        return bool(READY_LINE.match(self.stdout))

    def wait_until_ready(self):
        try:
            self.url = wait_until(self._announced_url, "the daemon to start")
        except BaseException:
            self.kill()
            raise
        return self

    def terminate(self):
        """Sends SIGTERM and returns at once; `wait_for_exit` follows."""
        self._process.send_signal(signal.SIGTERM)

    def wait_for_exit(self):
        """Fails unless the daemon exits with 0 and without a sanitizer's report."""
        try:
            status = self._process.wait(PATIENCE_S)
        finally:
            self.kill()
        assert status == 0, f"the daemon exited with {status}:\n{self._diagnostics()}"
        assert not SANITIZER_REPORT.search(self.stderr), self._diagnostics()

    def stop(self):
        if self._process:
            self.terminate()
            self.wait_for_exit()

    def kill(self):
        self._process.kill()
        self._process.wait()
        self._process = None

    @contextmanager
    def paused(self):
        self._process.send_signal(signal.SIGSTOP)
        try:
            os.waitid(os.P_PID, self.pid, os.WSTOPPED)
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    def restart(self):
        self.stop()
        return self.start()

    def log(self) -> list[dict]:
        """The complete lines of the log. Fails if one is not JSON."""
        return [json.loads(line) for line in self.stderr.split("\n")[:-1]]

    def log_line(self, reply: Reply) -> dict:
        """The line of one request, which the daemon writes a moment after it replies."""
        request_id = reply.headers["X-Request-Id"]

        def find():
            lines = (json.loads(line) for line in self.stderr.split("\n")[:-1] if request_id in line)
            return next((line for line in lines if line["message"] == "request"), None)

        return wait_until(find, f"the log line of request {request_id}")

    def _announced_url(self) -> str | None:
        assert self._process.poll() is None, f"the daemon did not start:\n{self._diagnostics()}"
        announcement = READY_LINE.match(self.stdout)
        return announcement and announcement[1]

    def _diagnostics(self) -> str:
        """The end of the log, without the lines of requests."""
        lines = [line for line in self.stderr.splitlines() if '"request_id"' not in line]
        return "\n".join(lines[-150:])
