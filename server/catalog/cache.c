#include "catalog/cache.h"

#include <stdlib.h>
#include <sys/queue.h>

enum {
    BYTES_PER_BUCKET = 16 * 1024,
    MAX_BUCKETS = 1024 * 1024,
};

struct slot {
    struct document *document;
    size_t size;
    LIST_ENTRY(slot) link; /* in its bucket, or among those to free */
    TAILQ_ENTRY(slot) recency;
};

LIST_HEAD(slots, slot);

struct cache {
    pthread_mutex_t mutex;
    size_t max_size;
    size_t size;
    TAILQ_HEAD(, slot) by_recency; /* least recent first */
    size_t bucket_count;
    struct slots *buckets; /* by id alone, so that a relation's versions are together */
};

static void evict(struct cache *cache, struct slot *slot, struct slots *evicted)
{
    LIST_REMOVE(slot, link);
    TAILQ_REMOVE(&cache->by_recency, slot, recency);
    cache->size -= slot->size;
    document_charge(slot->document, slot->size);
    LIST_INSERT_HEAD(evicted, slot, link);
}

static void shrink_to(struct cache *cache, size_t size, struct slots *evicted)
{
    while (cache->size > size)
        evict(cache, TAILQ_FIRST(&cache->by_recency), evicted);
}

/* Freeing a large document takes a while, so it is done without the mutex. */
static void free_slots(struct slots *slots)
{
    for (struct slot *slot = LIST_FIRST(slots), *next; slot; slot = next) {
        next = LIST_NEXT(slot, link);
        document_release(slot->document);
        free(slot);
    }
}

static void empty(void *cache)
{
    struct slots evicted = {0};
    shrink_to(cache, 0, &evicted);
    free_slots(&evicted);
}

struct cache *cache_new(struct arena *arena, size_t max_size, struct error *err)
{
    struct cache *cache = arena_make(arena, struct cache, err);
    if (!cache)
        return NULL;
    pthread_mutex_init(&cache->mutex, NULL);
    cache->max_size = max_size;
    TAILQ_INIT(&cache->by_recency);
    cache->bucket_count = MIN(max_size / BYTES_PER_BUCKET + 1, MAX_BUCKETS);
    cache->buckets = arena_array(arena, struct slots, cache->bucket_count, err);
    return cache->buckets && arena_defer(arena, empty, cache, err) ? cache : NULL;
}

static struct slots *bucket_of(struct cache *cache, const struct uuid *id)
{
    return &cache->buckets[slice_hash(slice_of(id->text), 0) % cache->bucket_count];
}

struct document *cache_find(struct cache *cache, const struct pointer *pointer)
{
    struct slots *bucket = bucket_of(cache, &pointer->id);
    LOCK(&cache->mutex);
    struct slot *slot;
    LIST_FOREACH (slot, bucket, link) {
        if (pointer_equals(&slot->document->pointer, pointer)) {
            TAILQ_REMOVE(&cache->by_recency, slot, recency);
            TAILQ_INSERT_TAIL(&cache->by_recency, slot, recency);
            return document_retain(slot->document);
        }
    }
    return NULL;
}

struct document *cache_find_any_version(struct cache *cache, const struct uuid *id)
{
    struct slots *bucket = bucket_of(cache, id);
    LOCK(&cache->mutex);
    struct slot *slot;
    LIST_FOREACH (slot, bucket, link)
        if (uuid_equals(&slot->document->pointer.id, id))
            return document_retain(slot->document);
    return NULL;
}

void cache_keep(struct cache *cache, struct document *document)
{
    const struct pointer *pointer = &document->pointer;
    struct slots *bucket = bucket_of(cache, &pointer->id), evicted = {0};
    size_t size = sizeof(struct slot) + document_size(document);
    struct slot *fresh = size <= cache->max_size ? malloc(sizeof *fresh) : NULL;

    pthread_mutex_lock(&cache->mutex);
    /* A higher version stays. It is either newer, or from before a restore, and will then age out. */
    for (struct slot *slot = LIST_FIRST(bucket), *next; slot; slot = next) {
        next = LIST_NEXT(slot, link);
        const struct pointer *kept = &slot->document->pointer;
        if (uuid_equals(&kept->id, &pointer->id) && kept->version <= pointer->version)
            evict(cache, slot, &evicted);
    }
    document_charge(document, fresh ? 0 : size);
    if (fresh) {
        shrink_to(cache, cache->max_size - size, &evicted);
        *fresh = (struct slot){.document = document_retain(document), .size = size};
        LIST_INSERT_HEAD(bucket, fresh, link);
        TAILQ_INSERT_TAIL(&cache->by_recency, fresh, recency);
        cache->size += size;
    }
    pthread_mutex_unlock(&cache->mutex);
    free_slots(&evicted);
}

size_t cache_size(struct cache *cache)
{
    LOCK(&cache->mutex);
    return cache->size;
}
