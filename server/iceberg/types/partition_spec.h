/* Partition specs: from JSON and back, and whether one suits a table and its schema. */
#pragma once

#include "base/json/read.h"
#include "iceberg/types/transform.h"

enum {
    FIRST_PARTITION_FIELD_ID = 1000
};

struct partition_field {
    int32_t id;
    const char *name;
    int32_t source_id;
    struct transform transform;
    struct slice unknown; /* the members that we do not know */
};

struct partition_spec {
    int32_t id;
    struct partition_field *fields;
    size_t field_count;
    struct slice unknown;
};

/* The spec borrows from the tree. Fields without ids are numbered in order. */
bool partition_spec_parse(struct arena *arena, const json_t *json, enum presence id_presence,
                          struct partition_spec *spec, struct error *err) MUST_CHECK;

void partition_spec_write(struct buf *out, const struct partition_spec *spec, int32_t id);

/* The array of fields within what partition_spec_write wrote. */
struct slice partition_spec_fields_text(struct slice text);

/* Shared by specs with the same sources, transforms and names. No id counts. */
const char *partition_spec_fingerprint(struct arena *arena, const struct partition_spec *spec,
                                       struct error *err) MUST_CHECK;

/* One below FIRST_PARTITION_FIELD_ID for a spec without fields. */
int32_t partition_spec_last_field_id(const struct partition_spec *spec);

/* What a spec needs to join a table: known transforms and distinct field ids, in v1 also consecutive. */
bool partition_spec_check_new(struct arena *arena, const struct partition_spec *spec, int32_t format_version,
                              struct error *err) MUST_CHECK;

enum spec_role {
    SPEC_IN_USE,
    SPEC_RETIRED, /* may name dropped columns; Java still binds the others when it loads the table */
};

bool partition_spec_check_schema(const struct partition_spec *spec, const struct schema *schema,
                                 enum spec_role role, struct error *err) MUST_CHECK;
