#include "http/routes.h"

#include "base/json/write.h"
#include "http/handlers.h"

#include <stdio.h>

#define CATALOG "/v1/{prefix}"
#define NAMESPACE CATALOG "/namespaces/{namespace}"
#define TABLE NAMESPACE "/tables/{table}"
#define VIEW NAMESPACE "/views/{view}"
#define WAREHOUSES "/management/v1/warehouses"
#define WAREHOUSE WAREHOUSES "/{warehouse}"
#define PRINCIPALS "/management/v1/principals"
#define ROLES "/management/v1/roles"
#define MEMBER ROLES "/{role}/members/{principal}"
#define MANAGED_NAMESPACE WAREHOUSE "/namespaces/{namespace}"
#define MANAGED_TABLE MANAGED_NAMESPACE "/tables/{table}"
#define DROPPED WAREHOUSE "/dropped/{dropped-id}"
#define MANAGED_FUNCTION MANAGED_NAMESPACE "/functions/{function}"

#define PUBLIC PRIVILEGE_PUBLIC
#define LIST PRIVILEGE_LIST
#define READ PRIVILEGE_READ
#define WRITE PRIVILEGE_WRITE
#define CREATE PRIVILEGE_CREATE
#define MANAGE PRIVILEGE_MANAGE
#define ADMIN PRIVILEGE_ADMIN

enum {
    SPEC = ROUTE_ADVERTISED,
    POSTS = ROUTE_ADVERTISED | ROUTE_TAKES_KEY | ROUTE_TAKES_JSON,
    JSON = ROUTE_TAKES_JSON,
    KEY = ROUTE_TAKES_KEY,
    CONFIG = ROUTE_SENDS_CONFIG,
    ACCESS = ROUTE_SENDS_CONFIG | ROUTE_DELEGATES,
    SECRETS = ROUTE_SENDS_SECRETS,
};

