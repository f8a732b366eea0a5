#include "iceberg/manifest/append.h"

#include "iceberg/table/table_history.h"

#include <inttypes.h>

#define refuse(err, ...) fail(err, ERR_COMMIT_FAILED, __VA_ARGS__)

/* The writers of these summary keys learn from a conflict that another of them has committed the same rows.
 */
static const char *const marker_prefixes[] = {
    "flink.", "kafka.connect.", "spark.sql.streaming.", "published-wap-id", SOURCE_SNAPSHOT_KEY,
};

static int64_t parent_of(const struct append *append)
{
    return snapshot_entry(&append->add_snapshot->snapshot).parent_id;
}

bool append_recognise(struct arena *arena, const struct table_commit *commit, struct append *append,
                      struct error *err)
{
    *append = (struct append){0};
    const struct update *updates = commit->updates->items;
    if (commit->creates || commit->updates->count != 2 || updates[0].kind->apply != update_add_snapshot ||
        updates[1].kind->apply != update_set_snapshot_ref)
        return true;
    const struct snapshot *snapshot = &updates[0].snapshot;
    const struct snapshot_ref *ref = &updates[1].ref;
    if (!snapshot_has_operation(snapshot, "append") || !snapshot->manifest_list || ref->type != REF_BRANCH ||
        ref->snapshot_id != snapshot->id)
        return true;

    struct append found = {&updates[0], &updates[1]};
    bool is_required;
    if (!requirements_take_ref(arena, commit->requirements, ref->name, &found.expected_id,
                               &found.requirements, &is_required, err))
        return false;
    /* A new branch expects no head, and may have a parent on another. */
    if (is_required && (found.expected_id == NO_SNAPSHOT_ID || found.expected_id == parent_of(&found)))
        *append = found;
    return true;
}

bool append_is_stale(const struct append *append, const struct table_metadata *table)
{
    const struct snapshot *snapshot = &append->add_snapshot->snapshot;
    return table_ref_snapshot_id(table, append->set_ref->ref.name) != append->expected_id ||
           (table->format_version >= 2 && snapshot->sequence_number <= table->state.last_sequence_number) ||
           (snapshot->has_row_ids && snapshot->first_row_id < table->state.next_row_id);
}

static bool check_markers(const struct snapshot *snapshot, struct error *err)
{
    for (size_t i = 0; i < snapshot->summary.count; i++)
        for (size_t j = 0; j < COUNT_OF(marker_prefixes); j++)
            if (text_starts_with(snapshot->summary.items[i].key, marker_prefixes[j]))
                return refuse(err, "its summary has the key %s, whose writer relies on conflicts",
                              snapshot->summary.items[i].key);
    return true;
}

static bool check_shape(const struct snapshot *snapshot, const struct table_metadata *table,
                        struct error *err)
{
    if (snapshot->has_schema_id ? snapshot->schema_id != table->state.current_schema_id
                                : table->sections[SECTION_SCHEMAS].count > 1)
        return refuse(err, "it was not written with the table's current schema");
    if ((snapshot->sequence_number > 0) != (table->format_version >= 2) ||
        snapshot->has_row_ids != (table->format_version >= 3))
        return refuse(err, "it was not written for the table's format version");
    if (snapshot->key_id || properties_get(&table->properties, "encryption.key-id"))
        return refuse(err, "the table's files are encrypted");
    return true;
}

/*
 * The head must descend from the append's parent without a gap. That rules out a rollback and a replace of
 * the table, and an earlier landing of this very append whose snapshot has expired since.
 */
static bool check_descent(const struct append *append, const struct table_metadata *table, int64_t head_id,
                          struct error *err)
{
    const struct section *snapshots = &table->sections[SECTION_SNAPSHOTS];
    int64_t parent_id = parent_of(append);
    int64_t wanted_id = head_id;
    /* A parent is added before its children. */
    for (size_t position = snapshots->count; position--;) {
        const struct entry *entry = &snapshots->entries[position];
        if (entry->id != wanted_id)
            continue;
        if (entry->id == parent_id)
            return true;
        /* An append to an empty table raced for the same sequence number as the first snapshot. Version 1 has
         * none, so that must be the oldest. */
        if (entry->parent_id == NO_SNAPSHOT_ID && parent_id == NO_SNAPSHOT_ID &&
            (table->format_version == 1
                 ? position == 0
                 : entry->sequence_number == append->add_snapshot->snapshot.sequence_number))
            return true;
        wanted_id = entry->parent_id;
    }
    return refuse(err,
                  "the branch was replaced or rolled back, or the snapshots since its parent have expired");
}

