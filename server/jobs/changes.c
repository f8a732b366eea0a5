#include "jobs/changes.h"

#include "catalog/files/manifest_batch.h"

static bool read_batch(struct run *run, struct manifest_batch *batch, struct arena *holder,
                       struct document *table, struct error *err)
{
    return run_carry_on(run, err) && batch_read(batch, &run->env, holder, table, FROM_STORAGE, err) &&
           batch_check(batch, err);
}

/* A batch of the data manifests that the snapshot wrote. It moves `*next` past them. */
static struct manifest_batch next_batch(const struct snapshot_outline *snapshot,
                                        const struct manifest_list *list, size_t *next)
{
    struct manifest_batch batch = {0};
    for (; *next < list->files.count; ++*next) {
        const struct manifest_file *file = &list->files.items[*next];
        bool is_own = file->added_snapshot_id == snapshot->id || !snapshot->manifest_list;
        if (is_own && !file->holds_deletes && !batch_add_manifest(&batch, file))
            break;
    }
    return batch;
}

static bool visit_manifest(const struct manifest *manifest, int64_t snapshot_id, change_visitor *visit,
                           void *context, struct error *err)
{
    for (size_t i = 0; i < manifest->entries.count; i++) {
        const struct manifest_entry *entry = &manifest->entries.items[i];
        bool is_own = entry->snapshot_id == INHERITED || entry->snapshot_id == snapshot_id;
        if (entry->status != ENTRY_EXISTING && is_own && !visit(context, entry, err))
            return false;
    }
    return true;
}

bool run_visit_changes(struct run *run, struct document *table, size_t position, change_visitor *visit,
                       void *context, struct error *err)
{
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(run->env.arena, err);
    struct snapshot_outline snapshot;
    struct manifest_batch batch = {0};
    if (!scratch || !table_read_snapshot(scratch, table->table, position, &snapshot, err) ||
        !batch_add_list(&batch, &snapshot) || !read_batch(run, &batch, scratch, table, err))
        return false;
    const struct manifest_list *list = batch.readings->list;
    for (size_t next = 0; next < list->files.count;) {
        SCOPED(arena_free) struct arena *holder = arena_new_scratch(scratch, err);
        batch = next_batch(&snapshot, list, &next);
        if (!holder || !read_batch(run, &batch, holder, table, err))
            return false;
        for (size_t i = 0; i < batch.count; i++)
            if (!visit_manifest(batch.readings[i].manifest, snapshot.id, visit, context, err))
                return false;
    }
    return true;
}