const struct route routes[] = {
    {"GET", TABLE, "loadTable", READ, 200, SPEC | ACCESS, .describe_load = describe_load_table},
    {"HEAD", TABLE, "tableExists", LIST, 204, SPEC, .describe_load = describe_table_exists},
    {"POST", TABLE, "updateTable", WRITE, 200, POSTS, handle_update_table},
    {"DELETE", TABLE, "dropTable", MANAGE, 204, SPEC | KEY, handle_drop_table},
    {"POST", TABLE "/metrics", "reportMetrics", READ, 204, SPEC | JSON, handle_report_metrics},
    {"POST", TABLE "/unregister", "unregisterTable", MANAGE, 200, SPEC | KEY, handle_unregister_table},
    {"GET", TABLE "/credentials", "loadCredentials", READ, 200, SPEC | SECRETS, handle_load_credentials},
    {"POST", TABLE "/sign", "signRequest", READ, 200, SPEC | JSON | SECRETS, handle_sign_request},
    {"GET", NAMESPACE "/tables", "listTables", LIST, 200, SPEC, handle_list_tables},
    {"POST", NAMESPACE "/tables", "createTable", CREATE, 200, POSTS | ACCESS, handle_create_table},
    {"POST", NAMESPACE "/register", "registerTable", MANAGE, 200, POSTS | ACCESS, handle_register_table},
    {"POST", CATALOG "/tables/rename", "renameTable", MANAGE, 204, POSTS, handle_rename_table},
    {"POST", CATALOG "/transactions/commit", "commitTransaction", WRITE, 204, POSTS,
     handle_commit_transaction},

    {"POST", TABLE "/plan", "planTableScan", READ, 200, SPEC | JSON | ROUTE_TAKES_FILTER, handle_plan_scan},
    {"GET", TABLE "/plan/{plan-id}", "fetchPlanningResult", READ, 200, SPEC, handle_fetch_plan},
    {"DELETE", TABLE "/plan/{plan-id}", "cancelPlanning", READ, 204, SPEC, handle_cancel_plan},
    {"POST", TABLE "/tasks", "fetchScanTasks", READ, 200, SPEC | JSON, handle_fetch_scan_tasks},

    {"GET", VIEW, "loadView", READ, 200, SPEC | CONFIG, .describe_load = describe_load_view},
    {"HEAD", VIEW, "viewExists", LIST, 204, SPEC, .describe_load = describe_view_exists},
    {"POST", VIEW, "replaceView", WRITE, 200, POSTS | CONFIG, handle_replace_view},
    {"DELETE", VIEW, "dropView", MANAGE, 204, SPEC | KEY, handle_drop_view},
    {"GET", NAMESPACE "/views", "listViews", LIST, 200, SPEC, handle_list_views},
    {"POST", NAMESPACE "/views", "createView", CREATE, 200, POSTS | CONFIG, handle_create_view},
    {"POST", NAMESPACE "/register-view", "registerView", MANAGE, 200, POSTS | CONFIG, handle_register_view},
    {"POST", CATALOG "/views/rename", "renameView", MANAGE, 204, POSTS, handle_rename_view},

    {"GET", CATALOG "/namespaces", "listNamespaces", LIST, 200, SPEC, handle_list_namespaces},
    {"POST", CATALOG "/namespaces", "createNamespace", CREATE, 200, POSTS, handle_create_namespace},
    {"GET", NAMESPACE, "loadNamespaceMetadata", LIST, 200, SPEC, handle_load_namespace},
    {"HEAD", NAMESPACE, "namespaceExists", LIST, 204, SPEC, handle_namespace_exists},
    {"DELETE", NAMESPACE, "dropNamespace", MANAGE, 204, SPEC | KEY, handle_drop_namespace},
    {"POST", NAMESPACE "/properties", "updateProperties", MANAGE, 200, POSTS, handle_update_namespace},

    {"GET", NAMESPACE "/functions", "listFunctions", LIST, 200, SPEC, handle_list_functions},
    {"GET", NAMESPACE "/functions/{function}", "loadFunction", READ, 200, SPEC, handle_load_function},
    {"PUT", MANAGED_FUNCTION, "putFunction", MANAGE, 200, KEY | JSON, handle_put_function},
    {"DELETE", MANAGED_FUNCTION, "deleteFunction", MANAGE, 204, KEY, handle_delete_function},

    {"GET", WAREHOUSES, "listWarehouses", LIST, 200, 0, handle_list_warehouses},
    {"POST", WAREHOUSES, "createWarehouse", ADMIN, 201, JSON, handle_create_warehouse},
    {"GET", WAREHOUSE, "showWarehouse", ADMIN, 200, 0, handle_show_warehouse},
    {"PATCH", WAREHOUSE, "updateWarehouse", ADMIN, 200, JSON, handle_update_warehouse},
    {"DELETE", WAREHOUSE, "deleteWarehouse", ADMIN, 204, 0, handle_delete_warehouse},

    {"GET", WAREHOUSE "/dropped", "listDropped", LIST, 200, 0, handle_list_dropped},
    {"POST", DROPPED "/undrop", "undrop", MANAGE, 204, KEY | JSON, handle_undrop},
    {"POST", DROPPED "/purge", "purge", MANAGE, 202, KEY, handle_purge},
    {"GET", WAREHOUSE "/policy", "showPolicy", MANAGE, 200, 0, handle_show_policy},
    {"PATCH", WAREHOUSE "/policy", "setPolicy", MANAGE, 204, JSON, handle_set_policy},
    {"POST", MANAGED_TABLE "/expire", "expireSnapshots", MANAGE, 202, KEY | JSON, handle_expire},
    {"POST", MANAGED_TABLE "/clean", "removeOrphans", MANAGE, 202, KEY | JSON, handle_clean},
    {"POST", MANAGED_TABLE "/load", "loadFiles", WRITE, 202, KEY | JSON, handle_load_files},
    {"POST", MANAGED_NAMESPACE "/infer-schema", "inferSchema", CREATE, 200, JSON, handle_infer_schema},
    {"GET", MANAGED_TABLE "/row-count", "countRows", READ, 200, 0, handle_count_rows},
    {"GET", WAREHOUSE "/jobs", "listJobs", LIST, 200, 0, handle_list_jobs},
    {"GET", WAREHOUSE "/jobs/{job-id}", "showJob", MANAGE, 200, 0, handle_show_job},
    {"POST", "/management/v1/jobs/resume", "resumeJobs", ADMIN, 204, 0, handle_resume_jobs},

    {"GET", WAREHOUSE "/grants", "listGrants", MANAGE, 200, 0, handle_list_grants},
    {"POST", WAREHOUSE "/grants", "grant", MANAGE, 204, JSON, handle_grant},
    {"POST", WAREHOUSE "/grants/revoke", "revoke", MANAGE, 204, JSON, handle_revoke},
    {"GET", PRINCIPALS, "listPrincipals", ADMIN, 200, 0, handle_list_principals},
    {"POST", PRINCIPALS, "createPrincipal", ADMIN, 201, JSON | SECRETS, handle_create_principal},
    {"POST", PRINCIPALS "/{principal}/rotate", "rotateSecret", ADMIN, 200, SECRETS, handle_rotate_secret},
    {"DELETE", PRINCIPALS "/{principal}", "deletePrincipal", ADMIN, 204, 0, handle_delete_principal},
    {"GET", ROLES, "listRoles", ADMIN, 200, 0, handle_list_roles},
    {"POST", ROLES, "createRole", ADMIN, 201, JSON, handle_create_role},
    {"DELETE", ROLES "/{role}", "deleteRole", ADMIN, 204, 0, handle_delete_role},
    {"PUT", MEMBER, "assignRole", ADMIN, 204, 0, handle_assign_role},
    {"DELETE", MEMBER, "unassignRole", ADMIN, 204, 0, handle_unassign_role},
    {"GET", "/management/v1/history", "listHistory", LIST, 200, 0, handle_list_history},
    {"GET", "/management/v1/events", "listEvents", LIST, 200, 0, handle_list_events},

    {"POST", "/v1/oauth/tokens", "getToken", PUBLIC, 200, SECRETS, handle_get_token},
    {"GET", "/v1/config", "getConfig", LIST, 200, 0, handle_get_config},
    {"GET", "/health/live", "checkLive", PUBLIC, 200, ROUTE_NEVER_BLOCKS, handle_check_live},
    {"GET", "/health/ready", "checkReady", PUBLIC, 200, 0, handle_check_ready},
    {"GET", "/metrics", "getMetrics", PUBLIC, 200, ROUTE_NEVER_BLOCKS, handle_get_metrics},
    {"GET", "/console", "getConsole", PUBLIC, 200, ROUTE_NEVER_BLOCKS, handle_get_console},
    {"GET", "/console/{file}", "getConsoleFile", PUBLIC, 200, ROUTE_NEVER_BLOCKS, handle_get_console},
    {0},
};

bool route_only_reads(const struct route *route)
{
    return route->privilege != PUBLIC &&
           (route->privilege & (LIST | READ) || text_equals(route->method, "GET"));
}

void routes_write_endpoints(struct buf *out)
{
    json_open_array(out, "endpoints");
    for (const struct route *route = routes; route->method; route++) {
        char endpoint[256];
        snprintf(endpoint, sizeof endpoint, "%s %s", route->method, route->path);
        if (route->flags & ROUTE_ADVERTISED)
            json_write_string(out, NULL, endpoint);
    }
    json_close_array(out);
}

void routes_write_all(struct buf *out)
{
    json_open_array(out, NULL);
    for (const struct route *route = routes; route->method; route++) {
        json_open_object(out, NULL);
        json_write_string(out, "method", route->method);
        json_write_string(out, "path", route->path);
        json_write_string(out, "operation", route->operation);
        json_write_string(out, "privilege", privilege_name(route->privilege));
        json_close_object(out);
    }
    json_close_array(out);
}
