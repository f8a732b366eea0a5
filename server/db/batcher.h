/*
 * Lookups for callers that must not wait.
 *
 * While one query is out, newcomers gather, and they go together as the next. There is no timer. A
 * lookup joins only a batch that has not been sent, so it sees every commit that came before it.
 */
#pragma once

#include "db/lookup.h"

#include <sys/queue.h>

/* Embedded in the caller's own object, which the batcher owns until `done` is called. */
struct pending_lookup {
    struct lookup lookup;
    /* Runs on the batcher's thread, and must be quick. `err` is NULL if the lookup has its answer. */
    void (*done)(struct pending_lookup *pending, const struct error *err);
    STAILQ_ENTRY(pending_lookup) link;
};

struct batcher;

/* It has connections of its own, so that loads never queue behind commits. */
struct batcher *batcher_new(const struct db_options *options, size_t threads, struct error *err);

/* Finishes the lookups that wait. Accepts NULL. */
void batcher_free(struct batcher *batcher);

/* ERR_UNAVAILABLE when too many wait already; `done` is then not called. */
bool batcher_submit(struct batcher *batcher, struct pending_lookup *pending, struct error *err) MUST_CHECK;

/* Its own pool. */
struct db *batcher_db(const struct batcher *batcher);

size_t batcher_count_waiting(struct batcher *batcher);
