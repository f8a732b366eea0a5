/* Making and replacing views. Each takes the specification's request; metadata becomes the call's result. */
#pragma once

#include "catalog/rest/call.h"
#include "iceberg/names.h"

bool catalog_create_view(struct call *call, const struct namespace_name *namespace, const json_t *request,
                         struct error *err) MUST_CHECK;

bool catalog_replace_view(struct call *call, const struct identifier *identifier, const json_t *request,
                          struct error *err) MUST_CHECK;
