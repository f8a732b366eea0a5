/* The data files that one snapshot added or removed. */
#pragma once

#include "iceberg/manifest/manifest.h"
#include "jobs/run.h"

/* The entry lasts only for the call. */
typedef bool change_visitor(void *context, const struct manifest_entry *file, struct error *err);

/* Visits those of the snapshot at that position. */
bool run_visit_changes(struct run *run, struct document *table, size_t position, change_visitor *visit,
                       void *context, struct error *err) MUST_CHECK;
