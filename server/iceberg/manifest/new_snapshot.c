#include "iceberg/manifest/new_snapshot.h"

#include "base/json/write.h"
#include "iceberg/types/name_mapping.h"

#define READS_IN_BATCHES "read.parquet.vectorization.enabled"

/* A manifest with absurd counts must not fail a commit. */
static int64_t add_capped(int64_t a, int64_t b)
{
    int64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

void own_manifest_measure(struct own_manifest *manifest, const struct manifest_row *rows, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        manifest->defeats_batches |= rows[i].defeats_batches;
        totals_add_file(&manifest->totals, &rows[i].entry);
    }
}

bool manifest_rows_deleted(struct arena *arena, const struct manifest *manifest,
                           const struct manifest_file *listed, const struct partitioning *partitioning,
                           int64_t snapshot_id, struct manifest_row **rows, size_t *count, struct error *err)
{
    *count = 0;
    if (!(*rows = arena_array(arena, struct manifest_row, manifest->entries.count, err)))
        return false;
    for (size_t i = 0; i < manifest->entries.count; i++) {
        struct manifest_entry entry = manifest->entries.items[i];
        if (entry.status == ENTRY_DELETED)
            continue;
        struct cell *cells = arena_array(arena, struct cell, partitioning->spec.field_count, err);
        if (!cells || !partition_read(partitioning, manifest, &entry, cells, err))
            return false;
        /* What it inherited there, it could not inherit here. */
        if (entry.sequence_number == INHERITED)
            entry.sequence_number = entry.file_sequence_number = listed->sequence_number;
        if (entry.file_sequence_number == INHERITED && entry.status == ENTRY_ADDED)
            entry.file_sequence_number = listed->sequence_number;
        if (entry.first_row_id == INHERITED && listed->first_row_id >= 0 && entry.content == CONTENT_DATA)
            entry.first_row_id = add_capped(listed->first_row_id, entry.rows_before);
        entry.status = ENTRY_DELETED;
        entry.snapshot_id = snapshot_id;
        (*rows)[(*count)++] = (struct manifest_row){entry, cells};
    }
    return true;
}

/* Leaves `*ref` as it was if there is none. */
static bool find_ref(struct arena *arena, const struct table_metadata *table, const char *name,
                     struct snapshot_ref *ref, struct error *err)
{
    const struct section *refs = &table->sections[SECTION_REFS];
    for (size_t i = 0; i < refs->count; i++)
        if (text_equals(refs->entries[i].name, name))
            return snapshot_ref_load(arena, name, section_text_at(refs, i), ref, err);
    return true;
}

bool table_find_parent(struct arena *arena, const struct table_metadata *table, const char *branch,
                       size_t *position, struct error *err)
{
    struct snapshot_ref ref = {branch, REF_BRANCH, table_current_snapshot_id(table)};
    if (!find_ref(arena, table, branch, &ref, err))
        return false;
    if (ref.type != REF_BRANCH)
        return fail(err, ERR_BAD_REQUEST, "%s is a tag, not a branch", branch);
    if (properties_get(&table->properties, "encryption.key-id"))
        return fail(err, ERR_BAD_REQUEST,
                    "The table's files are encrypted, so only an engine can write them");
    *position =
        ref.snapshot_id == NO_SNAPSHOT_ID ? NOWHERE : table_find(table, SECTION_SNAPSHOTS, ref.snapshot_id);
    return true;
}

static bool is_fully_described(const struct manifest_file *file, int32_t format_version)
{
    for (size_t status = 0; status < ENTRY_STATUS_COUNT; status++)
        if (format_version > 1 && (file->entry_counts[status] < 0 || file->row_counts[status] < 0))
            return false;
    return file->length >= 0;
}

/* From v3 on, a data manifest that has no row ids gets them in the first list that it enters. */
static bool add_to_list(struct arena *arena, struct manifest_list *list, struct manifest_file file,
                        struct snapshot *snapshot, struct error *err)
{
    if (snapshot->has_row_ids && !file.holds_deletes && file.first_row_id == NO_ROW_ID) {
        file.first_row_id = add_capped(snapshot->first_row_id, snapshot->added_rows);
        snapshot->added_rows = add_capped(
            snapshot->added_rows, add_capped(file.row_counts[ENTRY_EXISTING], file.row_counts[ENTRY_ADDED]));
    }
    return array_append(arena, &list->files, file, err);
}

