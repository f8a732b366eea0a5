"""Every route that the binary serves, against every kind of caller.

Who may do what is written out here, and not read from the route table, so that a wrong row there fails.
"""

import pytest

from harness.access import BOOTSTRAP
from harness.catalog import Namespace
from harness.operations import CONTENTS, ROUTES, SCENE_SETTINGS, Scene

ADMIN = {"administrator"}
MANAGE = ADMIN | {"manager"}
CREATE = MANAGE | {"creator"}
WRITE = MANAGE | {"writer"}
READ = WRITE | {"reader"}
LIST = READ | CREATE | {"lister"}
SIGNED_IN = LIST | {"stranger"}
EVERYONE = SIGNED_IN | {"anonymous"}

PERMITTED = {
    "checkLive": EVERYONE,
    "checkReady": EVERYONE,
    "getMetrics": EVERYONE,
    "getConsole": EVERYONE,
    "getConsoleFile": EVERYONE,
    "getToken": EVERYONE,
    "getConfig": SIGNED_IN,
    "listWarehouses": SIGNED_IN,
    "listNamespaces": LIST,
    "createNamespace": CREATE,
    "loadNamespaceMetadata": LIST,
    "namespaceExists": LIST,
    "updateProperties": MANAGE,
    "dropNamespace": MANAGE,
    "listTables": LIST,
    "tableExists": LIST,
    "loadTable": READ,
    "loadCredentials": READ,
    "signRequest": READ,
    "reportMetrics": READ,
    "updateTable": WRITE,
    "commitTransaction": WRITE,
    "createTable": CREATE,
    "registerTable": MANAGE,
    "renameTable": MANAGE,
    "unregisterTable": MANAGE,
    "dropTable": MANAGE,
    "planTableScan": READ,
    "fetchPlanningResult": READ,
    "cancelPlanning": READ,
    "fetchScanTasks": READ,
    "listDropped": SIGNED_IN,
    "undrop": MANAGE,
    "purge": MANAGE,
    "showPolicy": MANAGE,
    "setPolicy": MANAGE,
    "expireSnapshots": MANAGE,
    "removeOrphans": MANAGE,
    "compactTable": MANAGE,
    "showTableHealth": READ,
    "listNamespaceHealth": READ,
    "listCatalogHealth": ADMIN,  # or `read` on the whole warehouse
    "listJobPaths": MANAGE,
    "cancelJob": MANAGE,  # or whoever asked for it
    "loadFiles": WRITE,
    "inferSchema": CREATE,
    "inferSentSchema": CREATE,
    "uploadFile": WRITE,
    "scheduleLoad": WRITE,
    "listLoadSchedules": WRITE,
    "replaceLoadSchedule": ADMIN,  # or its owner
    "removeLoadSchedule": MANAGE,  # or its owner
    "countRows": READ,
    "previewRows": READ,
    "listMasks": MANAGE,
    "setMask": MANAGE,
    "removeMask": MANAGE,
    "listFilters": MANAGE,
    "setFilter": MANAGE,
    "removeFilter": MANAGE,
    "listJobs": SIGNED_IN,
    "showJob": MANAGE,
    "resumeJobs": ADMIN,
    "listViews": LIST,
    "viewExists": LIST,
    "loadView": READ,
    "replaceView": WRITE,
    "createView": CREATE,
    "registerView": MANAGE,
    "renameView": MANAGE,
    "dropView": MANAGE,
    "listFunctions": LIST,
    "loadFunction": READ,
    "putFunction": MANAGE,
    "deleteFunction": MANAGE,
    "listGrants": MANAGE,
    "grant": MANAGE,
    "revoke": MANAGE,
    "createWarehouse": ADMIN,
    "showWarehouse": ADMIN,
    "updateWarehouse": ADMIN,
    "deleteWarehouse": ADMIN,
    "listPrincipals": ADMIN,
    "createPrincipal": ADMIN,
    "rotateSecret": ADMIN,
    "deletePrincipal": ADMIN,
    "listRoles": ADMIN,
    "createRole": ADMIN,
    "deleteRole": ADMIN,
    "assignRole": ADMIN,
    "unassignRole": ADMIN,
    "setSecret": ADMIN,
    "listGroupMappings": ADMIN,
    "changeRoles": ADMIN,
    "mapGroup": ADMIN,
    "unmapGroup": ADMIN,
    "listIssuers": EVERYONE,
    "describeCaller": SIGNED_IN,
    "listAccessOn": MANAGE,
    "listAccessOf": ADMIN,  # or the principal itself
    "takeInventory": ADMIN,
    "checkWarehouse": ADMIN,
    "search": SIGNED_IN,
    "listReads": SIGNED_IN,
    "listHistory": SIGNED_IN,
    "listEvents": SIGNED_IN,
    "publishBranch": WRITE,
    "listWebhooks": ADMIN,
    "createWebhook": ADMIN,
    "showWebhook": ADMIN,
    "updateWebhook": ADMIN,
    "deleteWebhook": ADMIN,
    "testWebhook": ADMIN,
}