bool append_check_table(struct arena *scratch, const struct append *append,
                        const struct table_metadata *table, size_t *head, struct error *err)
{
    const struct snapshot *snapshot = &append->add_snapshot->snapshot;
    struct snapshot_ref ref = {append->set_ref->ref.name, REF_BRANCH, NO_SNAPSHOT_ID};
    if (table_find(table, SECTION_SNAPSHOTS, snapshot->id) != NOWHERE)
        return refuse(err, "the table has its snapshot already");
    if (!check_markers(snapshot, err) || !check_shape(snapshot, table, err) ||
        !table_read_ref(scratch, table, ref.name, &ref, err))
        return false;
    if (ref.type != REF_BRANCH ||
        (ref.snapshot_id == NO_SNAPSHOT_ID && append->expected_id != NO_SNAPSHOT_ID))
        return refuse(err, "its branch is gone");

    int64_t head_id = ref.snapshot_id == NO_SNAPSHOT_ID ? parent_of(append) : ref.snapshot_id;
    *head = table_find(table, SECTION_SNAPSHOTS, head_id);
    return head_id == NO_SNAPSHOT_ID || check_descent(append, table, head_id, err);
}

bool append_find_own(struct arena *arena, const struct append *append, const struct manifest_list *list,
                     const struct manifest_list *parent, struct manifest_list *own, struct error *err)
{
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(arena, err);
    struct map inherited = {0}, listed = {0};
    if (!scratch)
        return false;
    for (size_t i = 0; i < parent->files.count; i++)
        if (!map_add(scratch, &inherited, key_of_name(parent->files.items[i].path), err))
            return false;

    *own = (struct manifest_list){0};
    for (size_t i = 0; i < list->files.count; i++) {
        const struct manifest_file *file = &list->files.items[i];
        bool is_repeated;
        if (!map_mark(scratch, &listed, key_of_name(file->path), &is_repeated, err))
            return false;
        if (map_has(&inherited, key_of_name(file->path)))
            continue;
        if (is_repeated || file->added_snapshot_id != append->add_snapshot->snapshot.id ||
            file->holds_deletes || file->key_metadata.data)
            return refuse(err, "%s is not a new manifest of its own data files", file->path);
        if (!array_append(arena, &own->files, *file, err))
            return false;
    }

    for (size_t i = 0; i < parent->files.count; i++) {
        const struct manifest_file *file = &parent->files.items[i];
        if (manifest_file_live_count(file) && !map_has(&listed, key_of_name(file->path)))
            return refuse(err, "it rewrites or drops its parent's manifest %s", file->path);
    }
    return true;
}

static bool has_own_numbers(const struct manifest_entry *entry, const struct snapshot *snapshot)
{
    return (entry->sequence_number == INHERITED || entry->sequence_number == snapshot->sequence_number) &&
           (entry->file_sequence_number == INHERITED ||
            entry->file_sequence_number == snapshot->sequence_number) &&
           (entry->first_row_id == INHERITED || entry->first_row_id >= snapshot->first_row_id);
}

bool append_adopt_manifest(const struct append *append, const struct manifest_file *listed,
                           const struct manifest *manifest, struct new_manifest *adopted, bool *must_copy,
                           struct error *err)
{
    const struct snapshot *snapshot = &append->add_snapshot->snapshot;
    *must_copy = false;
    for (size_t i = 0; i < manifest->entries.count; i++) {
        const struct manifest_entry *entry = &manifest->entries.items[i];
        if (entry->status != ENTRY_ADDED || entry->content != CONTENT_DATA ||
            (entry->snapshot_id != INHERITED && entry->snapshot_id != snapshot->id))
            return refuse(err, "its manifest %s does more than add data files", listed->path);
        if (!has_own_numbers(entry, snapshot))
            return refuse(err, "its manifest %s has another snapshot's sequence numbers or row ids",
                          listed->path);
        *must_copy |= entry->sequence_number != INHERITED || entry->file_sequence_number != INHERITED ||
                      entry->first_row_id != INHERITED;
    }

