#include "db/pool.h"

#include "base/thread.h"

#include <stdlib.h>

/* The whole of a pool, or a share of it. */
struct store {
    struct pool *pool;
    size_t most_taken;
    size_t taken, waiting;
    pthread_cond_t returned;
};

struct pool {
    struct store_options options;
    pthread_mutex_t mutex;
    struct store whole, shares[SHARE_COUNT];
    struct histogram exchanges; /* with their wait for a connection */
    tally failures;
    tally waiting;
    atomic_size_t free_count; /* changes under the mutex */
    /* A stack, so that a few warm connections do most of the work. NULL is a place not yet connected. */
    struct connection *free[];
};

STATEMENT(ping, "SELECT $1::integer");

static struct store part_of(struct pool *pool, size_t divisor)
{
    return (struct store){pool, MAX(pool->options.connections / divisor, 1),
                          .returned = PTHREAD_COND_INITIALIZER};
}

struct store *store_new(const struct store_options *options, struct error *err)
{
    struct pool *pool = calloc(1, sizeof *pool + options->connections * sizeof pool->free[0]);
    if (!pool) {
        (void)fail_out_of_memory(err);
        return NULL;
    }
    pool->options = *options;
    pool->free_count = options->connections;
    pthread_mutex_init(&pool->mutex, NULL);
    pool->whole = part_of(pool, 1);
    pool->shares[SHARE_READS] = part_of(pool, 2);
    pool->shares[SHARE_SESSIONS] = part_of(pool, 5);
    return &pool->whole;
}

void store_free(struct store *store)
{
    if (!store)
        return;
    struct pool *pool = store->pool;
    for (size_t i = 0; i < pool->free_count; i++)
        connection_close(pool->free[i]);
    free(pool);
}

struct store *store_share(struct store *store, enum share share)
{
    return &store->pool->shares[share];
}

const struct store_options *store_options(const struct store *store)
{
    return &store->pool->options;
}

struct connection *store_connect(const struct store *store, struct error *err)
{
    const struct store_options *options = store_options(store);
    return connection_open(options->url, options->timeout_ms, options->timeout_ms, err);
}

static bool is_full(const struct store *store)
{
    return store->taken == store->most_taken;
}

/* With the mutex held, as is the next. */
static bool enter(struct store *store, struct deadline deadline)
{
    for (bool has_time = true; has_time && is_full(store);) {
        store->waiting++;
        tally_add(&store->pool->waiting, 1);
        has_time = condition_wait_until(&store->returned, &store->pool->mutex, deadline);
        tally_add(&store->pool->waiting, -1);
        store->waiting--;
    }
    if (is_full(store))
        return false;
    store->taken++;
    return true;
}

static void leave(struct store *store)
{
    store->taken--;
    pthread_cond_signal(&store->returned);
}

static bool is_share(const struct store *store)
{
    return store != &store->pool->whole;
}

static bool enter_share(struct store *share, struct deadline deadline, struct error *err)
{
    if (is_full(share) && share->waiting >= share->pool->options.most_waiting_readers)
        return fail(err, ERR_UNAVAILABLE, "Too many reads are waiting for the database (--max-workers)");
    return enter(share, deadline) ||
           fail(err, ERR_UNAVAILABLE,
                "All %zu database connections that such reads may use are busy (--database-connections)",
                share->most_taken);
}

static bool take_place(struct store *store, struct connection **connection, struct error *err)
{
    struct pool *pool = store->pool;
    struct deadline deadline = deadline_in_ms(pool->options.timeout_ms);
    LOCK(&pool->mutex);
    if (is_share(store) && !enter_share(store, deadline, err))
        return false;
    if (!enter(&pool->whole, deadline)) {
        if (is_share(store))
            leave(store);
        return fail(err, ERR_UNAVAILABLE, "All %zu database connections are busy (--database-connections)",
                    pool->options.connections);
    }
    *connection = pool->free[--pool->free_count];
    return true;
}

static void return_place(struct store *store, struct connection *connection)
{
    struct pool *pool = store->pool;
    LOCK(&pool->mutex);
    pool->free[pool->free_count++] = connection;
    leave(&pool->whole);
    if (is_share(store))
        leave(store);
}

