#include "catalog/files/documents.h"

#include "catalog/cache.h"
#include "catalog/files/metadata_files.h"
#include "catalog/queues.h"
#include "catalog/shared.h"
#include "catalog/warehouse.h"

/* The catalog chose this file, so a fault in it is the server's error and not the request's. */
static void explain_failed_read(struct env *env, const struct pointer *pointer, struct error *err)
{
    struct pointer now;
    if (err->kind == ERR_BAD_REQUEST || err->kind == ERR_TOO_LARGE)
        err->kind = ERR_INTERNAL;
    if (err->kind == ERR_NOT_FOUND && db_find_relation(env->db, env->arena, pointer->id.text, &now, err) &&
        now.version != pointer->version)
        error_set(err, ERR_RACE_LOST, "Later commits have removed the file");
}

struct document *document_read_afresh(struct env *env, const struct pointer *pointer, struct error *err)
{
    SCOPED(env_vacate_worker) struct env *occupant = env_occupy_worker(env, err);
    if (!occupant)
        return NULL;
    struct cache *cache = env->catalog->cache;
    SCOPED(document_release) struct document *earlier = cache_find_any_version(cache, &pointer->id);
    struct document *document = metadata_file_read(env, pointer, earlier, err);
    if (document)
        cache_keep(cache, document);
    else
        explain_failed_read(env, pointer, err);
    return document;
}

static struct document *find_cached(struct env *env, const struct pointer *pointer)
{
    struct document *document = cache_find(env->catalog->cache, pointer);
    tally_add(&env->catalog->metrics.metadata_cache.hits, document != NULL);
    return document;
}

struct document *document_for_pointer(struct env *env, const struct pointer *pointer, struct error *err)
{
    struct document *document = find_cached(env, pointer);
    if (document)
        return document;

    /* The first in the queue reads the file, and the rest find it cached. */
    SCOPED(ticket_return) struct ticket ticket = {0};
    if (!ticket_take(&ticket, env->catalog->queues, TO_READ_INTO_CACHE, pointer->id.text, env->deadline, err))
        return NULL;
    document = find_cached(env, pointer);
    tally_add(&env->catalog->metrics.metadata_cache.misses, !document);
    return document ? document : document_read_afresh(env, pointer, err);
}
