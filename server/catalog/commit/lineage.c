#include "catalog/commit/lineage.h"

#include "catalog/commit/summary.h"
#include "iceberg/metadata/snapshot.h"

static size_t position_of(const struct lineage *lineage, int64_t snapshot_id)
{
    return snapshot_id == NO_SNAPSHOT_ID ? NOWHERE : map_get(&lineage->positions, key_of_id(snapshot_id));
}

const struct lineage_step *lineage_find(const struct lineage *lineage, int64_t snapshot_id)
{
    size_t position = position_of(lineage, snapshot_id);
    return position == NOWHERE ? NULL : &lineage->steps.items[position];
}

/* Unless it has that snapshot already. */
static bool add_step(struct arena *arena, struct lineage *lineage, struct lineage_step step,
                     struct error *err)
{
    size_t *position = map_place(arena, &lineage->positions, key_of_id(step.snapshot_id), err);
    if (!position || *position != NOWHERE)
        return position != NULL;
    *position = lineage->steps.count;
    return array_append(arena, &lineage->steps, step, err);
}

static bool add_snapshots(struct arena *arena, struct lineage *lineage, const struct table_metadata *table,
                          struct error *err)
{
    const struct section *snapshots = &table->sections[SECTION_SNAPSHOTS];
    for (size_t i = 0; i < snapshots->count; i++) {
        struct summary summary;
        if (!lineage_find(lineage, snapshots->entries[i].id) &&
            !(summary_read(arena, table, i, &summary, err) && add_step(arena, lineage, summary.step, err)))
            return false;
    }
    return true;
}

/* `removed_from` is an earlier version of the table, or NULL. */
static bool gather(struct env *env, struct arena *arena, const struct document *table,
                   const struct document *removed_from, struct lineage *lineage, struct error *err)
{
    struct lineage_steps stored = {0};
    if (!add_snapshots(arena, lineage, table->table, err))
        return false;
    lineage->snapshot_count = lineage->steps.count;
    if ((removed_from && !add_snapshots(arena, lineage, removed_from->table, err)) ||
        !db_find_expired_lineage(env->db, arena, &table->pointer.id, &stored, err))
        return false;
    for (size_t i = 0; i < stored.count; i++)
        if (!add_step(arena, lineage, stored.items[i], err))
            return false;
    return true;
}

bool lineage_read(struct env *env, struct arena *arena, const struct document *table, struct lineage *lineage,
                  struct error *err)
{
    return gather(env, arena, table, NULL, lineage, err);
}

/* What becomes of an expired step. */
enum fate {
    DROPPED, /* no snapshot of the table descends from it */
    MERGED,  /* into its only child */
    KEPT,
};

/* NOWHERE also for a parent that is one of the table's snapshots. */
static size_t expired_parent(const struct lineage *lineage, const struct lineage_step *step)
{
    size_t position = position_of(lineage, step->parent_id);
    return position < lineage->snapshot_count ? NOWHERE : position;
}

/* A step stays if a snapshot names it as its parent, if it has two children, or if it adds a load's files. */
static void decide_fates(const struct lineage *lineage, enum fate *fates)
{
    const struct lineage_step *steps = lineage->steps.items;
    for (size_t snapshot = 0; snapshot < lineage->snapshot_count; snapshot++) {
        fates[snapshot] = KEPT;
        size_t child = snapshot, parent = expired_parent(lineage, &steps[child]);
        while (parent != NOWHERE && fates[parent] == DROPPED) {
            fates[parent] = child == snapshot || steps[parent].load_id != NO_SNAPSHOT_ID ? KEPT : MERGED;
            child = parent;
            parent = expired_parent(lineage, &steps[child]);
        }
        if (parent != NOWHERE)
            fates[parent] = KEPT;
    }
}

static struct lineage_step merge_ancestors(const struct lineage *lineage, const enum fate *fates,
                                           struct lineage_step step)
{
    size_t parent = expired_parent(lineage, &step);
    while (parent != NOWHERE && fates[parent] == MERGED) {
        step.effect = MAX(step.effect, lineage->steps.items[parent].effect);
        step.parent_id = lineage->steps.items[parent].parent_id;
        parent = expired_parent(lineage, &step);
    }
    return step;
}

static bool store_kept_steps(struct change *change, const struct uuid *relation_id,
                             const struct lineage *lineage, const enum fate *fates)
{
    struct lineage_steps kept = {0};
    for (size_t i = lineage->snapshot_count; i < lineage->steps.count; i++) {
        if (fates[i] != KEPT)
            continue;
        struct lineage_step step = merge_ancestors(lineage, fates, lineage->steps.items[i]);
        if (!array_append(change->arena, &kept, step, change->err))
            return false;
    }
    change_set_expired_lineage(change, relation_id, &kept);
    return true;
}

/* No branch can come to hold their files again. */
static bool forget_dropped_loads(struct change *change, const struct uuid *relation_id,
                                 const struct lineage *lineage, const enum fate *fates)
{
    const struct lineage_step *steps = lineage->steps.items;
    struct map kept = {0};
    ARRAY(int64_t) dropped = {0};
    bool repeated;
    for (size_t i = 0; i < lineage->steps.count; i++)
        if (fates[i] == KEPT &&
            !map_mark(change->arena, &kept, key_of_id(steps[i].load_id), &repeated, change->err))
            return false;
    for (size_t i = 0; i < lineage->steps.count; i++)
        if (steps[i].load_id != NO_SNAPSHOT_ID && !map_has(&kept, key_of_id(steps[i].load_id)) &&
            !array_append(change->arena, &dropped, steps[i].load_id, change->err))
            return false;
    if (dropped.count)
        change_forget_loads(change, relation_id, dropped.items, dropped.count);
    return true;
}

/* A commit appends its new snapshots, so the last of the old ones moves up or goes if any is removed. */
static bool removes_snapshots(const struct table_metadata *base, const struct table_metadata *next)
{
    const struct section *before = &base->sections[SECTION_SNAPSHOTS];
    const struct section *after = &next->sections[SECTION_SNAPSHOTS];
    if (!before->count)
        return false;
    size_t last = before->count - 1;
    return after->count <= last || after->entries[last].id != before->entries[last].id;
}

static bool keep_lineage(struct change *change, struct env *env, const struct document *base,
                         const struct document *next)
{
    const struct uuid *relation_id = &base->pointer.id;
    bool has_loads;
    if (!db_has_loaded_files(env->db, relation_id, &has_loads, change->err))
        return false;
    if (!has_loads)
        return true;

    struct lineage lineage = {0};
    if (!gather(env, change->arena, next, base, &lineage, change->err))
        return false;
    enum fate *fates = arena_array(change->arena, enum fate, lineage.steps.count, change->err);
    if (!fates)
        return false;
    decide_fates(&lineage, fates);
    return store_kept_steps(change, relation_id, &lineage, fates) &&
           forget_dropped_loads(change, relation_id, &lineage, fates);
}

void change_keep_lineage(struct change *change, struct env *env, const struct document *base,
                         const struct document *next)
{
    if (!change->failed && base && base->table && removes_snapshots(base->table, next->table))
        change->failed |= !keep_lineage(change, env, base, next);
}
