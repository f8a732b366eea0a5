/* A data or delete file as a scan has it: a manifest's entry, with what it inherits. */
#pragma once

#include "base/map.h"
#include "iceberg/manifest/partitioning.h"

/* The column of a position delete file that names data files. */
#define DELETED_PATH_FIELD_ID 2147483546

struct scanned_file {
    const struct manifest_entry *entry;
    const struct partitioning *partitioning;
    int64_t sequence_number;
    int64_t first_row_id;       /* or NO_ROW_ID */
    const struct cell *cells;   /* its partition */
    struct slice partition_key; /* as partition_append_key has it */
};

/* The one data file that a position delete file is about. Without data if it may be about several. */
struct slice entry_referenced_path(const struct manifest_entry *entry);

/* Whether a column is among those by which a delete file finds rows. */
bool entry_has_key(const struct manifest_entry *entry, int32_t id);
