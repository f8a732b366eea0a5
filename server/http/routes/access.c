/* The routes that manage principals, roles, group mappings and grants. */
#include "http/routes/handlers.h"

#include "base/json/read.h"
#include "catalog/admin/grantees.h"
#include "catalog/admin/grants.h"
#include "catalog/admin/identity.h"
#include "catalog/admin/role_changes.h"

static bool handle_create_principal(struct request *request, struct error *err)
{
    return catalog_create_principal(&request->call, request->json, err);
}

static bool handle_list_principals(struct request *request, struct error *err)
{
    return catalog_list_principals(&request->call, err);
}

static bool handle_rotate_secret(struct request *request, struct error *err)
{
    return catalog_rotate_secret(&request->call, request->match.identifier.name, err);
}

static bool handle_set_secret(struct request *request, struct error *err)
{
    return catalog_set_secret(&request->call, request->match.identifier.name, request->json, err);
}

static bool handle_delete_principal(struct request *request, struct error *err)
{
    return catalog_delete_principal(&request->call.actor, request->match.identifier.name, err);
}

static bool handle_create_role(struct request *request, struct error *err)
{
    return catalog_create_role(&request->call, request->json, err);
}

static bool handle_list_roles(struct request *request, struct error *err)
{
    return catalog_list_roles(&request->call, err);
}

static bool handle_delete_role(struct request *request, struct error *err)
{
    return catalog_delete_role(&request->call.actor, request->match.role, err);
}

static bool handle_assign_role(struct request *request, struct error *err)
{
    struct role_change change = {request->match.role, request->match.identifier.name, .is_given = true};
    return catalog_change_role(&request->call.actor, change, err);
}

static bool handle_unassign_role(struct request *request, struct error *err)
{
    struct role_change change = {request->match.role, request->match.identifier.name, .is_given = false};
    return catalog_change_role(&request->call.actor, change, err);
}

static bool handle_change_roles(struct request *request, struct error *err)
{
    return catalog_change_roles(&request->call.actor, request->json, err);
}

static bool handle_grant(struct request *request, struct error *err)
{
    return catalog_set_grant(&request->call.actor, request->json, true, err);
}

static bool handle_revoke(struct request *request, struct error *err)
{
    return catalog_set_grant(&request->call.actor, request->json, false, err);
}

static bool handle_list_grants(struct request *request, struct error *err)
{
    struct securable securable = {0};
    return request_securable(request, &securable, err) &&
           request_flag(request, "dropped", &securable.is_dropped, err) &&
           catalog_list_grants(&request->call, &securable, err);
}

static bool handle_list_mappings(struct request *request, struct error *err)
{
    return catalog_list_mappings(&request->call, err);
}

static bool handle_map_group(struct request *request, struct error *err)
{
    struct role_change change = {.is_given = true};
    return JSON_EXPECT_ONLY(request->json, err, "issuer", "group", "role") &&
           json_get_string(request->json, "issuer", OPTIONAL, &change.issuer, err) &&
           json_get_string(request->json, "group", REQUIRED, &change.group, err) &&
           json_get_string(request->json, "role", REQUIRED, &change.role, err) &&
           catalog_change_role(&request->call.actor, change, err);
}

static bool handle_unmap_group(struct request *request, struct error *err)
{
    struct role_change change = {.is_given = false};
    return request_parameter(request, "issuer", &change.issuer, err) &&
           request_parameter(request, "group", &change.group, err) &&
           request_parameter(request, "role", &change.role, err) &&
           catalog_change_role(&request->call.actor, change, err);
}

static bool handle_list_issuers(struct request *request, struct error *err)
{
    return catalog_list_issuers(&request->call, err);
}

static bool handle_describe_caller(struct request *request, struct error *err)
{
    return catalog_describe_caller(&request->call, err);
}

#define MAPPINGS "/management/v1/group-mappings"

const struct route access_routes[] = {
    {"GET", "/management/v1/issuers", "listIssuers", PUBLIC, 200, 0, handle_list_issuers},
    {"GET", "/management/v1/whoami", "describeCaller", LIST, 200, 0, handle_describe_caller},
    {"GET", WAREHOUSE "/grants", "listGrants", MANAGE, 200, 0, handle_list_grants},
    {"POST", WAREHOUSE "/grants", "grant", MANAGE, 204, JSON, handle_grant},
    {"POST", WAREHOUSE "/grants/revoke", "revoke", MANAGE, 204, JSON, handle_revoke},
    {"GET", PRINCIPALS, "listPrincipals", ADMIN, 200, 0, handle_list_principals},
    {"POST", PRINCIPALS, "createPrincipal", ADMIN, 201, JSON | SECRETS, handle_create_principal},
    {"POST", PRINCIPALS "/{principal}/rotate", "rotateSecret", ADMIN, 200, SECRETS, handle_rotate_secret},
    {"PUT", PRINCIPALS "/{principal}/secret", "setSecret", ADMIN, 200, JSON, handle_set_secret},
    {"DELETE", PRINCIPALS "/{principal}", "deletePrincipal", ADMIN, 204, 0, handle_delete_principal},
    {"GET", ROLES, "listRoles", ADMIN, 200, 0, handle_list_roles},
    {"POST", ROLES, "createRole", ADMIN, 201, JSON, handle_create_role},
    {"DELETE", ROLES "/{role}", "deleteRole", ADMIN, 204, 0, handle_delete_role},
    {"PUT", MEMBER, "assignRole", ADMIN, 204, 0, handle_assign_role},
    {"DELETE", MEMBER, "unassignRole", ADMIN, 204, 0, handle_unassign_role},
    {"POST", "/management/v1/role-changes", "changeRoles", ADMIN, 204, JSON, handle_change_roles},
    {"GET", MAPPINGS, "listGroupMappings", ADMIN, 200, 0, handle_list_mappings},
    {"POST", MAPPINGS, "mapGroup", ADMIN, 204, JSON, handle_map_group},
    {"DELETE", MAPPINGS, "unmapGroup", ADMIN, 204, 0, handle_unmap_group},
    {0},
};
