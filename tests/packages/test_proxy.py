"""The nginx configuration of docs/deployment.md, in front of a daemon with a path prefix."""

import re
import signal
from urllib.parse import urljoin, urlsplit

import pyarrow as pa
import pytest
import requests
from pyiceberg.catalog import load_catalog

from harness import manual
from harness.access import BOOTSTRAP
from harness.daemon import run_command
from harness.network import LOOPBACK, free_port, is_listening
from harness.processes import running
from harness.stores.minio import Minio
from harness.stores.warehouse import start_on
from harness.waiting import wait_until

(LOCATION,) = manual.blocks("docs/deployment.md", "nginx")
ROWS = pa.table({"id": [1, 2]})


@pytest.fixture(scope="module")
def daemon(shared_cluster, tmp_path_factory):
    with Minio(tmp_path_factory.mktemp("minio")) as store:
        yield start_on(shared_cluster, store, path_prefix="/lake", bootstrap_credential=BOOTSTRAP)


@pytest.fixture(scope="module")
def url(daemon, tmp_path_factory):
    """The proxy knows no other path, so a URL that loses the prefix leads nowhere."""
    folder, port = tmp_path_factory.mktemp("nginx"), free_port()
    scratch = "".join(f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    location = LOCATION.replace("127.0.0.1:8181", urlsplit(daemon.url).netloc)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {scratch}"
        f" server {{ listen {LOOPBACK}:{port}; location / {{ return 404; }} {location} }} }}"
    )
    with running(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"], folder, stop=signal.SIGTERM):
        wait_until(lambda: is_listening(port), "nginx")
        yield f"http://{LOOPBACK}:{port}/lake"


@pytest.fixture
def growler(url):
    return lambda line: run_command(line, GROWLER_URL=url, GROWLER_CREDENTIAL=BOOTSTRAP)


def test_the_command_line_signs_in_and_uploads(growler, tmp_path):
    (tmp_path / "a.csv").write_text("id\n" + "7\n" * 1_000_000)
    assert growler("health") == "ready\n"
    growler("namespace create a/b.c")
    growler(f"table create a/b.c.t --like {tmp_path}/a.csv")
    growler(f"table load a/b.c.t {tmp_path}/a.csv")
    assert "\nrows: 1000000\n" in growler("table show a/b.c.t")


def written_table(url: str, delegation: str):
    """PyIceberg has no keys for the store but those that it is given."""
    header = {"header.X-Iceberg-Access-Delegation": delegation}
    catalog = load_catalog("lake", type="rest", uri=url, credential=BOOTSTRAP, **header)
    catalog.create_namespace((delegation, "inner"))
    table = catalog.create_table((delegation, "inner", "t"), ROWS.schema)
    table.append(ROWS)
    assert table.scan().to_arrow() == ROWS
    return table


def test_pyiceberg_has_its_requests_signed(daemon, url):
    written_table(url, "remote-signing")
    wait_until(lambda: any(line.get("path", "").endswith("/t/sign") for line in daemon.log()), "a signature")


def test_pyiceberg_is_vended_keys_and_told_where_to_renew_them(url):
    table = written_table(url, "vended-credentials")
    endpoint = urljoin(f"{url}/", table.io.properties["client.refresh-credentials-endpoint"])
    form = {"grant_type": "client_credentials"}
    token = requests.post(f"{url}/v1/oauth/tokens", form, auth=tuple(BOOTSTRAP.split(":"))).json()
    renewed = requests.get(endpoint, headers={"Authorization": f"Bearer {token['access_token']}"}).json()
    assert [credential["prefix"] for credential in renewed["storage-credentials"]] == [table.location()]


@pytest.mark.parametrize("path", ["/console", "/console/"])
def test_the_console_finds_its_files(url, path):
    page = requests.get(url + path)
    files = [urljoin(page.url, link) for link in re.findall(r'(?:href|src)="(.*?)"', page.text)]
    assert files
    assert {file: requests.get(file).status_code for file in files} == dict.fromkeys(files, 200)
