/* The routes about the service itself. */
#include "http/handlers.h"

#include "base/json/write.h"
#include "catalog/rest/config.h"

static const char healthy[] = "{\"status\":\"ok\"}";

bool handle_get_config(struct request *request, struct error *err)
{
    const char *warehouse;
    struct buf out = buf_start(request->arena, err);
    json_open_object(&out, NULL);
    if (!request_parameter(request, "warehouse", &warehouse, err) ||
        !catalog_write_config(&request->call.actor, warehouse, &out, err))
        return false;
    routes_write_endpoints(&out);
    json_close_object(&out);
    return (request->call.result.json = buf_finish(&out)) != NULL;
}

bool handle_check_live(struct request *request, struct error *err)
{
    (void)err;
    request->call.result.json = healthy;
    return true;
}

bool handle_check_ready(struct request *request, struct error *err)
{
    request->call.result.json = healthy;
    return catalog_check_ready(&request->call.env, err);
}
