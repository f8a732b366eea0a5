"""The image that tests/container/with-image has built, and containers of it."""

import json
import os
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path

from harness.client import Client
from harness.daemon import READY_LINE
from harness.network import LOOPBACK
from harness.waiting import PATIENCE_S, wait_until

IMAGE = "localhost/growler"
PORT = 8181


def output_of(*command) -> str:
    return subprocess.check_output(command, text=True).strip()


def image_config() -> dict:
    return json.loads(output_of("buildah", "inspect", "--type=image", IMAGE))["Docker"]["config"]


class Container:
    """The image's files, read-only but for empty `volumes`, for the length of a `with` block.

    `files` are added first, as an engine mounts them: paths with their text, for root and the image's group.
    """

    def __init__(
        self, directory: Path, env: dict | None = None, files: dict | None = None, volumes=("/var/tmp",)
    ):
        self.config = image_config()
        self.env = dict(pair.split("=", 1) for pair in self.config["Env"]) | (env or {})
        self._directory = directory
        self._volumes = volumes
        self._files = {"/etc/resolv.conf": "nameserver 127.0.0.1\n"} | (files or {})
        self._uid, self._gid = map(int, self.config["User"].split(":"))
        self._process = None
        self.url = f"http://{LOOPBACK}:{PORT}"

    def __enter__(self):
        with ExitStack() as cleanup:
            self._name = output_of("buildah", "from", "--pull-never", IMAGE)
            cleanup.callback(output_of, "buildah", "rm", self._name)
            self.root = Path(output_of("buildah", "mount", self._name))
            self._add_mount_points_and_files()
            output_of("mount", "--bind", "--read-only", self.root, self.root)
            cleanup.callback(output_of, "umount", "--recursive", "--lazy", self.root)
            output_of("mount", "--bind", "/dev", self.root / "dev")
            scratch = f"--options=uid={self._uid},gid={self._gid},mode=755"
            for volume in self._volumes:
                output_of("mount", "--types=tmpfs", scratch, "scratch", self.root / volume.removeprefix("/"))
            cleanup.callback(self._kill)
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    @property
    def pid(self) -> int:
        """Of the container's first process, as it is numbered outside."""
        children = Path(f"/proc/{self._process.pid}/task/{self._process.pid}/children")
        return int(wait_until(children.read_text, "the container's process"))

    @property
    def log(self) -> str:
        return (self._directory / "stderr").read_text()

    def run(self, *command, env: dict | None = None) -> subprocess.CompletedProcess:
        """Runs a command that ends by itself."""
        return subprocess.run(
            self._inside(command),
            env=self.env | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE_S,
        )

    def is_healthy(self, env: dict | None = None) -> bool:
        form, *command = self.config["Healthcheck"]["Test"]
        assert form == "CMD", "the image has no shell"
        result = self.run(*command, env=env)
        assert result.returncode == 0 or result.stderr.startswith("growler health: "), result.stderr
        return result.returncode == 0

    def launch(self):
        """Starts the image's own command."""
        command = self._inside(self.config["Entrypoint"] + self.config["Cmd"])
        with (self._directory / "stdout").open("wb") as out, (self._directory / "stderr").open("wb") as err:
            self._process = subprocess.Popen(
                command, env=self.env, stdin=subprocess.DEVNULL, stdout=out, stderr=err
            )
        return self

    def start(self):
        def is_serving():
            assert self._process.poll() is None, f"the container did not start:\n{self.log}"
            return READY_LINE.match((self._directory / "stdout").read_text())

        self.launch()
        wait_until(is_serving, "the container to start")
        return self

    def client(self) -> Client:
        return Client(self.url)

    def terminate(self):
        os.kill(self.pid, signal.SIGTERM)

    def restart(self):
        self.terminate()
        assert self.exit_status() == 0, self.log
        return self.start()

    def exit_status(self) -> int:
        return self._process.wait(PATIENCE_S)

    def _inside(self, command) -> list:
        """As process 1 on the read-only root. Without a runtime, `buildah run` offers neither."""
        isolation = ["/usr/bin/unshare", "--pid", "--fork", "--mount-proc", f"--root={self.root}"]
        return [*isolation, f"--setuid={self._uid}", f"--setgid={self._gid}", *command]

    def _add_mount_points_and_files(self):
        for folder in ("dev", "proc"):
            (self.root / folder).mkdir(exist_ok=True)
        for name, text in self._files.items():
            file = self.root / name.removeprefix("/")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
            os.chown(file, 0, self._gid)
            file.chmod(0o440)

    def _kill(self):
        if self._process and self._process.poll() is None:
            os.kill(self.pid, signal.SIGKILL)
            self._process.wait()
