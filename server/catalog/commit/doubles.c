#include "catalog/commit/doubles.h"

#include "catalog/commit/lineage.h"
#include "catalog/files/manifest_audit.h"
#include "catalog/warehouse.h"

/* Adds to a set those of the twins whose files a head has inherited. */
static bool find_inherited(struct arena *arena, const struct lineage *lineage, int64_t head_id,
                           const struct map *twins, struct map *inherited, struct error *err)
{
    const struct lineage_step *step = lineage_find(lineage, head_id);
    for (size_t i = 0; step && i < lineage->steps.count; i++, step = lineage_find(lineage, step->parent_id))
        if (map_has(twins, key_of_id(step->load_id)) &&
            !map_add(arena, inherited, key_of_id(step->load_id), err))
            return false;
    return true;
}

bool doubles_check_loads(struct revision *revision, const struct divergence *divergence, struct error *err)
{
    struct arena *arena = revision->arena;
    const struct document *table = revision->base;
    size_t count = divergence->appends.count;
    int64_t *ids = arena_array(arena, int64_t, count, err);
    for (size_t i = 0; ids && i < count; i++)
        ids[i] = snapshot_origin(&divergence->appends.items[i]);
    struct map twins = {0}, inherited = {0};
    struct lineage lineage = {0};
    if (!ids || !db_find_twin_loads(revision->env->db, arena, &table->pointer.id, ids, count, &twins, err))
        return false;
    if (!twins.count)
        return true;
    if (!lineage_read(revision->env, arena, table, &lineage, err) ||
        !find_inherited(arena, &lineage, divergence->head_id, &twins, &inherited, err))
        return false;
    size_t of_branch = inherited.count;
    return find_inherited(arena, &lineage, table_current_snapshot_id(table->table), &twins, &inherited,
                          err) &&
           (inherited.count == of_branch ||
            fail(
                err, ERR_CONFLICT,
                "it has loaded a file that the branch has loaded too, whose rows would double. Drop the branch, and"
                " load into it again"));
}

/* The same for every spelling of a location. */
static bool hash_file(struct arena *scratch, const char *path, uint64_t *hash, struct error *err)
{
    struct location file = {.key = path};
    if (!location_parse(scratch, path, &file, err) && err->kind != ERR_BAD_REQUEST)
        return false;
    *hash = slice_hash(slice_of(file.key), 0);
    return true;
}

bool doubles_note_file(struct hash_set *files, struct arena *scratch, const char *path, struct error *err)
{
    uint64_t hash;
    return hash_file(scratch, path, &hash, err) && hash_set_add(files, scratch, hash, err);
}

struct search {
    struct revision *revision;
    const struct hash_set *files;
    struct map shared;  /* the manifests that the branch lists */
    bool wants_deleted; /* entries, or else live ones */
};

/* A writer can add one manifest to both sides, each in a snapshot of its own. */
static struct key key_of_manifest(const struct manifest_file *listed)
{
    return (struct key){listed->added_snapshot_id, slice_of(listed->path)};
}

static bool is_of_main_alone(void *context, const struct manifest_file *listed)
{
    return !listed->holds_deletes &&
           !map_has(&((const struct search *)context)->shared, key_of_manifest(listed));
}

static bool search_manifest(void *context, const struct reading *reading, struct error *err)
{
    const struct search *search = context;
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(search->revision->arena, err);
    for (size_t i = 0; scratch && i < reading->manifest->entries.count; i++) {
        const struct manifest_entry *entry = &reading->manifest->entries.items[i];
        uint64_t hash;
        if ((entry->status == ENTRY_DELETED) != search->wants_deleted)
            continue;
        if (!hash_file(scratch, entry->path, &hash, err))
            return false;
        if (hash_set_has(search->files, hash))
            return fail(err, ERR_CONFLICT,
                        "it too has been given the branch's data file %.300s, whose rows would double",
                        entry->path);
    }
    return scratch != NULL;
}

static bool search_manifests(struct search *search, const struct manifest_list *list, struct error *err)
{
    struct manifest_walk walk = {is_of_main_alone, search_manifest, search, FROM_STORAGE};
    return manifests_walk(search->revision->env, search->revision->base, list, &walk, err);
}

/* A deleted file counts too: its rows were either moved to another, or removed on purpose. */
static bool search_removals(struct search *search, const size_t *positions, size_t count, struct error *err)
{
    struct revision *revision = search->revision;
    SCOPED(arena_free) struct arena *holder = arena_new_scratch(revision->arena, err);
    struct snapshot_outline outlines[MANIFEST_BATCH_MAX_FILES];
    struct manifest_batch batch = {0};
    for (size_t i = 0; holder && i < count; i++) {
        if (!table_read_snapshot(holder, revision->base->table, positions[i], &outlines[i], err))
            return false;
        batch_add_list(&batch, &outlines[i]);
    }
    if (!holder || !batch_read(&batch, revision->env, holder, revision->base, FROM_STORAGE, err) ||
        !batch_check(&batch, err))
        return false;

    struct manifest_list written = {0};
    for (const struct reading *reading = batch.readings; reading < batch.readings + batch.count; reading++)
        for (size_t i = 0; i < reading->list->files.count; i++)
            if (reading->list->files.items[i].added_snapshot_id == reading->snapshot->id &&
                !array_append(holder, &written.files, reading->list->files.items[i], err))
                return false;
    search->wants_deleted = true;
    return search_manifests(search, &written, err) &&
           (!deadline_passed(revision->env->deadline) ||
            fail(err, ERR_UNAVAILABLE, "Reading main's manifests takes longer than --commit-timeout"));
}

/* A file that main was given is either still live, or named by the snapshot that removed it. */
bool doubles_check_files(struct revision *revision, const struct divergence *divergence,
                         const struct manifest_list *of_main, const struct hash_set *files, struct error *err)
{
    SCOPED(arena_free) struct arena *holder = arena_new_scratch(revision->arena, err);
    struct search search = {revision, files};
    struct manifest_list of_branch;
    if (!holder ||
        !list_read_audited(revision->env, holder, revision->base, divergence->head_id, &of_branch, err))
        return false;
    for (size_t i = 0; i < of_branch.files.count; i++)
        if (!map_add(holder, &search.shared, key_of_manifest(&of_branch.files.items[i]), err))
            return false;
    if (!search_manifests(&search, of_main, err))
        return false;
    for (size_t first = 0, count = divergence->removals.count; first < count;
         first += MANIFEST_BATCH_MAX_FILES)
        if (!search_removals(&search, &divergence->removals.items[first],
                             MIN(count - first, (size_t)MANIFEST_BATCH_MAX_FILES), err))
            return false;
    return true;
}
