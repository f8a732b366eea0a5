#include "catalog/shared.h"

#include "catalog/cache.h"
#include "catalog/janitor.h"
#include "catalog/manifest_cache.h"
#include "catalog/queues.h"
#include "catalog/warehouse.h"
#include "db/batcher.h"

static void close_catalog(void *object)
{
    struct catalog *catalog = object;
    batcher_free(catalog->batcher);
    db_free(catalog->db);
}

struct catalog *catalog_open(struct arena *arena, const struct catalog_options *options, struct error *err)
{
    struct catalog *catalog = arena_make(arena, struct catalog, err);
    if (!catalog)
        return NULL;
    catalog->options = *options;

    /* Half of the workers may wait in queues, and half for storage. Neither half is ever quite used up. */
    bool ok = (catalog->cache = cache_new(arena, options->cache_size, err)) &&
              (catalog->manifests = manifest_cache_new(arena, options->manifest_cache_size, err)) &&
              (catalog->warehouses = warehouses_new(arena, options->max_workers / 2, err)) &&
              (catalog->queues = queues_new(arena, options->max_workers / 2, err)) &&
              arena_defer(arena, close_catalog, catalog, err) && (catalog->db = db_new(&options->db, err)) &&
              (catalog->auth = auth_new(arena, &options->auth, catalog->db, err)) &&
              (catalog->batcher = batcher_new(&options->db, options->lookup_threads, err)) &&
              janitor_start(arena, catalog, err);
    return ok ? catalog : NULL;
}

void catalog_listen_for_jobs(struct catalog *catalog, void (*wake)(void *listener), void *listener)
{
    catalog->wake_job_listener = wake;
    catalog->job_listener = listener;
}

void catalog_announce_job(const struct catalog *catalog)
{
    if (catalog->wake_job_listener)
        catalog->wake_job_listener(catalog->job_listener);
}
