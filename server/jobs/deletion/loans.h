/* Sparing the files of a job's table that other tables need. */
#pragma once

#include "jobs/run.h"

/*
 * Sets `is_lent` for each of the resolved `files` that another table needs, and counts it in the progress
 * under that table. It waits until all earlier commits have been read.
 */
bool loans_find(struct run *run, const struct location *const *files, size_t count, bool *is_lent,
                struct error *err) MUST_CHECK;
