"""The examples of docs/deployment.md, as far as they run with no Docker engine and no cluster."""

import argparse
import base64
import os
import shlex
import subprocess
import sys
from pathlib import Path

import yaml

from container.manifests import compose_secret_files, compose_services, pod, pod_environment
from harness import manual
from harness.access import BOOTSTRAP, Principal
from harness.catalog import Namespace
from harness.paths import CHECKOUT

PAGE = "docs/deployment.md"
DATABASE = "postgresql://growler:password@db.example/catalog"


def test_compose_starts_with_the_credential_that_the_page_makes(compose_environment, container, tmp_path):
    (tmp_path / "docker").mkdir()
    lines = manual.commands(PAGE, r"(?:mkdir|echo|chmod|export) .*docker/secrets")
    script = "\n".join([*lines, "printenv GROWLER_CREDENTIAL"])
    credential = subprocess.check_output(["sh", "-ec", script], cwd=tmp_path, text=True).strip()

    (secret,) = yaml.safe_load((CHECKOUT / "docker/compose.yaml").read_text())["secrets"].values()
    files = dict.fromkeys(compose_secret_files(), (tmp_path / "docker" / secret["file"]).read_text())
    container(compose_environment, files).start()

    (example,) = manual.blocks(PAGE, "python")
    env = os.environ | {"GROWLER_CREDENTIAL": credential}
    printed = subprocess.check_output([sys.executable, "-c", example], env=env, text=True)
    assert printed.startswith("s3://lake/warehouse/")
    assert "'order_id': 2" in printed


def test_what_docker_run_starts_can_load_a_csv_file(compose_environment, container):
    (line,) = manual.commands(PAGE, "docker run")
    blanks = {DATABASE: compose_environment["GROWLER_DATABASE_URL"], "s3://bucket": "s3://lake"}
    docker = argparse.ArgumentParser()
    for flag in ("--env", "--volume"):
        docker.add_argument(flag, action="append", default=[])
    flags, _ = docker.parse_known_args(shlex.split(manual.filled_in(line, blanks)))

    shell = compose_services()["s3"]["environment"] | {
        "GROWLER_BOOTSTRAP_CREDENTIAL": BOOTSTRAP,
        "AWS_REGION": "us-east-1",
    }
    env = {name: value or shell[name] for name, _, value in (each.partition("=") for each in flags.env)}
    env |= {"PGPORT": compose_environment["PGPORT"], "AWS_ENDPOINT_URL": "http://s3:8333"}
    growler = container(env, {"/a.csv": "id\n7\n"}, flags.volume).start()

    namespace = Namespace.fresh(Principal.sign_in(growler.client()).client)
    load = ["table", "load", str(namespace.table()), "/a.csv", "--create"]
    result = growler.run("growler", *load, env={"GROWLER_CREDENTIAL": BOOTSTRAP})
    assert result.returncode == 0, result.stderr


def test_a_pod_starts_from_the_secrets_that_the_page_makes(compose_environment, container):
    key = container().run("growler", "secret-key").stdout.strip()
    keys = compose_services()["s3"]["environment"]
    blanks = {
        f"{DATABASE}?sslmode=require": compose_environment.pop("GROWLER_DATABASE_URL"),
        "$(docker run --rm growler secret-key)": key,
        "kubectl create": "echo ---; kubectl --dry-run=client --output=yaml create",
    } | {f"{name}=…": f"{name}={value}" for name, value in keys.items()}
    script = "\n".join(manual.commands(PAGE, "export GROWLER_CREDENTIAL=admin|kubectl create"))
    printed = subprocess.check_output(["sh", "-ec", manual.filled_in(script, blanks)], text=True)
    secrets = {
        secret["metadata"]["name"]: {
            name: base64.b64decode(text).decode() for name, text in secret["data"].items()
        }
        for secret in yaml.safe_load_all(printed)
    }

    (spec,) = pod()["containers"]
    (mounted,) = (secrets[each["secret"]["secretName"]] for each in pod()["volumes"] if "secret" in each)
    (variables,) = (secrets[each["secretRef"]["name"]] for each in spec["envFrom"] if "secretRef" in each)
    files = {str(Path(spec["volumeMounts"][0]["mountPath"], name)): text for name, text in mounted.items()}
    store = {name: compose_environment[name] for name in ("GROWLER_WAREHOUSE", "GROWLER_STORAGE", "PGPORT")}
    growler = container(pod_environment() | variables | store, files).start()

    admin = Principal.sign_in(growler.client(), *mounted["bootstrap-credential"].split(":"))
    Namespace.fresh(admin.client).table().create().ok()
