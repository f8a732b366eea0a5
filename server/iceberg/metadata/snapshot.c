#include "iceberg/metadata/snapshot.h"

#include "iceberg/members.h"

#include <inttypes.h>

static const char *const snapshot_members[] = {
    "snapshot-id", "sequence-number", "timestamp-ms", "parent-snapshot-id",
    "schema-id",   "first-row-id",    "added-rows",   "manifest-list",
    "manifests",   "summary",         "key-id",       NULL,
};

static bool get_count(const json_t *json, const char *key, enum presence presence, int64_t *count,
                      struct error *err)
{
    if (!json_get_int64(json, key, presence, count, err))
        return false;
    return *count >= 0 ||
           fail(err, ERR_BAD_REQUEST, "'%s' must not be negative, but is %" PRId64, key, *count);
}

static bool read_summary(struct arena *arena, const json_t *json, struct snapshot *snapshot,
                         struct error *err)
{
    json_t *object = NULL;
    struct properties all;
    if (!json_get_string_map(json, "summary", OPTIONAL, &object, err) ||
        !properties_from_json(arena, object, &all, err))
        return false;

    /* Some old writers left the operation out. Java takes it for the one that promises least. */
    snapshot->operation = all.count ? "overwrite" : NULL;
    snapshot->summary.items = all.items;
    for (size_t i = 0; i < all.count; i++) {
        if (text_equals(all.items[i].key, "operation"))
            snapshot->operation = all.items[i].value;
        else
            snapshot->summary.items[snapshot->summary.count++] = all.items[i];
    }
    return true;
}

static bool read_manifests(struct arena *arena, const json_t *json, struct snapshot *snapshot,
                           struct error *err)
{
    if (json_member(json, "manifest-list") || !json_member(json, "manifests"))
        return json_get_string(json, "manifest-list", REQUIRED, &snapshot->manifest_list, err);

    json_t *paths;
    if (!json_get_string_array(json, "manifests", REQUIRED, &paths, err))
        return false;
    for (size_t i = 0; i < json_array_size(paths); i++)
        if (!array_append(arena, &snapshot->manifests, json_string_value(json_array_get(paths, i)), err))
            return false;
    return true;
}

bool snapshot_parse(struct arena *arena, const json_t *json, struct snapshot *snapshot, struct error *err)
{
    *snapshot = (struct snapshot){
        .has_parent = json_member(json, "parent-snapshot-id"),
        .has_schema_id = json_member(json, "schema-id"),
        .has_row_ids = json_member(json, "first-row-id"),
    };
    return json_expect_object(json, "the snapshot", err) &&
           json_get_int64(json, "snapshot-id", REQUIRED, &snapshot->id, err) &&
           get_count(json, "sequence-number", OPTIONAL, &snapshot->sequence_number, err) &&
           json_get_int64(json, "timestamp-ms", REQUIRED, &snapshot->timestamp_ms, err) &&
           json_get_int64(json, "parent-snapshot-id", OPTIONAL, &snapshot->parent_id, err) &&
           json_get_int32(json, "schema-id", OPTIONAL, &snapshot->schema_id, err) &&
           get_count(json, "first-row-id", OPTIONAL, &snapshot->first_row_id, err) &&
           get_count(json, "added-rows", snapshot->has_row_ids ? REQUIRED : OPTIONAL, &snapshot->added_rows,
                     err) &&
           json_get_string(json, "key-id", OPTIONAL, &snapshot->key_id, err) &&
           read_manifests(arena, json, snapshot, err) && read_summary(arena, json, snapshot, err) &&
           members_get_unknown(arena, json, snapshot_members, &snapshot->unknown, err);
}

static void write_summary(struct buf *out, const struct snapshot *snapshot)
{
    json_open_object(out, "summary");
    json_write_string(out, "operation", snapshot->operation);
    for (size_t i = 0; i < snapshot->summary.count; i++)
        json_write_string(out, snapshot->summary.items[i].key, snapshot->summary.items[i].value);
    json_close_object(out);
}

static void write_manifests(struct buf *out, const struct snapshot *snapshot)
{
    if (snapshot->manifest_list) {
        json_write_string(out, "manifest-list", snapshot->manifest_list);
        return;
    }
    json_write_strings(out, "manifests", snapshot->manifests.items, snapshot->manifests.count);
}

void snapshot_write(struct buf *out, const struct snapshot *snapshot)
{
    json_open_object(out, NULL);
    if (snapshot->sequence_number)
        json_write_int(out, "sequence-number", snapshot->sequence_number);
    json_write_int(out, "snapshot-id", snapshot->id);
    if (snapshot->has_parent)
        json_write_int(out, "parent-snapshot-id", snapshot->parent_id);
    json_write_int(out, "timestamp-ms", snapshot->timestamp_ms);
    if (snapshot->operation)
        write_summary(out, snapshot);
    write_manifests(out, snapshot);
    if (snapshot->has_schema_id)
        json_write_int(out, "schema-id", snapshot->schema_id);
    if (snapshot->has_row_ids) {
        json_write_int(out, "first-row-id", snapshot->first_row_id);
        json_write_int(out, "added-rows", snapshot->added_rows);
    }
    if (snapshot->key_id)
        json_write_string(out, "key-id", snapshot->key_id);
    members_write_unknown(out, snapshot->unknown);
    json_close_object(out);
}

struct entry snapshot_entry(const struct snapshot *snapshot)
{
    return (struct entry){snapshot->id, snapshot->timestamp_ms, snapshot->sequence_number,
                          snapshot->has_parent ? snapshot->parent_id : NO_SNAPSHOT_ID};
}

int64_t snapshot_count(const struct snapshot *snapshot, const char *key, int64_t fallback)
{
    const char *text = properties_get(&snapshot->summary, key);
    int64_t count;
    bool is_valid = text && slice_to_int64(slice_of(text), &count) && count >= 0 && count <= INT64_MAX / 2;
    return is_valid ? count : fallback;
}

int64_t snapshot_source(const struct snapshot *snapshot)
{
    const char *text = properties_get(&snapshot->summary, SOURCE_SNAPSHOT_KEY);
    int64_t id;
    return text && slice_to_int64(slice_of(text), &id) ? id : NO_SNAPSHOT_ID;
}

int64_t snapshot_origin(const struct snapshot *snapshot)
{
    int64_t source_id = snapshot_source(snapshot);
    return source_id == NO_SNAPSHOT_ID ? snapshot->id : source_id;
}

bool snapshot_has_operation(const struct snapshot *snapshot, const char *operation)
{
    return snapshot->operation && text_equals(snapshot->operation, operation);
}
