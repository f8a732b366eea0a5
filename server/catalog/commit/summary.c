#include "catalog/commit/summary.h"

#include "catalog/files/manifest_batch.h"
#include "iceberg/metadata/snapshot.h"

static int64_t number_in(const struct snapshot *snapshot, const char *key, int64_t fallback)
{
    const char *text = properties_get(&snapshot->summary, key);
    int64_t number;
    return text && slice_to_int64(slice_of(text), &number) ? number : fallback;
}

static bool is_load(const struct snapshot *snapshot)
{
    return properties_get(&snapshot->summary, JOB_ID_KEY) != NULL;
}

static bool adds_data(const struct snapshot *snapshot)
{
    return number_in(snapshot, "added-data-files", 0) > 0 || number_in(snapshot, "added-records", 0) > 0;
}

/*
 * An overwrite that adds files counts as a rewrite even if it removes all the others. An engine's INSERT
 * OVERWRITE has the same summary as its UPDATE of one row in each file, and only a rewrite doubles no rows.
 */
static enum effect effect_of(const struct snapshot *snapshot)
{
    const char *compacts = properties_get(&snapshot->summary, COMPACTION_KEY);
    if (snapshot_has_operation(snapshot, "append") || (compacts && text_equals(compacts, COMPACTS_MANIFESTS)))
        return EFFECT_NONE;
    if (snapshot_has_operation(snapshot, "replace"))
        return EFFECT_MOVES;
    if (properties_get_bool(&snapshot->summary, "replace-partitions", false))
        return EFFECT_DELETES;
    bool counts_deletions =
        number_in(snapshot, "deleted-data-files", 0) > 0 || number_in(snapshot, "added-delete-files", 0) > 0;
    bool deletes = snapshot_has_operation(snapshot, "delete") ||
                   (snapshot_has_operation(snapshot, "overwrite") && counts_deletions);
    return deletes && !adds_data(snapshot) ? EFFECT_DELETES : EFFECT_REWRITES;
}

static bool may_keep_nothing(const struct snapshot *snapshot)
{
    return effect_of(snapshot) == EFFECT_DELETES &&
           number_in(snapshot, "total-data-files", -1) == number_in(snapshot, "added-data-files", 0);
}

static bool may_move_rows(const struct snapshot *snapshot)
{
    return snapshot_has_operation(snapshot, "overwrite") && effect_of(snapshot) == EFFECT_DELETES &&
           !adds_data(snapshot) && number_in(snapshot, "deleted-data-files", 0) > 0;
}

bool summary_read(struct arena *arena, const struct table_metadata *table, size_t position,
                  struct summary *summary, struct error *err)
{
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(arena, err);
    const json_t *json =
        scratch ? table_read_element(scratch, table, SECTION_SNAPSHOTS, position, err) : NULL;
    struct snapshot snapshot;
    if (!json || !snapshot_parse(scratch, json, &snapshot, err))
        return false;

    bool replaces_all = is_load(&snapshot) && snapshot_has_operation(&snapshot, "overwrite");
    *summary = (struct summary){
        .step.snapshot_id = snapshot.id,
        .step.parent_id = snapshot.has_parent && !replaces_all ? snapshot.parent_id : NO_SNAPSHOT_ID,
        /* A cherry-pick adds the files of the snapshot that it names. */
        .step.load_id = is_load(&snapshot) ? snapshot.id : snapshot_source(&snapshot),
        .step.effect = effect_of(&snapshot),
        .position = position,
        .is_delete = snapshot_has_operation(&snapshot, "delete"),
        .may_keep_nothing = may_keep_nothing(&snapshot),
        .may_move_rows = may_move_rows(&snapshot),
        .is_compaction = snapshot_has_operation(&snapshot, "replace"),
        .adds_data = adds_data(&snapshot),
        .removes_data_files = number_in(&snapshot, "deleted-data-files", 0) > 0,
    };
    return true;
}

/* Which live data files a snapshot may have. */
struct contents {
    int64_t snapshot_id;
    bool has_earlier_files, has_own_files;
};

static void note_files(struct contents *contents, const struct reading *reading)
{
    if (reading->fault) {
        contents->has_earlier_files = contents->has_own_files = true;
        return;
    }
    for (size_t i = 0; i < reading->manifest->entries.count; i++) {
        const struct manifest_entry *entry = &reading->manifest->entries.items[i];
        if (entry->status == ENTRY_DELETED)
            continue;
        int64_t added_by =
            entry->snapshot_id == INHERITED ? reading->listed->added_snapshot_id : entry->snapshot_id;
        contents->has_own_files |= added_by == contents->snapshot_id;
        contents->has_earlier_files |= added_by != contents->snapshot_id;
    }
}

static bool could_tell_more(const struct contents *contents, const struct manifest_file *file)
{
    bool is_own = file->added_snapshot_id == contents->snapshot_id;
    return !file->holds_deletes && (!contents->has_earlier_files || (is_own && !contents->has_own_files));
}

static bool read_contents(struct env *env, struct document *table, size_t position, struct contents *contents,
                          struct error *err)
{
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(env->arena, err);
    struct snapshot_outline snapshot;
    struct manifest_batch batch = {0};
    if (!scratch || !table_read_snapshot(scratch, table->table, position, &snapshot, err) ||
        !batch_add_list(&batch, &snapshot) || !batch_read(&batch, env, scratch, table, FROM_STORAGE, err))
        return false;
    if (batch.readings->fault) {
        note_files(contents, batch.readings);
        return true;
    }

    const struct manifest_list *list = batch.readings->list;
    for (size_t next = 0; next < list->files.count;) {
        SCOPED(arena_free) struct arena *holder = arena_new_scratch(scratch, err);
        batch = (struct manifest_batch){0};
        for (; next < list->files.count; next++)
            if (could_tell_more(contents, &list->files.items[next]) &&
                !batch_add_manifest(&batch, &list->files.items[next]))
                break;
        if (!holder || !batch_read(&batch, env, holder, table, FROM_STORAGE, err))
            return false;
        for (size_t i = 0; i < batch.count; i++)
            note_files(contents, &batch.readings[i]);
    }
    return true;
}

bool summary_verify(struct env *env, struct document *table, const struct summary *summary,
                    struct lineage_step *step, struct error *err)
{
    if (!summary_needs_manifests(summary))
        return true;
    struct contents contents = {step->snapshot_id, .has_earlier_files = !summary->may_keep_nothing};
    if (!read_contents(env, table, summary->position, &contents, err))
        return false;
    if (summary->may_move_rows && contents.has_own_files)
        step->effect = EFFECT_REWRITES;
    else if (!contents.has_earlier_files)
        step->parent_id = NO_SNAPSHOT_ID;
    return true;
}
