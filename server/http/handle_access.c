/* The routes that manage principals, roles and grants. */
#include "http/handlers.h"

#include "catalog/admin/grantees.h"
#include "catalog/admin/grants.h"

bool handle_create_principal(struct request *request, struct error *err)
{
    return catalog_create_principal(&request->call, request->json, err);
}

bool handle_list_principals(struct request *request, struct error *err)
{
    return catalog_list_principals(&request->call, err);
}

bool handle_rotate_secret(struct request *request, struct error *err)
{
    return catalog_rotate_secret(&request->call, request->match.identifier.name, err);
}

bool handle_delete_principal(struct request *request, struct error *err)
{
    return catalog_delete_principal(&request->call.actor, request->match.identifier.name, err);
}

bool handle_create_role(struct request *request, struct error *err)
{
    return catalog_create_role(&request->call, request->json, err);
}

bool handle_list_roles(struct request *request, struct error *err)
{
    return catalog_list_roles(&request->call, err);
}

bool handle_delete_role(struct request *request, struct error *err)
{
    return catalog_delete_role(&request->call.actor, request->match.role, err);
}

bool handle_assign_role(struct request *request, struct error *err)
{
    return catalog_set_membership(&request->call.actor, request->match.role, request->match.identifier.name,
                                  true, err);
}

bool handle_unassign_role(struct request *request, struct error *err)
{
    return catalog_set_membership(&request->call.actor, request->match.role, request->match.identifier.name,
                                  false, err);
}

bool handle_grant(struct request *request, struct error *err)
{
    return catalog_set_grant(&request->call.actor, request->json, true, err);
}

bool handle_revoke(struct request *request, struct error *err)
{
    return catalog_set_grant(&request->call.actor, request->json, false, err);
}

bool handle_list_grants(struct request *request, struct error *err)
{
    struct securable securable = {0};
    return request_securable(request, &securable, err) &&
           request_flag(request, "dropped", &securable.is_dropped, err) &&
           catalog_list_grants(&request->call, &securable, err);
}
