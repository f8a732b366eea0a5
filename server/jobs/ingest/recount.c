#include "jobs/ingest/recount.h"

static size_t find_tally(const struct recount *recount, const struct manifest_file *listed)
{
    return map_get(&recount->positions, key_of_name(listed->path));
}

static bool keep_tally(struct arena *arena, struct recount *recount, const struct reading *reading,
                       struct error *err)
{
    const char *path = arena_strdup(arena, reading->listed->path, err);
    size_t *position = path ? map_place(arena, &recount->positions, key_of_name(path), err) : NULL;
    if (!position)
        return false;
    *position = recount->tallies.count;
    return array_append(arena, &recount->tallies, manifest_tally(reading->manifest), err);
}

/* A manifest that cannot be read gets no tally. An append does not need its content. */
static bool tally_new_manifests(struct run *run, struct recount *recount, struct document *base,
                                const struct manifest_list *list, struct error *err)
{
    for (size_t next = 0; next < list->files.count;) {
        SCOPED(arena_free) struct arena *holder = arena_new_scratch(run->env.arena, err);
        struct manifest_batch batch = {0};
        while (next < list->files.count && (find_tally(recount, &list->files.items[next]) != NOWHERE ||
                                            batch_add_manifest(&batch, &list->files.items[next])))
            next++;
        if (!holder || !run_carry_on(run, err) ||
            !batch_read(&batch, &run->env, holder, base, FROM_STORAGE, err))
            return false;
        for (size_t i = 0; i < batch.count; i++)
            if (!batch.readings[i].fault && !keep_tally(run->env.arena, recount, &batch.readings[i], err))
                return false;
    }
    return true;
}

bool load_recount(struct load_job *load, struct recount *recount, struct document *base,
                  const struct reading *parent, struct snapshot_builder *builder, struct error *err)
{
    const struct manifest_list *list = parent->list;
    struct totals *totals = &builder->parent_totals;
    builder->parent = *list;
    if (!totals_read(builder->arena, base->table, parent->snapshot->id, totals, err))
        return false;
    if (totals_agree(totals, list))
        return true;

    if (!tally_new_manifests(load->run, recount, base, list, err))
        return false;
    *totals = (struct totals){0};
    builder->parent = (struct manifest_list){0};
    for (size_t i = 0; i < list->files.count; i++) {
        struct manifest_file file = list->files.items[i];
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
