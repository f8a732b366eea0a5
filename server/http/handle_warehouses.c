/* The routes that manage warehouses. */
#include "http/handlers.h"

#include "catalog/admin/warehouse_admin.h"

bool handle_create_warehouse(struct request *request, struct error *err)
{
    return catalog_create_warehouse(&request->call, request->json, err);
}

bool handle_list_warehouses(struct request *request, struct error *err)
{
    return catalog_list_warehouses(&request->call, err);
}

bool handle_show_warehouse(struct request *request, struct error *err)
{
    return catalog_show_warehouse(&request->call, err);
}

bool handle_update_warehouse(struct request *request, struct error *err)
{
    return catalog_update_warehouse(&request->call, request->json, err);
}

bool handle_delete_warehouse(struct request *request, struct error *err)
{
    return catalog_delete_warehouse(&request->call.actor, err);
}