static enum exchange exchange_in_pool(struct store *store, const struct query *queries, size_t count,
                                      PGresult **rows, struct error *err)
{
    struct connection *connection;
    if (!take_place(store, &connection, err))
        return EXCHANGE_NOT_APPLIED;
    if (!connection || !connection_is_usable(connection)) {
        connection_close(connection);
        connection = store_connect(store, err);
    }

    enum exchange outcome =
        connection ? connection_exchange(connection, queries, count, rows, err) : EXCHANGE_NOT_APPLIED;
    /* Hanging up at once makes the server roll back, and free the locks of, whatever it has half received. */
    if (outcome == EXCHANGE_LOST)
        connection_close(TAKE(connection));
    return_place(store, connection);
    return outcome;
}

enum exchange store_exchange(struct store *store, const struct query *queries, size_t count, PGresult **rows,
                             struct error *err)
{
    int64_t began_us = clock_steady_us();
    enum exchange outcome = exchange_in_pool(store, queries, count, rows, err);
    histogram_add(&store->pool->exchanges, clock_steady_us() - began_us);
    if (outcome == EXCHANGE_LOST || (outcome != EXCHANGE_COMMITTED && err->kind == ERR_UNAVAILABLE))
        tally_add(&store->pool->failures, 1);
    return outcome;
}

static void release_rows(void *rows)
{
    PQclear(rows);
}

/* A connection that broke unnoticed, as behind a firewall, is worth one more try. A timeout is not. */
PGresult *store_fetch(struct store *store, const struct query *query, struct error *err)
{
    struct deadline deadline = deadline_in_ms(store_options(store)->timeout_ms);
    PGresult *rows = NULL;
    enum exchange outcome = store_exchange(store, query, 1, &rows, err);
    if (outcome == EXCHANGE_LOST && !deadline_passed(deadline))
        outcome = store_exchange(store, query, 1, &rows, err);
    return outcome == EXCHANGE_COMMITTED ? rows : NULL;
}

const PGresult *store_query(struct store *store, struct arena *arena, const struct query *query,
                            struct error *err)
{
    PGresult *rows = store_fetch(store, query, err);
    bool ok = rows && arena_defer(arena, release_rows, rows, err) &&
              arena_reserve(arena, PQresultMemorySize(rows), err);
    return ok ? rows : NULL;
}

bool store_execute(struct store *store, const struct query *query, bool *has_row, struct error *err)
{
    SCOPED(PQclear) PGresult *rows = store_fetch(store, query, err);
    if (rows && has_row)
        *has_row = PQntuples(rows) > 0;
    return rows != NULL;
}

bool store_ping(struct store *store, struct arena *arena, struct error *err)
{
    return store_query(store, arena, &QUERY(ping, "1"), err) != NULL;
}

void stores_write_metrics(const struct named_store *stores, size_t count, struct buf *out)
{
#define POOL SHORT_TEXT("pool=\"%s\"", stores[i].name)
    struct metric metric = metric_gauge(out, "database_connections_limit", "The size of a pool.");
    for (size_t i = 0; i < count; i++)
        metric_write(metric, POOL, (int64_t)stores[i].store->pool->options.connections);
    metric = metric_gauge(out, "database_connections_busy", "Connections in use.");
    for (size_t i = 0; i < count; i++)
        metric_write(
            metric, POOL,
            (int64_t)(stores[i].store->pool->options.connections - stores[i].store->pool->free_count));
    metric = metric_gauge(out, "database_waiting_calls", "Calls that wait for a connection.");
    for (size_t i = 0; i < count; i++)
        metric_write(metric, POOL, stores[i].store->pool->waiting);
    metric = metric_counter(out, "database_failures_total",
                            "Round trips that found the database down, slow or full.");
    for (size_t i = 0; i < count; i++)
        metric_write(metric, POOL, stores[i].store->pool->failures);
    metric =
        metric_histogram(out, "database_duration_seconds", "Round trips, with their wait for a connection.");
    for (size_t i = 0; i < count; i++)
        metric_write_histogram(metric, POOL, &stores[i].store->pool->exchanges);
}
