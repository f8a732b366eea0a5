/* What files amount to, in the measures of a snapshot's summary: as it says, or as manifests show. */
#pragma once

#include "iceberg/manifest/manifest.h"
#include "iceberg/table/table_read.h"

enum measure {
    MEASURE_DATA_FILES,
    MEASURE_RECORDS,
    MEASURE_BYTES,
    MEASURE_DELETE_FILES,
    MEASURE_POSITION_DELETES,
    MEASURE_EQUALITY_DELETES,
    MEASURE_COUNT
};

extern const struct measure_keys {
    const char *added, *removed, *total;
} measure_keys[MEASURE_COUNT];

/* A zeroed one is that of no files. */
struct totals {
    int64_t of[MEASURE_COUNT]; /* or UNKNOWN_COUNT */
};

/* UNKNOWN_COUNT if either is negative. It stops at INT64_MAX, so that a wrong count cannot fail a commit. */
int64_t count_sum(int64_t a, int64_t b);

struct totals totals_unknown(void);
void totals_add(struct totals *totals, const struct totals *more);
void totals_add_file(struct totals *totals, const struct manifest_entry *entry);

/* From the summary of one of the table's snapshots. */
bool totals_read(struct arena *scratch, const struct table_metadata *table, int64_t snapshot_id,
                 struct totals *totals, struct error *err) MUST_CHECK;

/* Whether both count the files, and agree on those and on their rows. */
bool totals_agree(const struct totals *totals, const struct manifest_list *list);

/* What a manifest really holds. */
struct manifest_tally {
    int64_t length;
    int32_t spec_id;
    int64_t entry_counts[ENTRY_STATUS_COUNT], row_counts[ENTRY_STATUS_COUNT];
    struct totals live;
};

struct manifest_tally manifest_tally(const struct manifest *manifest);
void manifest_file_correct(struct manifest_file *file, const struct manifest_tally *tally);
