"""A request that works for each route that the binary serves, and the objects that it needs."""

import json
import re
import uuid
from functools import cached_property
from pathlib import Path

from harness import build
from harness.access import CHOSEN_SECRET, SECRET_KEY, Principal, grant_request, place_of
from harness.catalog import Namespace, Relation, made, segment
from harness.daemon import run_growler
from harness.environment import DEAD_END
from harness.lake import Lake
from harness.loading import Sources, parquet_bytes, schedule_load
from harness.rules import set_filter, set_mask
from harness.upkeep import WAREHOUSE, dropped_as, order, plan

ROUTES = json.loads(run_growler("routes").stdout)

# Some operations need a key for secrets, or a provider whose groups can be mapped. This one is never asked.
IDLE_ISSUER = {"oidc_issuer": DEAD_END, "oidc_audience": "growler"}
SCENE_SETTINGS = IDLE_ISSUER | {"secret_key": SECRET_KEY}


class Scene:
    """Fresh objects below a namespace. Each is made when first named."""

    def __init__(self, admin: Principal, parent: Namespace, directory: Path):
        self.admin, self.caller = admin, admin.client
        self.directory = directory
        self.name = f"n{uuid.uuid4().hex[:12]}"
        self.namespace = parent.child(self.name)
        self.namespace.create().ok()
        self.location = f"file://{directory}/{self.name}"

    file = "index.html"
    table = cached_property(lambda self: made(self.namespace.table()))
    view = cached_property(lambda self: made(self.namespace.view()))
    function = cached_property(lambda self: made(self.namespace.function()))
    role = cached_property(lambda self: self.admin.create_role())

    @cached_property
    def principal(self) -> str:
        return self.admin.client.post("/management/v1/principals", {"name": self.name}).ok(201)["name"]

    @cached_property
    def warehouse(self) -> str:
        body = {"name": self.name, "location": self.location}
        return self.admin.client.post("/management/v1/warehouses", body).ok(201)["name"]

    @cached_property
    def webhook(self) -> str:
        return self.admin.client.post("/management/v1/webhooks", self.quiet_webhook()).ok(201)["name"]

    plan_id = cached_property(lambda self: plan(self.table, **self.scanning()).ok()["plan-id"])
    job_id = cached_property(lambda self: order(self.table, "expire").ok(202)["job-id"])

    @cached_property
    def schedule_id(self) -> str:
        return schedule_load(self.table, self.source()).ok(201)["schedule-id"]

    @cached_property
    def dropped_id(self) -> str:
        self.table.drop().ok(204)
        return dropped_as(self.table)[0]["id"]

    def source(self) -> str:
        """In a folder that loads may read."""
        sources = Sources(self.directory / "imports")
        self.admin.client.request("PATCH", WAREHOUSE, {"import-locations": [str(sources)]}).ok()
        return sources.write({"id": [1, 2], "name": ["a", None]}, f"{self.name}/a.parquet")

    def quiet_webhook(self) -> dict:
        place = place_of(self.namespace)
        return {"name": self.name, "url": DEAD_END, "object": place, "actions": ["put-function"]}

    def branched(self) -> dict:
        self.table.append("audit")
        return {"branch": "audit"}

    def scanning(self) -> dict:
        Lake(self.table).append()
        return {"filter": SMALL_IDS}

    def path(self, route: dict) -> str:
        def fill(hole: re.Match) -> str:
            if hole[1] == "prefix" or (hole[1] == "warehouse" and "Warehouse" not in route["operation"]):
                return "default"
            value = getattr(self, hole[1].replace("-", "_"))
            return segment(value.joined if hole[1] == "namespace" else getattr(value, "name", value))

        return re.sub(r"{([\w-]+)}", fill, route["path"])

    def left_behind(self, relation: Relation) -> dict:
        file = relation.metadata_location()
        relation.drop().ok(204)
        return {"name": "registered", "metadata-location": file}

    def renaming(self, relation: Relation) -> dict:
        return {"source": relation.identifier, "destination": relation.identifier | {"name": "renamed"}}

    def masked(self) -> dict:
        set_mask(self.table, "name", "mask-alphanum").ok()
        return {"column": "name"}

    def filtered(self) -> dict:
        set_filter(self.table, SMALL_IDS, self.role).ok()
        return {"for": self.role}

    def mapped(self) -> dict:
        mapping = {"group": "/Data Team", "role": self.role}
        self.admin.client.post("/management/v1/group-mappings", mapping).ok(204)
        return mapping

    def login(self) -> bytes:
        """With a chosen secret, which passes both the digest and the slow hash."""
        name = f"{self.name}-login"
        self.admin.client.post("/management/v1/principals", {"name": name, "secret": CHOSEN_SECRET}).ok(201)
        return f"grant_type=client_credentials&client_id={name}&client_secret={CHOSEN_SECRET}".encode()

    def granted(self) -> dict:
        self.admin.grant("read", self.namespace, self.role).ok(204)
        return grant_request("read", self.namespace, self.role)