static bool gather_list(struct arena *arena, const struct new_snapshot *new, int32_t format_version,
                        const struct manifest_list *inherited, struct snapshot *snapshot,
                        struct manifest_list *list, struct error *err)
{
    for (size_t i = 0; i < new->own.count; i++) {
        struct manifest_file file = new->own.items[i].listed;
        file.added_snapshot_id = snapshot->id;
        file.sequence_number = file.min_sequence_number = snapshot->sequence_number;
        if (!add_to_list(arena, list, file, snapshot, err))
            return false;
    }
    for (size_t i = 0; i < inherited->files.count && !new->replaces; i++) {
        const struct manifest_file *file = &inherited->files.items[i];
        if (!is_fully_described(file, format_version))
            return fail(err, ERR_BAD_REQUEST,
                        "The table's manifest %s is listed without its counts, and cannot be read",
                        file->path);
        if (manifest_file_live_count(file) && !add_to_list(arena, list, *file, snapshot, err))
            return false;
    }
    return true;
}

typedef ARRAY(struct property) summary_entries;

static bool add_number(struct arena *arena, summary_entries *summary, const char *key, int64_t number,
                       struct error *err)
{
    struct property entry = {key, arena_strdup(arena, NUMBER(number), err)};
    return entry.value && array_append(arena, summary, entry, err);
}

/* A number that is unknown is left out. */
static bool summarise(struct arena *arena, const struct new_snapshot *new, struct properties *result,
                      struct error *err)
{
    struct totals additions = {0}, removals = {0};
    for (size_t i = 0; i < new->own.count; i++) {
        const struct own_manifest *own = &new->own.items[i];
        totals_add(own->listed.entry_counts[ENTRY_ADDED] ? &additions : &removals, &own->totals);
    }

    summary_entries summary = {0};
    for (size_t measure = 0; measure < MEASURE_COUNT; measure++) {
        const struct measure_keys *keys = &measure_keys[measure];
        int64_t added = additions.of[measure], removed = removals.of[measure];
        int64_t total = count_sum(new->earlier.of[measure], added);
        if ((added > 0 && !add_number(arena, &summary, keys->added, added, err)) ||
            (removed > 0 && !add_number(arena, &summary, keys->removed, removed, err)) ||
            (total >= 0 && !add_number(arena, &summary, keys->total, total, err)))
            return false;
    }
    if (!array_append(arena, &summary, new->origin, err))
        return false;
    *result = (struct properties){summary.items, summary.count};
    return true;
}

static void open_update(struct buf *out, const char *action)
{
    json_open_object(out, NULL);
    json_write_string(out, "action", action);
}

static void write_retention(struct buf *out, const char *key, int64_t value)
{
    if (value)
        json_write_int(out, key, value);
}

/* The table's owner has the last word. */
static bool must_stop_batches(const struct new_snapshot *new, const struct table_metadata *table)
{
    for (size_t i = 0; i < new->own.count; i++)
        if (new->own.items[i].defeats_batches)
            return !properties_get(&table->properties, READS_IN_BATCHES);
    return false;
}

static void write_property(struct buf *out, const char *key, const char *value)
{
    open_update(out, "set-properties");
    json_open_object(out, "updates");
    json_write_string(out, key, value);
    json_close_object(out);
    json_close_object(out);
}

