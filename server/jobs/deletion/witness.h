/*
 * Asking storage whether a table has changed without the catalog: through another catalog, or in commits that
 * a restore of the database has lost. Files that such a change needs look like garbage from here.
 */
#pragma once

#include "jobs/run.h"

/*
 * ERR_UNPROCESSABLE if the metadata folders of `run->document`, which it may read again, hold such a change.
 * The progress then lists the files. It does nothing if it has passed within the last minute.
 */
bool witness_check(struct run *run, struct error *err) MUST_CHECK;

/* The same over all of the table's claims, which also finds a change that moved the metadata folder. */
bool witness_check_everywhere(struct run *run, struct error *err) MUST_CHECK;
