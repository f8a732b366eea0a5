/* The first metadata of a table. */
#pragma once

#include "iceberg/metadata/stamp.h"
#include "iceberg/table/table_metadata.h"

/*
 * Builds it from a CreateTableRequest, numbering columns, partition fields and the sort order afresh.
 * The request's name, location and stage-create are the caller's business.
 */
const struct table_metadata *table_create(struct arena *arena, struct arena *scratch, const json_t *request,
                                          const char *location, const struct stamp *stamp, struct error *err)
    MUST_CHECK;
