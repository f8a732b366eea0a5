#include "jobs/deletion/lost_manifests.h"

#include "catalog/files/manifest_batch.h"
#include "jobs/deletion/folders.h"
#include "jobs/deletion/report.h"

struct search {
    struct walk *walk;
    struct arena *arena;
    ARRAY(struct manifest_file) strays;
};

static bool note_stray(void *context, const struct location *folder, const struct listed_file *listed,
                       struct error *err)
{
    struct search *search = context;
    if (!text_ends_with(listed->name, ".avro"))
        return true;
    const char *path = arena_printf(search->arena, err, "%s/%s", folder->text, listed->name);
    return path && (walk_has_met(search->walk, path) ||
                    array_append(search->arena, &search->strays, manifest_file_unlisted(path), err));
}

static bool would_fit(const struct manifest *manifest, const struct gap *gap)
{
    bool holds_deletes = manifest->entries.count && manifest->entries.items->content != CONTENT_DATA;
    int64_t room = holds_deletes ? gap->delete_files : gap->data_files;
    return room && manifest->entry_counts[ENTRY_ADDED] + manifest->entry_counts[ENTRY_EXISTING] <= room;
}

static bool visit_manifest(struct walk *walk, const struct reading *reading, struct error *err)
{
    const char *path = reading->listed->path;
    for (size_t i = 0; i < reading->manifest->entries.count; i++) {
        const struct manifest_entry *entry = &reading->manifest->entries.items[i];
        if (entry->status != ENTRY_DELETED &&
            !walk->visit(walk, &(struct named_file){FILE_OF_ROWS, entry->path, entry->size}, err))
            return false;
    }
    return walk->visit(walk, &(struct named_file){FILE_MANIFEST, path}, err) &&
           path_list_add(walk->run, &walk->run->progress.doubtful, path, err);
}

bool lost_manifests_visit(struct walk *walk, struct error *err)
{
    struct run *run = walk->run;
    SCOPED(arena_free) struct arena *arena = arena_new_scratch(run->env.arena, err);
    struct search search = {walk, arena};
    if (!arena || !metadata_folders_visit(run, note_stray, &search, err))
        return false;

    run->progress.doubtful = (struct path_list){0};
    for (size_t next = 0; next < search.strays.count;) {
        SCOPED(arena_free) struct arena *holder = arena_new_scratch(arena, err);
        struct manifest_batch batch = {0};
        while (next < search.strays.count && batch_add_manifest(&batch, &search.strays.items[next]))
            next++;
        if (!holder || !run_carry_on(run, err) ||
            !batch_read(&batch, &run->env, holder, run->document, FROM_STORAGE, err))
            return false;
        /* A file that is no manifest, such as a list, has a fault instead. */
        for (const struct reading *reading = batch.readings; reading < batch.readings + batch.count;
             reading++)
            if (reading->manifest && would_fit(reading->manifest, &walk->gap) &&
                !visit_manifest(walk, reading, err))
                return false;
    }
    return true;
}
