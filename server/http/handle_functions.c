/* The routes of functions. */
#include "http/handlers.h"

#include "catalog/rest/functions.h"

bool handle_load_function(struct request *request, struct error *err)
{
    return catalog_load_function(&request->call, &request->match.identifier, err);
}

bool handle_put_function(struct request *request, struct error *err)
{
    return catalog_put_function(&request->call, &request->match.identifier, request->json, err);
}

bool handle_delete_function(struct request *request, struct error *err)
{
    return catalog_delete_function(&request->call.actor, &request->match.identifier, err);
}
