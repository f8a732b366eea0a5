#include "iceberg/scan/scanned_file.h"

/* The metadata column _file. DuckDB puts the bounds of a position delete file's paths under this id. */
#define FILE_PATH_FIELD_ID 2147483646

struct slice entry_referenced_path(const struct manifest_entry *entry)
{
    if (entry->content != CONTENT_POSITION_DELETES)
        return (struct slice){0};
    if (entry->referenced_path)
        return slice_of(entry->referenced_path);
    struct column_stats paths = column_stats_find(entry->stats, DELETED_PATH_FIELD_ID);
    if (!paths.bounds[BOUND_LOWER].data)
        paths = column_stats_find(entry->stats, FILE_PATH_FIELD_ID);
    struct slice lower = paths.bounds[BOUND_LOWER];
    return lower.len && slice_equals(lower, paths.bounds[BOUND_UPPER]) ? lower : (struct slice){0};
}

bool entry_has_key(const struct manifest_entry *entry, int32_t id)
{
    for (size_t i = 0; i < entry->equality_ids.count && entry->content == CONTENT_EQUALITY_DELETES; i++)
        if (entry->equality_ids.items[i] == id)
            return true;
    return entry->content == CONTENT_POSITION_DELETES && id == DELETED_PATH_FIELD_ID;
}
