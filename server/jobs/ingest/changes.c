/* The data files that one snapshot added or removed. */
#include "jobs/ingest/job.h"

#include "catalog/files/manifest_batch.h"

static bool read_wave(struct run *run, struct wave *wave, struct arena *holder, struct document *table,
                      struct error *err)
{
    return run_carry_on(run, err) && wave_read(wave, &run->call, holder, table, FROM_STORAGE, err) &&
           wave_check(wave, err);
}

/* A wave of the data manifests that the snapshot wrote. It moves `*next` past them. */
static struct wave next_wave(const struct snapshot_outline *snapshot, const struct manifest_list *list,
                             size_t *next)
{
    struct wave wave = {0};
    for (; *next < list->files.count; ++*next) {
        const struct manifest_file *file = &list->files.items[*next];
        bool is_own = file->added_snapshot_id == snapshot->id || !snapshot->manifest_list;
        if (is_own && !file->holds_deletes && !wave_add_manifest(&wave, file))
            break;
    }
    return wave;
}

static void visit_manifest(const struct manifest *manifest, int64_t snapshot_id, change_visitor *visit,
                           void *context)
{
    for (size_t i = 0; i < manifest->entries.count; i++) {
        const struct manifest_entry *entry = &manifest->entries.items[i];
        if (entry->status != ENTRY_EXISTING &&
            (entry->snapshot_id == INHERITED || entry->snapshot_id == snapshot_id))
            visit(context, entry);
    }
}

bool load_visit_changes(struct load_job *load, struct document *table, size_t position, change_visitor *visit,
                        void *context, struct error *err)
{
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(load->run->call.arena, err);
    struct snapshot_outline snapshot;
    struct wave wave = {0};
    if (!scratch || !table_read_snapshot(scratch, table->table, position, &snapshot, err) ||
        !wave_add_list(&wave, &snapshot) || !read_wave(load->run, &wave, scratch, table, err))
        return false;
    const struct manifest_list *list = wave.readings->list;
    for (size_t next = 0; next < list->files.count;) {
        SCOPED(arena_free) struct arena *holder = arena_new_scratch(scratch, err);
        wave = next_wave(&snapshot, list, &next);
        if (!holder || !read_wave(load->run, &wave, holder, table, err))
            return false;
        for (size_t i = 0; i < wave.count; i++)
            visit_manifest(wave.readings[i].manifest, snapshot.id, visit, context);
    }
    return true;
}
