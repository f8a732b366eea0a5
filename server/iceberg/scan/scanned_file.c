#include "iceberg/scan/scanned_file.h"

#include "base/json/write.h"

struct slice entry_referenced_path(const struct manifest_entry *entry)
{
    if (entry->content != CONTENT_POSITION_DELETES)
        return (struct slice){0};
    if (entry->referenced_path)
        return slice_of(entry->referenced_path);
    struct column_stats paths = column_stats_find(entry->stats, DELETED_PATH_FIELD_ID);
    bool is_one =
        paths.bounds[BOUND_UPPER].data && slice_equals(paths.bounds[BOUND_LOWER], paths.bounds[BOUND_UPPER]);
    return is_one ? paths.bounds[BOUND_LOWER] : (struct slice){0};
}

bool entry_has_key(const struct manifest_entry *entry, int32_t id)
{
    for (size_t i = 0; i < entry->equality_ids.count && entry->content == CONTENT_EQUALITY_DELETES; i++)
        if (entry->equality_ids.items[i] == id)
            return true;
    return entry->content == CONTENT_POSITION_DELETES && id == DELETED_PATH_FIELD_ID;
}

/* Bounds go as the hex of their binary form: Java refuses the typed values of the specification's example. */
static size_t write_stats_array(struct buf *out, bool writes_ids, const struct manifest_entry *entry,
                                const struct map *wanted, size_t kind)
{
    size_t count = 0;
    struct column_stats stats;
    json_open_array(out, writes_ids ? "keys" : "values");
    for (struct slice rest = entry->stats; column_stats_next(&rest, &stats);) {
        if (!column_stats_has(&stats, kind) ||
            !(entry->content == CONTENT_DATA ? map_has(wanted, key_of_id(stats.id))
                                             : entry_has_key(entry, stats.id)))
            continue;
        count++;
        if (writes_ids || kind < COUNT_KIND_COUNT)
            json_write_int(out, NULL, writes_ids ? stats.id : stats.counts[kind]);
        else
            json_write_hex(out, NULL, stats.bounds[kind - COUNT_KIND_COUNT]);
    }
    json_close_array(out);
    return count;
}

static void write_stats(struct buf *out, const struct manifest_entry *entry, const struct map *wanted)
{
    static const char *const keys[STATS_MAP_COUNT] = {"column-sizes",     "value-counts", "null-value-counts",
                                                      "nan-value-counts", "lower-bounds", "upper-bounds"};
    for (size_t kind = 0; kind < COUNT_OF(keys); kind++) {
        size_t start = out->len;
        json_open_object(out, keys[kind]);
        if (write_stats_array(out, true, entry, wanted, kind)) {
            write_stats_array(out, false, entry, wanted, kind);
            json_close_object(out);
        } else {
            out->len = start;
        }
    }
}

static void write_numbers(struct buf *out, const char *key, struct numbers numbers)
{
    if (!numbers.items)
        return;
    json_open_array(out, key);
    for (size_t i = 0; i < numbers.count; i++)
        json_write_int(out, NULL, numbers.items[i]);
    json_close_array(out);
}

static void write_if_set(struct buf *out, const char *key, int64_t number)
{
    if (number >= 0)
        json_write_int(out, key, number);
}

void scanned_file_write(struct buf *out, const char *key, const struct scanned_file *file,
                        const struct map *stats_fields)
{
    static const char *const contents[] = {"data", "position-deletes", "equality-deletes"};
    const struct manifest_entry *entry = file->entry;
    json_open_object(out, key);
    json_write_int(out, "spec-id", file->partitioning->spec.id);
    json_write_string(out, "content", contents[entry->content]);
    json_write_string(out, "file-path", entry->path);
    json_write_string(out, "file-format", entry->format);
    json_write_raw(out, "partition", file->partition_json);
    json_write_int(out, "file-size-in-bytes", entry->size);
    json_write_int(out, "record-count", entry->record_count);
    if (entry->content != CONTENT_DATA || stats_fields->count)
        write_stats(out, entry, stats_fields);
    if (entry->key_metadata.data)
        json_write_hex(out, "key-metadata", entry->key_metadata);
    write_numbers(out, "split-offsets", entry->split_offsets);
    write_if_set(out, "sort-order-id", entry->sort_order_id);
    write_if_set(out, "first-row-id", file->first_row_id);
    if (entry->content == CONTENT_EQUALITY_DELETES)
        write_numbers(out, "equality-ids", entry->equality_ids);
    if (entry->referenced_path)
        json_write_string(out, "referenced-data-file", entry->referenced_path);
    write_if_set(out, "content-offset", entry->content_offset);
    write_if_set(out, "content-size-in-bytes", entry->content_size);
    json_close_object(out);
}
