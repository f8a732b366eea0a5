/*
 * Counts what a load builds on, where the parent snapshot's summary and its list disagree. The load's own
 * summary and list are then right, whichever of the two was wrong. Private to loading.
 */
#pragma once

#include "jobs/ingest/job.h"
#include "catalog/files/manifest_batch.h"

/* Remembers each manifest, so that a later try at the commit reads only new ones. A zeroed one is empty. */
struct recount {
    ARRAY(struct manifest_tally) tallies;
    struct map positions; /* by path */
};

/*
 * Sets the list to build on, which is in `scratch` or borrows from the reading, and the earlier totals of the
 * load's snapshot.
 */
bool load_recount(struct load_job *load, struct recount *recount, struct arena *scratch,
                  struct document *base, const struct reading *parent, struct manifest_list *inherited,
                  struct error *err) MUST_CHECK;
