#include "catalog/commit/summary.h"

#include "iceberg/metadata/snapshot.h"
#include "iceberg/table/table_read.h"

static int64_t number_in(const struct snapshot *snapshot, const char *key, int64_t fallback)
{
    const char *text = properties_get(&snapshot->summary, key);
    int64_t number;
    return text && slice_to_int64(slice_of(text), &number) ? number : fallback;
}

static bool has_operation(const struct snapshot *snapshot, const char *operation)
{
    return snapshot->operation && text_equals(snapshot->operation, operation);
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
    if (has_operation(snapshot, "append"))
        return EFFECT_NONE;
    if (properties_get_bool(&snapshot->summary, "replace-partitions", false))
        return EFFECT_DELETES;
    bool counts_deletions =
        number_in(snapshot, "deleted-data-files", 0) > 0 || number_in(snapshot, "added-delete-files", 0) > 0;
    bool deletes =
        has_operation(snapshot, "delete") || (has_operation(snapshot, "overwrite") && counts_deletions);
    return deletes && !adds_data(snapshot) ? EFFECT_DELETES : EFFECT_REWRITES;
}

static bool keeps_nothing(const struct snapshot *snapshot)
{
    if (is_load(snapshot))
        return has_operation(snapshot, "overwrite");
    return effect_of(snapshot) == EFFECT_DELETES &&
           number_in(snapshot, "total-data-files", -1) == number_in(snapshot, "added-data-files", 0);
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

    /* A cherry-pick adds the files of the snapshot that it names. */
    int64_t picked_id = number_in(&snapshot, "source-snapshot-id", NO_SNAPSHOT_ID);
    *summary = (struct summary){
        .step.snapshot_id = snapshot.id,
        .step.parent_id =
            snapshot.has_parent && !keeps_nothing(&snapshot) ? snapshot.parent_id : NO_SNAPSHOT_ID,
        .step.load_id = is_load(&snapshot) ? snapshot.id : picked_id,
        .step.effect = effect_of(&snapshot),
        .is_compaction = has_operation(&snapshot, "replace"),
        .adds_data = adds_data(&snapshot),
        .removes_data_files = number_in(&snapshot, "deleted-data-files", 0) > 0,
    };
    return true;
}
