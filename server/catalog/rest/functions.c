#include "catalog/rest/functions.h"

#include "base/json/write.h"
#include "catalog/access/access.h"
#include "catalog/rest/namespaces.h"
#include "catalog/warehouse.h"
#include "db/functions.h"
#include "iceberg/view/function_metadata.h"

struct definition {
    const struct identifier *identifier;
    const char *metadata;
};

static bool require(struct call *call, struct arena *arena, const struct identifier *identifier,
                    const char **metadata, struct error *err)
{
    if (!authorise_namespace(call, &identifier->namespace, call->needs, err) ||
        !call_find_warehouse(call, err) ||
        !db_find_function(call->db, arena, &call->warehouse->id, identifier->namespace.path, identifier->name,
                          metadata, err))
        return false;
    return *metadata ||
           (namespace_require(call, arena, &identifier->namespace, err) &&
            fail(err, ERR_NO_SUCH_FUNCTION, "Function does not exist: %s.%s", IDENTIFIER_ARGS(*identifier)));
}

static bool return_metadata(struct call *call, const char *metadata, struct error *err)
{
    return (call->json = arena_printf(call->arena, err, "{\"metadata\":%s}", metadata)) != NULL;
}

bool catalog_load_function(struct call *call, const struct identifier *identifier, struct error *err)
{
    const char *metadata;
    return require(call, call->arena, identifier, &metadata, err) && return_metadata(call, metadata, err);
}

static bool attempt_put(struct call *call, struct arena *scratch, void *context, struct error *err)
{
    const struct definition *definition = context;
    const struct identifier *identifier = definition->identifier;
    if (!authorise_namespace(call, &identifier->namespace, call->needs, err) ||
        !namespace_require(call, scratch, &identifier->namespace, err))
        return false;
    struct change change = call_change(call, scratch, &(struct record){RECORD_JSON, call->json}, err);
    change_put_function(&change, identifier->namespace.path, identifier->name, definition->metadata);
    return call_apply(call, &change);
}

bool catalog_put_function(struct call *call, const struct identifier *identifier, const json_t *metadata,
                          struct error *err)
{
    if (!function_metadata_validate(call->arena, metadata, err))
        return false;
    struct buf text = buf_start(call->arena, err);
    json_write_without_nulls(&text, NULL, metadata);
    struct definition definition = {identifier, buf_finish(&text)};
    return definition.metadata && return_metadata(call, definition.metadata, err) &&
           call_retry(call, attempt_put, &definition, err);
}

static bool attempt_delete(struct call *call, struct arena *scratch, void *context, struct error *err)
{
    const struct identifier *identifier = context;
    const char *metadata;
    if (!require(call, scratch, identifier, &metadata, err))
        return false;
    struct change change = call_change(call, scratch, &(struct record){RECORD_EMPTY}, err);
    change_delete_function(&change, identifier->namespace.path, identifier->name);
    return call_apply(call, &change);
}

bool catalog_delete_function(struct call *call, const struct identifier *identifier, struct error *err)
{
    return call_retry(call, attempt_delete, (void *)identifier, err);
}
