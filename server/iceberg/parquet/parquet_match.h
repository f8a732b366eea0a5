/*
 * Matching a Parquet file's columns to a table's, by name. See parquet_names.h for other spellings.
 * A refusal is ERR_BAD_REQUEST, and names the column and a remedy.
 */
#pragma once

#include "formats/parquet/parquet.h"
#include "iceberg/types/schema.h"

/*
 * Readies the footer for being written into the table: gives each field its id and name there. `path` is the
 * file's.
 */
bool parquet_match(struct arena *scratch, struct parquet_footer *footer, const struct schema *schema,
                   const char *path, struct error *err) MUST_CHECK;

struct schema_growth {
    struct arena *arena; /* for the new fields */
    struct type root;    /* which is changed in place, at any depth */
    int32_t last_id;
    int32_t format_version; /* rises to what the new types need */
    bool is_new_table; /* otherwise new columns are optional, and wait until some file gives them a type */
};

/* Adds the fields that the file has and the schema lacks. */
bool parquet_extend_schema(struct arena *scratch, const struct parquet_footer *footer,
                           struct schema_growth *growth, struct error *err) MUST_CHECK;

/* The grown schema with its look-ups, in the growth's arena. All else is as in `base`. */
const struct schema *schema_growth_finish(const struct schema_growth *growth, const struct schema *base,
                                          struct error *err) MUST_CHECK;
