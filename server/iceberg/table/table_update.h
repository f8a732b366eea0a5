/* The updates of a table. */
#pragma once

#include "iceberg/metadata/update.h"
#include "iceberg/table/table_draft.h"

const struct updates *table_updates_parse(struct arena *arena, const json_t *request, struct error *err)
    MUST_CHECK;

/* The format version that a table starts with when these updates create it. */
int32_t table_updates_first_version(const struct updates *updates);

bool table_check_format_version(int32_t format_version, struct error *err) MUST_CHECK;

/* The steps that a create shares with a commit. Each id is chosen as draft_number does. */
bool table_add_schema(struct table_draft *table, const struct schema *schema, struct error *err) MUST_CHECK;
bool table_add_spec(struct table_draft *table, const struct partition_spec *spec, struct error *err)
    MUST_CHECK;
bool table_add_sort_order(struct table_draft *table, const struct sort_order *order, struct error *err)
    MUST_CHECK;

/* Leaves out the reserved keys, which clients compute from the metadata. `object` may be NULL. */
bool table_set_properties(struct table_draft *table, const json_t *object, struct error *err) MUST_CHECK;
