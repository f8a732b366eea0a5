/*
 * Only a snapshot's own manifests show which files it deleted. A load needs to know that after the snapshot
 * has expired, to tell a copy that was deleted from one that a compaction took in.
 */
#pragma once

#include "base/map.h"
#include "jobs/run.h"

/* Records the loaded files that those snapshots of the run's table deleted. `expiring` is a set of ids. */
bool deleted_copies_record(struct run *run, const struct map *expiring, struct error *err) MUST_CHECK;
