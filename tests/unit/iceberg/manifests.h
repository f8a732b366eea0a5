/* Tables and manifests for the tests of manifests, snapshots and scans. */
#pragma once

#include "iceberg/manifest/manifest_write.h"

#include "support.h"

/* With USUAL_FIELDS, and partitioned by `id`. */
struct test_table {
    struct arena *arena;
    const struct table_metadata *metadata;
    struct partitioning partitioning;
    struct manifest_format format;
};

/* A manifest that has been written and read again. */
struct stored_manifest {
    struct manifest_file listed;
    const struct manifest *content;
    struct slice bytes;
};

struct test_table *partitioned_table(struct arena *arena, int format_version);

/* A data file of 100 bytes in the partition `id`, which snapshot 1 added. */
struct manifest_row data_row(const struct test_table *table, const char *path, int64_t id, int64_t rows);

/* Gives the row the statistics of one column. */
void set_bounds(const struct test_table *table, struct manifest_row *row, int32_t field_id,
                struct slice lower, struct slice upper);

const struct manifest *must_read_manifest(struct arena *arena, struct slice bytes);

/* Listed by the snapshot whose id and sequence number are both `number`. */
struct stored_manifest store_manifest(const struct test_table *table, const char *path, int64_t number,
                                      const struct manifest_row *rows, size_t count);
