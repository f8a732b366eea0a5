/*
 * The ancestry of a table's snapshots, as far back as its first load.
 *
 * A compaction replaces a load's files, and an expiry then removes the snapshots that show it. So a commit
 * that removes snapshots from a table with loaded files stores their ancestry in the database. It keeps one
 * step for each load, each fork and each deletion of a load's file, and merges the snapshots between into
 * those.
 */
#pragma once

#include "base/map.h"
#include "catalog/commit/summary.h"

struct lineage {
    struct lineage_steps steps; /* first the table's snapshots, in its order; then the expired ones */
    size_t snapshot_count;
    struct map positions;
    ARRAY(struct summary) summaries;      /* of the first steps: those that were read from metadata */
    struct deleted_copies deleted_copies; /* as expiries have recorded them */
};

/* Fills a zeroed one, in the arena. */
bool lineage_read(struct env *env, struct arena *arena, const struct document *table, struct lineage *lineage,
                  struct error *err) MUST_CHECK;

/* NULL if it is not known. A table's writers can make a cycle of parents, so a walk needs a bound. */
const struct lineage_step *lineage_find(const struct lineage *lineage, int64_t snapshot_id);

/* NULL for a step that has expired. */
const struct summary *lineage_summary(const struct lineage *lineage, const struct lineage_step *step);

/* Corrects one of its steps by that snapshot's manifests, if it has not expired and its counts matter. */
bool lineage_verify(struct env *env, struct document *table, struct lineage *lineage,
                    const struct lineage_step *step, struct error *err) MUST_CHECK;

/* Whether it has not expired, and says that it removed data files without moving their rows to others. */
bool lineage_deletes_files(const struct lineage *lineage, const struct lineage_step *step);

/* For the swap of any commit. It costs nothing unless snapshots go. `base` is NULL for a new relation. */
void change_keep_lineage(struct change *change, struct env *env, struct document *base,
                         const struct document *next);

/*
 * For a register that overwrites the table at `replaced`. It forgets nothing, since another register may undo
 * it. If the replaced file is lost or damaged, what is stored stays as it is.
 */
void change_keep_replaced_lineage(struct change *change, struct env *env, const struct pointer *replaced,
                                  const struct document *next);