SMALL_IDS = {"type": "lt", "term": "id", "value": 5}
COMMIT = build.commit(build.set_properties({"a": "1"}))
REPORT = {"report-type": "commit-report", "table-name": "t", "snapshot-id": 1, "sequence-number": 1}
SIGNING = {"region": "r", "uri": "https://b.example/k", "method": "GET", "headers": {}}

# The body, or the query of a GET or DELETE, for the operations that need one.
CONTENTS = {
    "getToken": Scene.login,
    "listNamespaces": lambda scene: {"parent": scene.namespace.joined},
    "createNamespace": lambda scene: {"namespace": [*scene.namespace.levels, "new"]},
    "updateProperties": lambda _: {"updates": {"a": "1"}},
    "signRequest": lambda _: SIGNING,
    "reportMetrics": lambda _: REPORT | {"operation": "append", "metrics": {}},
    "updateTable": lambda _: COMMIT,
    "commitTransaction": lambda s: {"table-changes": [{"identifier": s.table.identifier} | COMMIT]},
    "createTable": lambda _: {"name": "new", "schema": build.schema()},
    "registerTable": lambda scene: scene.left_behind(scene.table),
    "renameTable": lambda scene: scene.renaming(scene.table),
    "replaceView": lambda _: COMMIT,
    "createView": lambda scene: {"name": "new"} | scene.namespace.view().definition(),
    "registerView": lambda scene: scene.left_behind(scene.view),
    "renameView": lambda scene: scene.renaming(scene.view),
    "putFunction": lambda _: build.function(),
    "planTableScan": Scene.scanning,
    "fetchScanTasks": lambda scene: {"plan-task": f"0_0_{scene.plan_id}"},
    "undrop": lambda _: {},
    "showPolicy": lambda scene: {"on": "namespace", "namespace": scene.namespace.joined},
    "setPolicy": lambda scene: place_of(scene.table) | {"protected": True, "expire-every-ms": 0},
    "expireSnapshots": lambda _: {},
    "compactTable": lambda _: {"filter": SMALL_IDS},
    "removeOrphans": lambda _: {"dry-run": True},
    "loadFiles": lambda scene: {"sources": [file := scene.source(), file.replace("a.parquet", "*")]},
    "inferSchema": lambda scene: {"source": scene.source()},
    "inferSentSchema": lambda _: parquet_bytes({"id": [1]}),
    "uploadFile": lambda _: b"id\n1\n",
    "scheduleLoad": lambda scene: {"sources": [scene.source()], "every-ms": 60_000},
    "setMask": lambda scene: {"column": "name", "mask": "show-last-4", "except": [scene.role]},
    "removeMask": Scene.masked,
    "setFilter": lambda scene: {"expression": SMALL_IDS, "for": [scene.role]},
    "removeFilter": Scene.filtered,
    "listGrants": lambda scene: {"on": "namespace", "namespace": scene.namespace.joined},
    "grant": lambda scene: grant_request("read", scene.namespace, scene.role),
    "revoke": Scene.granted,
    "createWarehouse": lambda scene: {"name": scene.name, "location": scene.location},
    "updateWarehouse": lambda _: {"table-defaults": {"a": "1"}},
    "createPrincipal": lambda scene: {"name": scene.name},
    "setSecret": lambda _: {"secret": CHOSEN_SECRET},
    "changeRoles": lambda scene: {
        "assign": [{"role": scene.role, "group": "/Sales"}, {"role": scene.role, "member": "admin"}],
        "unassign": [scene.mapped()],
    },
    "mapGroup": lambda scene: {"group": "/Data Team", "role": scene.role},
    "unmapGroup": Scene.mapped,
    "listAccessOn": lambda scene: {
        "on": "table",
        "namespace": scene.namespace.joined,
        "name": scene.table.name,
    },
    "listAccessOf": lambda scene: {"to": scene.role},
    "checkWarehouse": lambda _: {"table-defaults": {"a": "1"}},
    "search": lambda scene: {"q": f"{scene.name} {scene.table.name}"},
    "replaceLoadSchedule": lambda scene: {"sources": [scene.source()], "every-ms": 30_000},
    "publishBranch": Scene.branched,
    "createWebhook": Scene.quiet_webhook,
    "updateWebhook": lambda _: {"rotate-secret": True},
    "createRole": lambda scene: {"name": scene.name},
}
