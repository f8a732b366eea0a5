/* The metadata of a SQL function, as Iceberg's UDF specification defines it. */
#pragma once

#include "base/arena.h"

#include <jansson.h>

/* A fault in the document is ERR_BAD_REQUEST. */
bool function_metadata_validate(struct arena *scratch, const json_t *metadata, struct error *err) MUST_CHECK;
