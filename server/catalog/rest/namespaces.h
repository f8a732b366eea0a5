/* Namespaces and their properties. The specification's response becomes the call's result. */
#pragma once

#include "catalog/rest/call.h"
#include "iceberg/names.h"

enum {
    NAMESPACE_MAX_PROPERTIES_SIZE = 1024 * 1024
};

/* Creates the missing namespaces above it too. */
bool catalog_create_namespace(struct call *call, const json_t *request, struct error *err) MUST_CHECK;

/* A caller whose grants all lie further down sees only the namespace's location. */
bool catalog_load_namespace(struct call *call, const struct namespace_name *namespace, struct error *err)
    MUST_CHECK;

/* Has no result. */
bool catalog_check_namespace(struct actor *actor, const struct namespace_name *namespace, struct error *err)
    MUST_CHECK;

bool catalog_update_namespace(struct call *call, const struct namespace_name *namespace,
                              const json_t *request, struct error *err) MUST_CHECK;

bool catalog_drop_namespace(struct actor *actor, const struct namespace_name *namespace, struct error *err)
    MUST_CHECK;
