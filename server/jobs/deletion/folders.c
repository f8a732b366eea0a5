#include "jobs/deletion/folders.h"

#include "base/map.h"
#include "catalog/files/claims.h"
#include "catalog/places.h"
#include "catalog/warehouse.h"

enum {
    FILES_PER_PAGE = 200 * 1000
};

const char *last_name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool folder_visit(struct run *run, const struct location *folder, folder_visitor *visit, void *context,
                         struct error *err)
{
    SCOPED(arena_free) struct arena *previous = NULL; /* holds the token */
    const char *token = NULL;
    do {
        SCOPED(arena_free) struct arena *scratch = arena_new_scratch(run->env.arena, err);
        struct file_page page;
        if (!scratch || !run_carry_on(run, err) ||
            !storage_list(run->env.warehouse->storage, scratch, folder, token, FILES_PER_PAGE, &page, err))
            return false;
        for (size_t i = 0; i < page.files.count; i++)
            if (!run_carry_on(run, err) || !visit(context, folder, &page.files.items[i], err))
                return false;
        token = page.next_token;
        arena_free(previous);
        previous = TAKE(scratch);
    } while (token);
    return true;
}

static bool lies_in_another(const struct listing *claims, size_t position)
{
    for (size_t i = 0; i < claims->count; i++)
        if (i != position && text_starts_with(claims->names[position], claims->names[i]))
            return true;
    return false;
}

bool claims_visit(struct run *run, folder_visitor *visit, void *context, int64_t *skipped, struct error *err)
{
    SCOPED(document_release) struct document *table = document_retain(run->document);
    const struct listing *claims = claims_of_document(&run->env, table, err);
    for (size_t i = 0; claims && i < claims->count; i++) {
        if (lies_in_another(claims, i))
            continue;
        struct location folder;
        bool is_allowed = claims_locate(&run->env, claims, run->env.arena, claims->names[i], &folder, err);
        if (is_allowed ? !folder_visit(run, &folder, visit, context, err) : err->kind != ERR_FORBIDDEN)
            return false;
        *skipped += !is_allowed;
    }
    return claims != NULL;
}

struct tour {
    struct run *run;
    struct arena *arena;
    const struct listing *claims;
    struct map visited; /* a set of keys */
    folder_visitor *visit;
    void *context;
};

static bool visit_if_at_top(void *context, const struct location *folder, const struct listed_file *file,
                            struct error *err)
{
    const struct tour *tour = context;
    return strchr(file->name, '/') || tour->visit(tour->context, folder, file, err);
}

static bool visit_once(struct tour *tour, const char *path, struct error *err)
{
    struct location folder;
    bool repeated;
    if (!path)
        return false;
    if (!claims_locate(&tour->run->env, tour->claims, tour->arena, path, &folder, err))
        return err->kind == ERR_FORBIDDEN;
    return map_mark(tour->arena, &tour->visited, key_of_name(folder.key), &repeated, err) &&
           (repeated || folder_visit(tour->run, &folder, visit_if_at_top, tour, err));
}

static bool visit_folder_of(struct tour *tour, const char *file, struct error *err)
{
    return visit_once(tour, arena_strndup(tour->arena, file, (size_t)(last_name_of(file) - file), err), err);
}

bool metadata_folders_visit(struct run *run, folder_visitor *visit, void *context, struct error *err)
{
    SCOPED(document_release) struct document *document = document_retain(run->document);
    SCOPED(arena_free) struct arena *arena = arena_new_scratch(run->env.arena, err);
    struct tour tour = {run, arena, arena ? claims_of_document(&run->env, document, err) : NULL,
                        .visit = visit, .context = context};
    if (!tour.claims || !visit_once(&tour, place_for_metadata(arena, document, err), err) ||
        !visit_folder_of(&tour, document->pointer.location, err))
        return false;
    for (size_t i = 0; document->table && i < document->table->metadata_log.count; i++)
        if (!visit_folder_of(&tour, document->table->metadata_log.items[i].file, err))
            return false;
    return true;
}
