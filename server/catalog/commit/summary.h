/* What a snapshot's summary says that it did. */
#pragma once

#include "iceberg/table/table_metadata.h"
#include "db/loaded_files.h"

/* Marks the snapshot of a load. */
#define JOB_ID_KEY "growler.job-id"

struct summary {
    struct lineage_step step;
    bool is_compaction;                 /* it changed files, and no rows */
    bool adds_data, removes_data_files; /* false also if the summary does not say */
};

bool summary_read(struct arena *arena, const struct table_metadata *table, size_t position,
                  struct summary *summary, struct error *err) MUST_CHECK;
