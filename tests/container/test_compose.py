"""PyIceberg on the host, against the image as the compose file runs it."""

import json

from container.manifests import compose_services
from harness.access import BOOTSTRAP, Principal
from harness.orders import play_orders


def test_only_those_who_sign_in_are_served(growler):
    growler.client().get("/v1/namespaces").error(401)
    Principal.sign_in(growler.client()).client.get("/v1/namespaces").ok()


def test_orders(growler, tmp_path):
    keys = compose_services()["s3"]["environment"]
    properties = {
        "credential": BOOTSTRAP,
        "s3.access-key-id": keys["AWS_ACCESS_KEY_ID"],
        "s3.secret-access-key": keys["AWS_SECRET_ACCESS_KEY"],
    }
    play_orders(growler, tmp_path, properties)


def test_its_own_duckdb_loads_a_csv_file(growler):
    def command(*arguments) -> str:
        result = growler.run("growler", *arguments, env={"GROWLER_CREDENTIAL": BOOTSTRAP})
        assert result.returncode == 0, result.stderr
        return result.stdout

    (growler.root / "var/tmp/towns.csv").write_text("id;town\n1;Łódź\n", encoding="cp1250")
    command("namespace", "create", "geo")
    command("table", "load", "geo.towns", "/var/tmp/towns.csv", "--create", "--encoding=windows-1250")
    assert json.loads(command("table", "preview", "geo.towns", "--json"))["rows"] == [[1, "Łódź"]]