@pytest.fixture(scope="module")
def daemon(shared_cluster):
    """It runs no jobs, which would add to the history in their own time."""
    return shared_cluster.start(bootstrap_credential=BOOTSTRAP, job_workers=0, **SCENE_SETTINGS)


@pytest.fixture(scope="module")
def parent(client):
    return Namespace.fresh(client)


@pytest.fixture(scope="module")
def callers(daemon, admin, parent):
    privileges = {
        "lister": "list",
        "reader": "read",
        "writer": "write",
        "creator": "create",
        "manager": "manage",
    }
    return {
        "anonymous": daemon.client(),
        "stranger": admin.create_principal().client,
        "administrator": admin.client,
    } | {name: admin.create_principal(**{privilege: parent}).client for name, privilege in privileges.items()}


@pytest.fixture
def prepare(admin, parent, tmp_path, route):
    """Sets a new scene, and returns a function that sends the route's request as some caller."""

    def set_scene():
        scene = Scene(admin, parent, tmp_path)
        make = CONTENTS.get(route["operation"])
        path, content = scene.path(route), make and make(scene)
        options = {"query" if route["method"] in ("GET", "DELETE") else "body": content}
        return lambda caller: caller.request(route["method"], path, **options)

    return set_scene


def every_route(test):
    return pytest.mark.parametrize("route", ROUTES, ids=lambda route: route["operation"])(test)


def test_the_matrix_has_exactly_the_routes_that_are_served(callers):
    assert sorted(PERMITTED) == sorted(route["operation"] for route in ROUTES)
    assert set(callers) == EVERYONE


@every_route
def test_those_who_may_not_are_refused_and_change_nothing(daemon, admin, callers, prepare, route):
    permitted = PERMITTED[route["operation"]]
    send = prepare()
    newest = admin.history(pageSize=1)

    # A stranger is not told that the object exists. No route of an administrator's looks at its object first.
    hides = permitted != ADMIN and route["operation"] != "createNamespace"
    hides |= "{schedule-id}" in route["path"]
    expected = dict.fromkeys(EVERYONE, 403) | {"anonymous": 401, "stranger": 404 if hides else 403}
    if "{job-id}" in route["path"]:  # there is no privilege that shows a job and does not open it
        expected |= dict.fromkeys(LIST, 404)
    for name in sorted(EVERYONE - permitted):
        reply = send(callers[name])
        assert reply.status == expected[name], (name, reply)
        assert ("principal" in daemon.log_line(reply)) == (name != "anonymous")
    assert admin.history(pageSize=1) == newest


@every_route
def test_those_who_may_succeed(callers, prepare, route):
    permitted = PERMITTED[route["operation"]]
    for name in sorted(permitted):
        reply = prepare()(callers[name])
        if route["operation"] == "signRequest":
            reply.error(403, says="no location on S3")  # so the table itself was open to it
        elif route["operation"] == "listJobPaths":
            reply.error(409, says="dry run that is done")  # likewise the job, which this daemon does not run
        else:
            assert 200 <= reply.status <= 204, (name, reply)
