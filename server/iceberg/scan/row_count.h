/*
 * How many rows of a snapshot's data files its deletes leave, as far as manifests can show.
 *
 * Every delete manifest is added first, and must last as long as the counter. A fault in a manifest is
 * ERR_BAD_REQUEST.
 */
#pragma once

#include "iceberg/manifest/manifest.h"
#include "iceberg/table/table_read.h"

struct row_count {
    int64_t most; /* negative if a writer has not counted */
    bool is_exact;
};

struct row_counter;

/* Lives as long as the arena, and borrows the table. */
struct row_counter *row_counter_new(struct arena *arena, const struct table_metadata *table,
                                    struct error *err) MUST_CHECK;

bool row_counter_add_deletes(struct row_counter *counter, const struct manifest_file *listed,
                             const struct manifest *manifest, struct error *err) MUST_CHECK;

typedef bool file_visitor(void *context, const struct manifest_entry *file, struct row_count rows,
                          struct error *err);

/* Visits the live files of a data manifest. */
bool row_counter_visit(struct row_counter *counter, const struct manifest_file *listed,
                       const struct manifest *manifest, file_visitor *visit, void *context, struct error *err)
    MUST_CHECK;
