/*
 * Decoded manifests and their lists, bounded in bytes; the least recently used goes first. Threads share it.
 *
 * Iceberg never rewrites such a file, so an entry is never stale. The key includes the table, so that no
 * table sees what only another may read.
 */
#pragma once

#include "base/uuid.h"
#include "iceberg/manifest/manifest.h"

/* Immutable once it is filled in, and shared by counted references. */
struct decoded {
    struct arena *arena; /* owns it and all that it points to */
    atomic_size_t references;
    struct uuid relation_id;
    const char *path;
    bool is_list;
    union {
        const struct manifest_list *list;
        const struct manifest *manifest;
    };
};

/* An empty one with one reference, on the budget of `sibling`. */
struct decoded *decoded_new(const struct arena *sibling, const struct uuid *relation_id, const char *path,
                            bool is_list, struct error *err) MUST_CHECK;
void decoded_release(struct decoded *decoded);
DEFINE_CLEANUP(struct decoded *, decoded_release)

struct manifest_cache;

/* Lives as long as the arena. */
struct manifest_cache *manifest_cache_new(struct arena *arena, size_t max_size, struct error *err) MUST_CHECK;

/* A new reference, or NULL. */
struct decoded *manifest_cache_find(struct manifest_cache *cache, const struct uuid *relation_id,
                                    const char *path, bool is_list);

/* Keeps it if it fits. The caller has taken its arena off the budget with arena_leave_budget. */
void manifest_cache_keep(struct manifest_cache *cache, struct decoded *decoded);

size_t manifest_cache_size(struct manifest_cache *cache);
