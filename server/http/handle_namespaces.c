/* The routes of namespaces. */
#include "http/handlers.h"

#include "catalog/rest/namespaces.h"

bool handle_create_namespace(struct request *request, struct error *err)
{
    return catalog_create_namespace(&request->call, request->json, err);
}

bool handle_load_namespace(struct request *request, struct error *err)
{
    return catalog_load_namespace(&request->call, &request->match.identifier.namespace, err);
}

bool handle_namespace_exists(struct request *request, struct error *err)
{
    return catalog_check_namespace(&request->call.actor, &request->match.identifier.namespace, err);
}

bool handle_update_namespace(struct request *request, struct error *err)
{
    return catalog_update_namespace(&request->call, &request->match.identifier.namespace, request->json, err);
}

bool handle_drop_namespace(struct request *request, struct error *err)
{
    return catalog_drop_namespace(&request->call.actor, &request->match.identifier.namespace, err);
}
