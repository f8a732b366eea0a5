/* The catalog's database: a pool of connections, which threads share. */
#pragma once

#include "base/metrics.h"

#include <stdint.h>

struct db_options {
    const char *url; /* a libpq URL or connection string; must outlive the pool */
    size_t connections;
    int64_t timeout_ms;          /* for getting a connection, and again for each exchange on it */
    size_t most_waiting_readers; /* in each share; they hold threads that commits need too */
};

struct db;

/* Connects only when asked for something, and again whenever a connection has broken. */
struct db *db_new(const struct db_options *options, struct error *err);
/* Accepts NULL. No call may be running. */
void db_free(struct db *db);

/* Reads whose cost a caller can drive up are held to a share of the pool, so that commits find the rest. */
enum share {
    SHARE_READS,    /* half, for requests that change no table */
    SHARE_SESSIONS, /* a fifth, for a caller's grants, which a commit may need before it can begin */
    SHARE_COUNT,
};

/* The same database through a share, of one connection at least. It lives as long as the pool. */
struct db *db_share(struct db *db, enum share share);

/* ERR_UNAVAILABLE unless the database answers now. */
bool db_ping(struct db *db, struct arena *arena, struct error *err) MUST_CHECK;

struct named_db {
    const char *name;
    struct db *db;
};

void db_write_metrics(const struct named_db *pools, size_t count, struct buf *out);
