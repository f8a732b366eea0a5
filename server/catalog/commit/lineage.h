/*
 * The ancestry of a table's snapshots, as far back as its first load.
 *
 * A compaction replaces a load's files, and an expiry then removes the snapshots that show it. So a commit
 * that removes snapshots from a table with loaded files stores their ancestry in the database. It keeps one
 * step for each load and each fork, and merges the snapshots between into those.
 */
#pragma once

#include "base/map.h"
#include "catalog/document.h"
#include "catalog/env.h"
#include "db/loaded_files.h"

struct lineage {
    struct lineage_steps steps; /* first the table's snapshots, in its order; then the expired ones */
    size_t snapshot_count;
    struct map positions;
};

/* Fills a zeroed one, in the arena. */
bool lineage_read(struct env *env, struct arena *arena, const struct document *table, struct lineage *lineage,
                  struct error *err) MUST_CHECK;

/* NULL if it is not known. A table's writers can make a cycle of parents, so a walk needs a bound. */
const struct lineage_step *lineage_find(const struct lineage *lineage, int64_t snapshot_id);

/* For the swap of any commit. It costs nothing unless snapshots go. `base` is NULL for a new relation. */
void change_keep_lineage(struct change *change, struct env *env, const struct document *base,
                         const struct document *next);
