/* The catalog's database: a pool of connections, which threads share. */
#pragma once

#include "base/metrics.h"

#include <stdint.h>

struct store_options {
    const char *url; /* a libpq URL or connection string; must outlive the store */
    size_t connections;
    int64_t timeout_ms;          /* for getting a connection, and again for each exchange on it */
    size_t most_waiting_readers; /* in each share; they hold threads that commits need too */
};

struct store;

/* Connects only when asked for something, and again whenever a connection has broken. */
struct store *store_new(const struct store_options *options, struct error *err);
/* Accepts NULL. No call may be running. */
void store_free(struct store *store);

/* Reads whose cost a caller can drive up are held to a share of the pool, so that commits find the rest. */
enum share {
    SHARE_READS,    /* half, for requests that change no table */
    SHARE_SESSIONS, /* a fifth, for a caller's grants, which a commit may need before it can begin */
    SHARE_COUNT,
};

/* The same database through a share, of one connection at least. It lives as long as the store. */
struct store *store_share(struct store *store, enum share share);

/* ERR_UNAVAILABLE unless the database answers now. */
bool store_ping(struct store *store, struct arena *arena, struct error *err) MUST_CHECK;

struct named_store {
    const char *name;
    struct store *store;
};

void stores_write_metrics(const struct named_store *stores, size_t count, struct buf *out);
