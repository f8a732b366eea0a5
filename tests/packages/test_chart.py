"""docker/chart, as Helm renders it. Its containers run as plain processes, since there is no cluster."""

import json
import re
import subprocess
from pathlib import Path

import pytest
import requests
import yaml

from harness import manual
from harness.access import BOOTSTRAP
from harness.daemon import run_command, run_growler
from harness.environment import product_environment
from harness.network import LOOPBACK
from harness.paths import CHECKOUT, growler_binary
from harness.processes import running
from harness.waiting import wait_until

CHART = CHECKOUT / "docker/chart"
OLDEST_KUBERNETES = "1.30"
LEAST = {"image": {"repository": "registry.example/growler"}, "warehouse": "s3://bucket/lake"}
CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "100Gi"}}}
MOST = LEAST | {
    "secrets": {"databaseUrl": {"name": "postgres-app", "key": "uri"}},
    "pathPrefix": "/lake/",
    "settings": {"max-connections": 1000000, "job-workers": 0, "token-lifetime": "5m"},
    "envFrom": [{"secretRef": {"name": "keys"}}],
    "volumes": [{"name": "ca", "configMap": {"name": "ca"}}],
    "volumeMounts": [{"name": "ca", "mountPath": "/etc/ca"}],
    "scratch": {"ephemeral": {"volumeClaimTemplate": {"spec": CLAIM}}},
    "podLabels": {"azure.workload.identity/use": "true"},
    "ingress": {"enabled": True, "className": "nginx", "host": "data.example", "tlsSecret": "tls"},
    "serviceMonitor": {"enabled": True, "labels": {"release": "prometheus"}},
    "setup": {"file": "roles: [analysts]\n", "prune": True},
}


def helm(*arguments, values: dict) -> subprocess.CompletedProcess:
    command = ["helm", *arguments, CHART, f"--kube-version={OLDEST_KUBERNETES}.0", "--values=-"]
    return subprocess.run(
        command, input=json.dumps(values), env=product_environment(), capture_output=True, text=True
    )


def render(values: dict) -> dict:
    result = helm("template", "lake", values=values)
    assert result.returncode == 0, result.stderr
    return {item["kind"]: item for item in yaml.safe_load_all(result.stdout)}


@pytest.mark.parametrize("values", [LEAST, MOST], ids=["least", "most"])
def test_the_chart_passes_lint_and_fits_the_kubernetes_api(values, tmp_path):
    lint = helm("lint", "--strict", values=values)
    assert lint.returncode == 0, lint.stdout

    # A ServiceMonitor is no part of Kubernetes' own API.
    objects = [item for kind, item in render(values).items() if kind != "ServiceMonitor"]
    (tmp_path / "all.yaml").write_text(yaml.safe_dump_all(objects))
    command = ["kubernetes-validate", "--strict", f"--kubernetes-version={OLDEST_KUBERNETES}", "all.yaml"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).count(" passed ") == len(objects)


def test_the_documented_installation_renders(tmp_path):
    (line,) = manual.commands("docs/deployment.md", "helm install")
    (tmp_path / "setup.yaml").write_text(MOST["setup"]["file"])
    blanks = {"install": f"template --kube-version={OLDEST_KUBERNETES}.0", "docker/chart": CHART}
    printed = subprocess.check_output(
        manual.filled_in(line, blanks), shell=True, cwd=tmp_path, env=product_environment(), text=True
    )
    objects = {item["kind"]: item for item in yaml.safe_load_all(printed)}
    assert objects["ConfigMap"]["data"] == {"setup.yaml": MOST["setup"]["file"]}
    assert "s3.region=us-east-1" in json.dumps(objects["Deployment"])


@pytest.mark.parametrize(
    ("values", "says"),
    [
        ({"image": {"repository": ""}}, "image.repository is required"),
        ({"warehouse": ""}, "warehouse is required"),
        ({"ingress": {"enabled": True}}, "ingress.host is required"),
        ({"pathprefix": "/lake"}, "pathprefix"),
        ({"pathPrefix": "lake"}, "pathPrefix"),
        ({"settings": {"database-url": "postgresql://"}}, "settings.database-url is the chart's to set"),
    ],
)
def test_a_mistake_in_the_values_is_named(values, says):
    result = helm("template", values=LEAST | values)
    assert (result.returncode, says in result.stderr) == (1, True), result.stderr


