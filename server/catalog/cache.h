/*
 * Documents by pointer, bounded in bytes; the least recently used goes first. Threads share it.
 *
 * The key is the row's id, version and location together, so an entry can never be stale.
 */
#pragma once

#include "catalog/document.h"

struct cache;

/* Lives as long as the arena. A document that it lets go of counts against its budget until it is freed. */
struct cache *cache_new(struct arena *arena, size_t max_size, struct error *err) MUST_CHECK;

/* A new reference to the document for exactly this pointer, or NULL. */
struct document *cache_find(struct cache *cache, const struct pointer *pointer);

/* A new reference to some version of a relation, or NULL. */
struct document *cache_find_any_version(struct cache *cache, const struct uuid *id);

/* Keeps a document if it fits, in place of its older versions. Also called when one has grown. */
void cache_keep(struct cache *cache, struct document *document);

size_t cache_size(struct cache *cache);
