/*
 * Counts what a load builds on, where the parent snapshot's summary and its list disagree. The load's own
 * summary and list are then right, whichever of the two was wrong. Private to loading.
 */
#pragma once

#include "catalog/files/manifest_batch.h"
#include "jobs/ingest/job.h"

/* Remembers each manifest, so that a later try at the commit reads only new ones. A zeroed one is empty. */
struct recount {
    ARRAY(struct manifest_tally) tallies;
    struct map positions; /* by path */
};

/* Sets the builder's parent list, which may borrow from the reading, and the parent's totals. */
bool load_recount(struct load_job *load, struct recount *recount, struct document *base,
                  const struct reading *parent, struct snapshot_builder *builder, struct error *err)
    MUST_CHECK;