def test_selectors_find_the_daemons_and_not_the_job():
    objects = render(MOST)
    service, monitor = objects["Service"], objects["ServiceMonitor"]["spec"]
    for selector in (
        service["spec"]["selector"],
        objects["PodDisruptionBudget"]["spec"]["selector"]["matchLabels"],
        objects["NetworkPolicy"]["spec"]["podSelector"]["matchLabels"],
    ):
        pods = (objects[kind]["spec"]["template"]["metadata"]["labels"] for kind in ("Deployment", "Job"))
        assert [selector.items() <= labels.items() for labels in pods] == [True, False]
    assert monitor["selector"]["matchLabels"].items() <= service["metadata"]["labels"].items()
    assert service["metadata"]["labels"][monitor["jobLabel"]] == "growler"
    assert monitor["endpoints"][0]["port"] == service["spec"]["ports"][0]["name"]


def test_the_ingress_leads_to_every_route_but_the_metrics():
    paths = [rule["path"] for rule in render(MOST)["Ingress"]["spec"]["rules"][0]["http"]["paths"]]
    routes = {route["path"] for route in json.loads(run_command("routes"))}
    assert {route for route in routes if f"/lake/{route.split('/')[1]}" not in paths} == {"/metrics"}


def test_the_chart_has_the_version_of_the_program():
    version = run_command("--version").split()[1]
    assert render(LEAST)["Deployment"]["spec"]["template"]["spec"]["containers"][0]["image"].endswith(
        f":{version}"
    )


def as_process(workload: dict, sources: dict, folder: Path) -> tuple[list, dict]:
    """The arguments and variables of its container, with the projected files in the folder."""
    pod = workload["spec"]["template"]["spec"]
    [container] = pod["containers"]
    [volume] = (volume for volume in pod["volumes"] if "projected" in volume)
    [mount] = (mount["mountPath"] for mount in container["volumeMounts"] if mount["name"] == volume["name"])
    folder.mkdir()
    for projection in volume["projected"]["sources"]:
        [source] = projection.values()
        for item in source["items"]:
            (folder / item["path"]).write_text(sources[source["name"]][item["key"]])
    variables = {
        variable["name"]: variable["value"].replace(mount, str(folder)) for variable in container["env"]
    }
    return [argument.replace(mount, str(folder)) for argument in container["args"]], variables


def test_the_pod_serves_and_the_job_applies_the_set_up(postgres, tmp_path):
    objects = render(MOST | {"warehouse": f"{tmp_path}/lake"})
    sources = {
        "growler": {"bootstrap-credential": BOOTSTRAP, "secret-key": run_command("secret-key")},
        "postgres-app": {"uri": postgres.create_database().url},
        objects["ConfigMap"]["metadata"]["name"]: objects["ConfigMap"]["data"],
    }
    arguments, variables = as_process(objects["Deployment"], sources, tmp_path / "pod")
    variables |= {"GROWLER_LISTEN": f"{LOOPBACK}:0"}
    with running([growler_binary(), *arguments], tmp_path, product_environment(variables)):
        announced = wait_until(
            lambda: re.search(r"serving at (\S+)/lake\n", (tmp_path / "log").read_text()), "the pod"
        )
        url = announced[1]
        [container] = objects["Deployment"]["spec"]["template"]["spec"]["containers"]
        paths = [
            container[f"{kind}Probe"]["httpGet"]["path"] for kind in ("startup", "liveness", "readiness")
        ]
        for path in [*paths, objects["ServiceMonitor"]["spec"]["endpoints"][0]["path"]]:
            assert requests.get(url + path).status_code == 200
        assert requests.get(f"{url}/lake/v1/config").status_code == 401

        arguments, variables = as_process(objects["Job"], sources, tmp_path / "job")
        assert variables["GROWLER_URL"] == f"http://{objects['Service']['metadata']['name']}:8181"
        variables["GROWLER_URL"] = url
        result = run_growler(*arguments, env=variables)
        assert result.returncode == 0, result.stderr
        assert "analysts" in run_command("role list", **variables)

        (tmp_path / "job/setup.yaml").write_text("rolls: {}\n")
        [rule] = objects["Job"]["spec"]["podFailurePolicy"]["rules"]
        assert run_growler(*arguments, env=variables).returncode in rule["onExitCodes"]["values"]
