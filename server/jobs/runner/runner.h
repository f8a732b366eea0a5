/*
 * The threads that take jobs from the database and run them.
 *
 * They are few, and have connections of their own, so that requests never wait for a job.
 */
#pragma once

#include "catalog/catalog.h"

struct runner;

/* When the arena is freed, running jobs are handed back for any daemon to carry on. */
struct runner *runner_start(struct arena *arena, struct catalog *catalog, struct error *err) MUST_CHECK;

void runner_write_metrics(const struct runner *runner, struct buf *out);

/* The pool that jobs use. */
struct db *runner_db(const struct runner *runner);
