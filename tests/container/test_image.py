"""What the image holds, and how it behaves as a container."""

import http.client
import http.server
import json
import os
import signal
import socket
import ssl
import threading
from pathlib import Path

import pytest

from container.image import IMAGE, PORT, output_of
from harness.access import Principal
from harness.network import LOOPBACK, is_listening
from harness.waiting import PATIENCE_S, wait_until

CA_BUNDLE = "/etc/ssl/certs/ca-certificates.crt"


def test_it_is_under_60_mb_unpacked_besides_duckdb(container, capsys):
    root = container().root
    size, _ = output_of("du", "--summarize", "--one-file-system", "--block-size=1", root).split()
    with capsys.disabled():
        print(f"\nThe image takes {int(size) / 1e6:.1f} MB unpacked.")
    assert int(size) - (root / "usr/local/bin/duckdb").stat().st_size < 60_000_000


def test_duckdb_comes_with_its_licence(container):
    assert "Permission is hereby granted" in (container().root / "usr/share/doc/duckdb/copyright").read_text()


def test_buildah_runs_it(growler):
    name = output_of("buildah", "from", "--pull-never", IMAGE)
    assert output_of("buildah", "run", "--network=host", name, "--", "growler", "health") == "ready"


def test_it_serves_as_process_1_without_root_or_a_writable_file_system(growler):
    process = Path(f"/proc/{growler.pid}")
    status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
    assert status["NSpid"].split()[-1] == "1"
    assert "0" not in status["Uid"].split() + status["Gid"].split()
    assert os.statvfs(process / "root").f_flag & os.ST_RDONLY
    assert list(growler.config["ExposedPorts"]) == [f"{PORT}/tcp"]
    assert is_listening(PORT)


def test_it_is_closed_without_being_told_to(service):
    service(GROWLER_AUTH="").start().client().get("/v1/namespaces").error(401)


def test_the_health_check_follows_the_daemon_and_its_database(service, postgres):
    growler = service()
    assert not growler.is_healthy()
    assert growler.start().is_healthy()

    postgres.stop()
    try:
        assert not growler.is_healthy()
    finally:
        postgres.start()
    wait_until(growler.is_healthy, "the database to be found again")


def test_the_health_check_ignores_a_proxy(growler):
    """Docker passes its client's proxy settings into every container."""
    assert growler.is_healthy({"http_proxy": f"http://{LOOPBACK}:9", "no_proxy": ""})


def test_sigterm_lets_a_request_finish(growler):
    body = json.dumps({"namespace": ["late"]}).encode()
    connection = http.client.HTTPConnection(LOOPBACK, PORT, timeout=PATIENCE_S)
    headers = {"Content-Length": str(len(body)), "Expect": "100-continue"}
    headers |= Principal.sign_in(growler.client()).client.headers
    connection.request("POST", "/v1/namespaces", headers=headers)
    assert b" 100 " in connection.sock.recv(100, socket.MSG_PEEK)

    growler.terminate()
    wait_until(lambda: not is_listening(PORT), "the port to close")
    connection.send(body)
    assert connection.getresponse().status == 200
    assert growler.exit_status() == 0


def test_sigterm_ends_the_wait_for_a_database(container):
    """The kernel spares process 1 any signal that it does not handle."""
    with socket.create_server((LOOPBACK, 0)) as silent:
        silent.settimeout(PATIENCE_S)
        url = f"postgresql://growler@{LOOPBACK}:{silent.getsockname()[1]}/growler"
        env = {"GROWLER_DATABASE_URL": url, "GROWLER_DATABASE_TIMEOUT": "5m"}
        growler = container(env).launch()
        with silent.accept()[0]:
            growler.terminate()
            assert growler.exit_status() == 128 + signal.SIGTERM


@pytest.mark.parametrize(
    ("left_out", "name"),
    [
        ("GROWLER_DATABASE_URL", "--database-url"),
        ("GROWLER_WAREHOUSE", "--warehouse"),
        ("GROWLER_BOOTSTRAP_CREDENTIAL_FILE", "GROWLER_BOOTSTRAP_CREDENTIAL="),
    ],
)
def test_a_setting_that_a_container_cannot_do_without_is_named(service, left_out, name):
    growler = service(**{left_out: "", "GROWLER_AUTH": ""}).launch()
    assert growler.exit_status() != 0
    assert name in growler.log


class Ready(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        body = b'{"status":"ok"}'
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def test_servers_are_verified_against_its_certificates(container, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = ["openssl", "req", "-x509", "-newkey=ed25519", "-nodes", "-subj=/CN=private"]
    output_of(*request, f"-addext=subjectAltName=IP:{LOOPBACK}", f"-keyout={key}", f"-out={certificate}")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)

    with http.server.HTTPServer((LOOPBACK, 0), Ready) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        env = {"GROWLER_URL": f"https://{LOOPBACK}:{server.server_port}"}
        stock = container(env)
        bundle = Path(f"{stock.root}{CA_BUNDLE}").read_text()
        assert bundle.count("BEGIN CERTIFICATE") > 100
        assert "certificate" in stock.run("growler", "health").stderr
        assert container(env, {CA_BUNDLE: bundle + certificate.read_text()}).is_healthy()
        server.shutdown()
