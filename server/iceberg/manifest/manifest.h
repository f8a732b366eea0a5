/*
 * Manifests of format versions 1 to 3, as they are written.
 *
 * Nothing here depends on the table's schema or on the list that names the manifest, so one reading serves
 * every snapshot. Values stay in Iceberg's binary form, and what entries inherit is left to their readers.
 */
#pragma once

#include "iceberg/manifest/manifest_list.h"

enum file_content {
    CONTENT_DATA,
    CONTENT_POSITION_DELETES,
    CONTENT_EQUALITY_DELETES,
};

#define INHERITED INT64_C(-1)

struct numbers {
    int64_t *items; /* NULL for a null */
    size_t count;
};

struct manifest_entry {
    enum entry_status status;
    enum file_content content;
    int64_t snapshot_id;          /* or INHERITED */
    int64_t sequence_number;      /* of its data, or INHERITED */
    int64_t file_sequence_number; /* or INHERITED */
    int64_t first_row_id;         /* or INHERITED */
    int64_t rows_before;          /* in the earlier live entries that inherit their row ids */

    const char *path;
    const char *format;            /* in lower case */
    const struct slice *partition; /* by `partition_ids`; a null has no data */
    int64_t record_count;
    int64_t size;
    struct slice stats; /* see column_stats.h */

    /* Each is -1, NULL or without data if the entry does not have it. */
    int64_t sort_order_id;
    struct slice key_metadata;
    struct numbers split_offsets;
    struct numbers equality_ids;
    const char *referenced_path;
    int64_t content_offset;
    int64_t content_size;
};

struct manifest {
    int64_t length;
    int32_t spec_id; /* from the header */
    ARRAY(int32_t) partition_ids;
    ARRAY(struct manifest_entry) entries;
    int64_t entry_counts[ENTRY_STATUS_COUNT];
};

/* As manifest_list_read. */
const struct manifest *manifest_read(struct arena *arena, struct arena *scratch, struct slice file,
                                     size_t max_len, struct error *err) MUST_CHECK;

/* ERR_BAD_REQUEST if both its length and its number of entries show that it is cut short. */
bool manifest_check(const struct manifest *manifest, const struct manifest_file *listed, struct error *err)
    MUST_CHECK;

/* An early v1 snapshot names its manifests without a list, so only the header has their spec. */
static inline int32_t manifest_spec_id(const struct manifest *manifest, const struct manifest_file *listed)
{
    return listed->length == UNKNOWN_COUNT ? manifest->spec_id : listed->spec_id;
}

static inline bool entry_is_deletion_vector(const struct manifest_entry *entry)
{
    return entry->content == CONTENT_POSITION_DELETES && text_equals(entry->format, "puffin");
}
