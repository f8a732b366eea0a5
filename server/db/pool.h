/* Running queries on pooled connections. Private to the store. */
#pragma once

#include "db/connection.h"
#include "db/db.h"

const struct store_options *store_options(const struct store *store);

/* A connection outside the pool, which the caller closes. */
struct connection *store_connect(const struct store *store, struct error *err);

/* connection_exchange on a connection from the pool. */
enum exchange store_exchange(struct store *store, const struct query *queries, size_t count, PGresult **rows,
                             struct error *err);

/* Runs one query that is safe to repeat. The rows live as long as the arena, and count against its budget. */
const PGresult *store_query(struct store *store, struct arena *arena, const struct query *query,
                            struct error *err) MUST_CHECK;

/* The same, where the caller clears the rows. */
PGresult *store_fetch(struct store *store, const struct query *query, struct error *err) MUST_CHECK;

/* The same for `has_row` alone, which may be NULL. It takes no memory, so nothing fails after a write. */
bool store_execute(struct store *store, const struct query *query, bool *has_row, struct error *err)
    MUST_CHECK;
