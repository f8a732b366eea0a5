/* SQL functions, whose metadata is kept in the database. A LoadFunctionResult becomes the call's result. */
#pragma once

#include "catalog/rest/call.h"
#include "iceberg/names.h"

bool catalog_load_function(struct call *call, const struct identifier *identifier, struct error *err)
    MUST_CHECK;

/* Creates or replaces. */
bool catalog_put_function(struct call *call, const struct identifier *identifier, const json_t *metadata,
                          struct error *err) MUST_CHECK;

/* Has no result. */
bool catalog_delete_function(struct actor *actor, const struct identifier *identifier, struct error *err)
    MUST_CHECK;
