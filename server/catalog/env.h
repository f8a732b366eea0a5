/*
 * What any work on a warehouse needs, whoever it is done for: the catalog, connections, memory and a
 * deadline.
 *
 * One thread uses it at a time. Functions that take one block, unless they say otherwise.
 */
#pragma once

#include "base/clock.h"
#include "catalog/catalog.h"

struct warehouse;

struct env {
    struct catalog *catalog;
    struct db *db; /* the catalog's pool, but jobs have one of their own */
    struct arena *arena;
    struct deadline deadline;
    bool is_own; /* the daemon's own work, for which no client waits */

    const char *warehouse_name;
    struct warehouse *warehouse; /* once it has been looked up */
    unsigned occupancy;          /* how many env_occupy_worker are in force */
};

/* In the default warehouse. The second is for the daemon's own work, and starts the clock. */
struct env env_begin(struct catalog *catalog, struct arena *arena);
struct env env_begin_own(struct catalog *catalog, struct arena *arena);

/* From now, the work has --commit-timeout for its waits and retries. */
void env_start_clock(struct env *env);

void env_end(struct env *env);
#define env_end_scoped env_end
