/* Counting a snapshot's rows from its manifests. A summary counts deleted rows too, and may be wrong. */
#pragma once

#include "catalog/document.h"
#include "catalog/rest/call.h"
#include "iceberg/names.h"
#include "iceberg/scan/row_count.h"

/* `snapshot_id` is text, or NULL for the current snapshot. A RowCount becomes the call's result. */
bool catalog_count_rows(struct call *call, const struct identifier *identifier, const char *snapshot_id,
                        struct error *err) MUST_CHECK;

/* For the rest of this layer: visits each data file of the snapshot at that position. */
bool snapshot_visit_files(struct env *env, struct document *table, size_t position, file_visitor *visit,
                          void *context, struct error *err) MUST_CHECK;