/* As in Java, a name mapping that cannot be read is left as it is. */
static bool write_schema_updates(struct buf *out, const struct table_metadata *table,
                                 const struct schema *schema, struct error *err)
{
    open_update(out, "add-schema");
    json_write_key(out, "schema");
    schema_write(out, schema, schema->id);
    json_close_object(out);
    open_update(out, "set-current-schema");
    json_write_int(out, "schema-id", -1);
    json_close_object(out);

    const char *text = properties_get(&table->properties, NAME_MAPPING_KEY);
    json_t *mapping = text ? name_mapping_parse(out->arena, text, err) : NULL;
    if (!mapping)
        return !text || !err->lacks_memory;
    const struct schema *before = table_read_schema(out->arena, table, table->state.current_schema_id, err);
    if (!before || !name_mapping_update(mapping, before, schema, err) ||
        !(text = json_to_text(out->arena, mapping, err)))
        return false;
    write_property(out, NAME_MAPPING_KEY, text);
    return true;
}

static void write_snapshot_updates(struct buf *out, const struct snapshot *snapshot,
                                   const struct snapshot_ref *ref)
{
    open_update(out, "add-snapshot");
    json_write_key(out, "snapshot");
    snapshot_write(out, snapshot);
    json_close_object(out);

    open_update(out, "set-snapshot-ref");
    json_write_string(out, "ref-name", ref->name);
    json_write_string(out, "type", ref_type_name(ref->type));
    json_write_int(out, "snapshot-id", snapshot->id);
    write_retention(out, "min-snapshots-to-keep", ref->min_snapshots_to_keep);
    write_retention(out, "max-snapshot-age-ms", ref->max_snapshot_age_ms);
    write_retention(out, "max-ref-age-ms", ref->max_ref_age_ms);
    json_close_object(out);
}

/* A schema with new field ids equals no other, so it gets the next id. */
static int32_t next_schema_id(const struct table_metadata *table)
{
    const struct section *schemas = &table->sections[SECTION_SCHEMAS];
    int64_t highest = 0;
    for (size_t i = 0; i < schemas->count; i++)
        highest = MAX(highest, schemas->entries[i].id);
    return (int32_t)MIN(highest + 1, INT32_MAX);
}

const json_t *new_snapshot_request(struct arena *arena, const struct new_snapshot *new,
                                   const struct table_metadata *table, const struct manifest_list *inherited,
                                   const char *list_path, int64_t now_ms, struct slice *list_bytes,
                                   struct error *err)
{
    struct snapshot parent = {0};
    struct snapshot_ref ref = {new->branch, REF_BRANCH};
    const json_t *json;
    size_t position;
    if (!table_find_parent(arena, table, new->branch, &position, err) ||
        !find_ref(arena, table, new->branch, &ref, err) ||
        (position != NOWHERE &&
         !((json = table_read_element(arena, table, SECTION_SNAPSHOTS, position, err)) &&
           snapshot_parse(arena, json, &parent, err))))
        return NULL;

    struct snapshot snapshot = {
        .id = new->id,
        .sequence_number = table->format_version == 1 ? 0 : add_capped(table->state.last_sequence_number, 1),
        .timestamp_ms = MAX(now_ms, table->state.last_updated_ms),
        .has_parent = position != NOWHERE,
        .parent_id = parent.id,
        .has_schema_id = true,
        .schema_id = new->new_schema ? next_schema_id(table) : table->state.current_schema_id,
        .has_row_ids = table->format_version >= 3,
        .first_row_id = table->state.next_row_id,
        .manifest_list = list_path,
        .operation = new->replaces ? "overwrite" : "append",
    };
    struct manifest_list list = {0};
    if (!gather_list(arena, new, table->format_version, inherited, &snapshot, &list, err) ||
        !summarise(arena, new, &snapshot.summary, err) ||
        !manifest_list_write(arena, table->format_version, &snapshot, &list, list_bytes, err))
        return NULL;

    struct buf out = buf_start(arena, err);
    struct slice text;
    json_open_object(&out, NULL);
    json_write_raw(&out, "requirements", slice_of("[]"));
    json_open_array(&out, "updates");
    if (new->new_schema && !write_schema_updates(&out, table, new->new_schema, err))
        return NULL;
    if (must_stop_batches(new, table))
        write_property(&out, READS_IN_BATCHES, "false");
    write_snapshot_updates(&out, &snapshot, &ref);
    json_close_array(&out);
    json_close_object(&out);
    return buf_finish_slice(&out, &text) ? json_parse(arena, text, err) : NULL;
}
