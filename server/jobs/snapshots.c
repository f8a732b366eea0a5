#include "jobs/snapshots.h"

#include "catalog/files/manifest_audit.h"

struct tallying {
    struct run *run;
    struct recount *recount;
};

static size_t find_tally(const struct recount *recount, const struct manifest_file *listed)
{
    return map_get(&recount->positions, key_of_name(listed->path));
}

static bool lacks_tally(void *context, const struct manifest_file *listed)
{
    const struct tallying *tallying = context;
    return find_tally(tallying->recount, listed) == NOWHERE;
}

static bool keep_tally(void *context, const struct reading *reading, struct error *err)
{
    const struct tallying *tallying = context;
    struct arena *arena = tallying->run->env.arena;
    struct recount *recount = tallying->recount;
    const char *path = arena_strdup(arena, reading->listed->path, err);
    size_t *position = path ? map_place(arena, &recount->positions, key_of_name(path), err) : NULL;
    if (!position)
        return false;
    *position = recount->tallies.count;
    return array_append(arena, &recount->tallies, manifest_tally(reading->manifest), err) &&
           run_carry_on(tallying->run, err);
}

/* A manifest that cannot be read gets no tally. An append does not need its content. */
static bool recount_parent(struct run *run, struct recount *recount, struct document *base,
                           struct snapshot_builder *builder, struct error *err)
{
    const struct manifest_list list = builder->parent;
    struct totals *totals = &builder->parent_totals;
    struct manifest_walk walk = {lacks_tally, keep_tally, &(struct tallying){run, recount}, FROM_STORAGE,
                                 .tolerates_faults = true};
    if (!manifests_walk(&run->env, base, &list, &walk, err))
        return false;
    *totals = (struct totals){0};
    builder->parent = (struct manifest_list){0};
    for (size_t i = 0; i < list.files.count; i++) {
        struct manifest_file file = list.files.items[i];
        size_t position = find_tally(recount, &file);
        if (position == NOWHERE) {
            *totals = totals_unknown();
        } else {
            totals_add(totals, &recount->tallies.items[position].live);
            manifest_file_correct(&file, &recount->tallies.items[position]);
        }
        if (!array_append(builder->arena, &builder->parent.files, file, err))
            return false;
    }
    return true;
}

bool run_read_parent(struct run *run, struct document *base, const char *branch, struct recount *recount,
                     struct snapshot_builder *builder, struct error *err)
{
    struct arena *arena = builder->arena;
    size_t position;
    if (!table_find_parent(arena, base->table, branch, &position, err))
        return false;
    if (position == NOWHERE)
        return true;

    int64_t parent_id = base->table->sections[SECTION_SNAPSHOTS].entries[position].id;
    if (!list_read_audited(&run->env, arena, base, parent_id, &builder->parent, err))
        return false;
    if (!recount)
        return true;
    return totals_read(arena, base->table, parent_id, &builder->parent_totals, err) &&
           (totals_agree(&builder->parent_totals, &builder->parent) ||
            recount_parent(run, recount, base, builder, err));
}

bool revision_add_snapshot(struct revision *revision, const struct new_snapshot *snapshot,
                           const struct snapshot_builder *builder, const struct table_commit **commit,
                           struct error *err)
{
    struct new_file list = {0};
    if (!revision_name_file(revision, "list.avro", &list.location, err))
        return false;
    const json_t *request = new_snapshot_request(snapshot, builder, revision->base->table, list.location.text,
                                                 clock_now_ms(), &list.content, err);
    *commit = request ? table_commit_parse(revision->arena, request, err) : NULL;
    return *commit && array_append(revision->arena, &revision->files, list, err);
}