    struct manifest_tally tally = manifest_tally(manifest);
    *adopted = (struct new_manifest){*listed, INT64_MAX, .totals[ENTRY_ADDED] = tally.live};
    manifest_file_correct(&adopted->listed, &tally);
    adopted->listed.first_row_id = NO_ROW_ID;
    return true;
}

bool append_copy_manifest(struct manifest_builder *builder, const struct manifest *manifest,
                          struct error *err)
{
    for (size_t i = 0; i < manifest->entries.count; i++)
        if (!manifest_builder_add_anew(builder, manifest, &manifest->entries.items[i], err))
            return false;
    return true;
}

bool append_check_summary(const struct append *append, const struct new_manifests *adopted, struct error *err)
{
    static const enum measure counted[] = {MEASURE_DATA_FILES, MEASURE_RECORDS};
    struct totals added = {0};
    for (size_t i = 0; i < adopted->count; i++)
        totals_add(&added, &adopted->items[i].totals[ENTRY_ADDED]);
    for (size_t i = 0; i < COUNT_OF(counted); i++) {
        const char *key = measure_keys[counted[i]].added;
        int64_t found = added.of[counted[i]],
                said = snapshot_count(&append->add_snapshot->snapshot, key, found);
        if (said != found)
            return refuse(err, "its summary has %s %" PRId64 ", and its manifests %" PRId64, key, said,
                          found);
    }
    return true;
}

static bool is_total(const char *key)
{
    for (size_t measure = 0; measure < MEASURE_COUNT; measure++)
        if (text_equals(key, measure_keys[measure].total))
            return true;
    return false;
}

/* Java's counts of the manifests that a snapshot kept and replaced were those of the list that it wrote. */
static bool describes_old_list(const char *key)
{
    return text_equals(key, "manifests-kept") || text_equals(key, "manifests-replaced") ||
           text_equals(key, "manifests-created");
}

/* The client's summary, with the totals of the one that was built. */
static bool correct_summary(struct arena *arena, const struct properties *sent, struct properties *built,
                            struct error *err)
{
    struct properties summary = {arena_array(arena, struct property, sent->count + MEASURE_COUNT, err)};
    if (!summary.items)
        return false;
    for (size_t i = 0; i < sent->count; i++)
        if (!is_total(sent->items[i].key) && !describes_old_list(sent->items[i].key))
            summary.items[summary.count++] = sent->items[i];
    for (size_t i = 0; i < built->count; i++)
        if (is_total(built->items[i].key))
            summary.items[summary.count++] = built->items[i];
    *built = summary;
    return true;
}

/* A commit together with what it points to. */
struct rewritten_commit {
    struct table_commit commit;
    struct updates updates;
    struct update add_snapshot_and_set_ref[2];
};

bool append_move(const struct append *append, const struct snapshot_builder *builder,
                 const struct table_metadata *table, size_t head, const char *list_path, int64_t now_ms,
                 struct moved_append *moved, struct error *err)
{
    struct arena *arena = builder->arena;
    struct rewritten_commit *new = arena_make(arena, struct rewritten_commit, err);
    if (!new)
        return false;
    *new = (struct rewritten_commit){{.requirements = &append->requirements, .updates = &new->updates},
                                     {new->add_snapshot_and_set_ref, 2},
                                     {*append->add_snapshot, *append->set_ref}};

    /* The branch keeps the retention that it has now, which may be newer than the client's. */
    struct snapshot *snapshot = &new->add_snapshot_and_set_ref[0].snapshot;
    struct snapshot_ref *ref = &new->add_snapshot_and_set_ref[1].ref;
    if (!table_read_ref(arena, table, ref->name, ref, err))
        return false;
    ref->snapshot_id = snapshot->id;

    snapshot_place(snapshot, table, head, now_ms);
    snapshot->manifest_list = list_path;
    moved->commit = &new->commit;
    return snapshot_builder_finish(builder, table->format_version, (struct property){0}, snapshot,
                                   &moved->list, err) &&
           correct_summary(arena, &append->add_snapshot->snapshot.summary, &snapshot->summary, err) &&
           manifest_list_write(arena, table->format_version, snapshot, &moved->list, &moved->list_bytes, err);
}
