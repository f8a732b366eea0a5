/* The table property by which readers find the columns of data files that carry no field ids. */
#pragma once

#include "iceberg/types/schema.h"

#include <jansson.h>

#define NAME_MAPPING_KEY "schema.name-mapping.default"

/* The tree lasts as long as the arena. Text that is not a mapping is ERR_BAD_REQUEST. */
json_t *name_mapping_parse(struct arena *arena, const char *text, struct error *err) MUST_CHECK;

/*
 * Maps the names of new and renamed fields, and takes each from any sibling that had it. Earlier names and
 * dropped fields stay, as old files still have them.
 */
bool name_mapping_update(json_t *mapping, const struct schema *before, const struct schema *after,
                         struct error *err) MUST_CHECK;
