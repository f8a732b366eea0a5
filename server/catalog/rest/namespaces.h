/* Namespaces and their properties. The specification's response becomes the call's result. */
#pragma once

#include "catalog/call.h"
#include "iceberg/names.h"

enum {
    NAMESPACE_MAX_PROPERTIES_SIZE = 1024 * 1024
};

/* Creates the missing namespaces above it too. */
bool catalog_create_namespace(struct call *call, const json_t *request, struct error *err) MUST_CHECK;

/* To a caller whom it only leads to grants further down, it shows the location alone. */
bool catalog_load_namespace(struct call *call, const struct namespace_name *namespace, struct error *err)
    MUST_CHECK;

/* Has no result. */
bool catalog_check_namespace(struct call *call, const struct namespace_name *namespace, struct error *err)
    MUST_CHECK;

bool catalog_update_namespace(struct call *call, const struct namespace_name *namespace,
                              const json_t *request, struct error *err) MUST_CHECK;

bool catalog_drop_namespace(struct call *call, const struct namespace_name *namespace, struct error *err)
    MUST_CHECK;

bool fail_no_such_namespace(const struct namespace_name *namespace, struct error *err);

/* Both fail with ERR_NO_SUCH_NAMESPACE. The location, its own or its default, lives in `arena`. */
bool namespace_require(struct call *call, struct arena *arena, const struct namespace_name *namespace,
                       struct error *err) MUST_CHECK;
bool namespace_find_location(struct call *call, struct arena *arena, const struct namespace_name *namespace,
                             const char **location, struct error *err) MUST_CHECK;
