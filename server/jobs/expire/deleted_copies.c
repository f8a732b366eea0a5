#include "jobs/expire/deleted_copies.h"

#include "catalog/commit/lineage.h"
#include "jobs/changes.h"

struct deleted_files {
    struct arena *arena;
    ARRAY(const char *) paths;
};

static bool note_if_deleted(void *context, const struct manifest_entry *file, struct error *err)
{
    struct deleted_files *files = context;
    if (file->status != ENTRY_DELETED)
        return true;
    const char *path = arena_strdup(files->arena, file->path, err);
    return path && array_append(files->arena, &files->paths, path, err);
}

static bool record_snapshot(struct run *run, const struct summary *summary, struct error *err)
{
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(run->env.arena, err);
    if (!scratch)
        return false;
    struct deleted_files files = {scratch};
    /* A manifest outside the table's claims does not stop an expiry. A later load reports its doubt. */
    if (!run_visit_changes(run, run->document, summary->position, note_if_deleted, &files, err))
        return err->kind == ERR_FORBIDDEN;
    return db_record_deleted_copies(run->env.db, scratch, &run->lease.relation_id, summary->step.snapshot_id,
                                    &(struct listing){files.paths.items, files.paths.count}, err);
}

bool deleted_copies_record(struct run *run, const struct map *expiring, struct error *err)
{
    bool has_loads;
    if (!db_has_loaded_files(run->env.db, &run->lease.relation_id, &has_loads, err))
        return false;
    if (!has_loads)
        return true;

    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(run->env.arena, err);
    struct lineage lineage = {0};
    if (!scratch || !lineage_read(&run->env, scratch, run->document, &lineage, err))
        return false;
    for (size_t i = 0; i < lineage.snapshot_count; i++) {
        const struct lineage_step *step = &lineage.steps.items[i];
        if (!map_has(expiring, key_of_id(step->snapshot_id)))
            continue;
        if (!run_carry_on(run, err) || !lineage_verify(&run->env, run->document, &lineage, step, err))
            return false;
        if (lineage_deletes_files(&lineage, step) &&
            !record_snapshot(run, lineage_summary(&lineage, step), err))
            return false;
    }
    return true;
}
