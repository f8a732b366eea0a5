/*
 * Which of a load's sources its branch already holds.
 *
 * The database has each earlier load of a source, with its snapshot and its copy. The branch holds the source
 * if it descends from that snapshot, unless deletes have taken every row since. Manifests are read only where
 * the ancestry leaves that open.
 */
#include "jobs/ingest/job.h"

#include "catalog/admin/row_counts.h"
#include "catalog/commit/lineage.h"
#include "catalog/commit/summary.h"
#include "iceberg/metadata/snapshot.h"

/* What is known of one branch. */
struct branch {
    struct load_job *load;
    struct arena *arena;
    struct document *table;
    struct lineage lineage;
    int64_t head_id;

    /* From its ancestry. */
    struct map effects; /* for each load's id, the strongest of the snapshots since */
    bool deleted_last;  /* there were deletes, and no rewrite since */
    ARRAY(size_t)
    removals; /* the positions of the snapshots that deleted whole files, and have not expired */

    /* From manifests. */
    struct map positions; /* in `load->earlier`, by the path of the copy */
    struct copy_state {
        bool has_rows, was_removed;
    } * copies; /* one for each of those; NULL until the manifests are read */
    bool is_empty;
};

static bool note_if_removal(struct branch *branch, const struct lineage_step *step, struct error *err)
{
    size_t position = (size_t)(step - branch->lineage.steps.items);
    if (step->effect != EFFECT_DELETES || position >= branch->lineage.snapshot_count)
        return true;
    struct summary summary;
    return summary_read(branch->arena, branch->table->table, position, &summary, err) &&
           (!summary.removes_data_files || array_append(branch->arena, &branch->removals, position, err));
}

static bool trace_ancestry(struct branch *branch, struct error *err)
{
    enum effect since = EFFECT_NONE;
    const struct lineage_step *step = lineage_find(&branch->lineage, branch->head_id);
    for (size_t left = branch->lineage.steps.count; step && left; left--) {
        size_t *effect = map_place(branch->arena, &branch->effects, key_of_id(step->load_id), err);
        if (!effect || !note_if_removal(branch, step, err))
            return false;
        if (*effect == NOWHERE)
            *effect = since;
        branch->deleted_last |= since == EFFECT_NONE && step->effect == EFFECT_DELETES;
        since = MAX(since, step->effect);
        step = lineage_find(&branch->lineage, step->parent_id);
    }
    return true;
}

/* NOWHERE if the branch does not descend from that load. */
static size_t effect_since(const struct branch *branch, const struct loaded_file *file)
{
    return map_get(&branch->effects, key_of_id(file->snapshot_id));
}

static bool is_held_by_ancestry(const struct branch *branch, const struct loaded_file *file)
{
    size_t effect = effect_since(branch, file);
    bool may_be_deleted = effect != EFFECT_NONE && (branch->deleted_last || branch->removals.count);
    return effect != NOWHERE && (!may_be_deleted || !file->copy_path);
}

static bool note_rows(void *context, const struct manifest_entry *file, struct row_count rows,
                      struct error *err)
{
    struct branch *branch = context;
    size_t position = map_get(&branch->positions, key_of_name(file->path));
    if (position != NOWHERE)
        branch->copies[position].has_rows |= rows.most != 0;
    branch->is_empty &= rows.most == 0;
    return run_carry_on(branch->load->run, err);
}

static void note_removed(void *context, const struct manifest_entry *file)
{
    struct branch *branch = context;
    size_t position = map_get(&branch->positions, key_of_name(file->path));
    if (position != NOWHERE)
        branch->copies[position].was_removed |= file->status == ENTRY_DELETED;
}

static bool read_manifests(struct branch *branch, struct error *err)
{
    const struct loaded_files *earlier = &branch->load->earlier;
    branch->copies = arena_array(branch->arena, struct copy_state, earlier->count, err);
    if (!branch->copies)
        return false;
    for (size_t i = 0; i < earlier->count; i++) {
        if (!earlier->items[i].copy_path)
            continue;
        size_t *position =
            map_place(branch->arena, &branch->positions, key_of_name(earlier->items[i].copy_path), err);
        if (!position)
            return false;
        *position = i;
    }
    for (size_t i = 0; i < branch->removals.count; i++)
        if (!load_visit_changes(branch->load, branch->table, branch->removals.items[i], note_removed, branch,
                                err))
            return false;

    size_t head = table_find(branch->table->table, SECTION_SNAPSHOTS, branch->head_id);
    branch->is_empty = true;
    return head == NOWHERE ||
           snapshot_visit_files(&branch->load->run->env, branch->table, head, note_rows, branch, err);
}

/* A copy that has no rows left still counts if a rewrite may have moved them to another file. */
static bool is_held_by_manifests(const struct branch *branch, size_t position)
{
    const struct copy_state *copy = &branch->copies[position];
    bool was_rewritten = effect_since(branch, &branch->load->earlier.items[position]) == EFFECT_REWRITES;
    return copy->has_rows || (was_rewritten && !copy->was_removed && !branch->is_empty);
}

/* Fills an empty set with the versions of the sources that the branch holds. */
static bool find_held(struct branch *branch, struct map *held, struct error *err)
{
    const struct loaded_files *earlier = &branch->load->earlier;
    bool repeated;
    if (!trace_ancestry(branch, err))
        return false;
    for (size_t i = 0; i < earlier->count; i++)
        if (is_held_by_ancestry(branch, &earlier->items[i]) &&
            !map_mark(branch->arena, held, key_of_name(earlier->items[i].version), &repeated, err))
            return false;

    for (size_t i = 0; i < earlier->count; i++) {
        struct key version = key_of_name(earlier->items[i].version);
        if (map_has(held, version))
            continue;
        if (!branch->copies && !read_manifests(branch, err))
            return false;
        if (is_held_by_manifests(branch, i) && !map_mark(branch->arena, held, version, &repeated, err))
            return false;
    }
    return true;
}

static bool open_branch(struct load_job *load, struct arena *arena, struct document *table,
                        struct branch *branch, struct error *err)
{
    *branch = (struct branch){load, arena, table};
    return load_request_find_head(arena, &load->request, table->table, &branch->head_id, err) &&
           lineage_read(&load->run->env, arena, table, &branch->lineage, err);
}

bool load_find_earlier(struct load_job *load, struct error *err)
{
    struct env *env = &load->run->env;
    const struct sources *sources = &load->request.sources;
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(env->arena, err);
    struct listing names = {scratch ? arena_array(scratch, const char *, sources->count, err) : NULL,
                            sources->count};
    if (!names.names)
        return false;
    for (size_t i = 0; i < sources->count; i++)
        if (!(names.names[i] = source_digest_location(scratch, &sources->items[i], err)))
            return false;
    return db_find_loaded_files(env->db, env->arena, &load->run->lease.relation_id, &names, &load->earlier,
                                err);
}

static bool drop_other_versions(struct load_job *load, struct arena *scratch, struct error *err)
{
    const struct sources *sources = &load->request.sources;
    struct map versions = {0};
    bool repeated;
    for (size_t i = 0; i < sources->count; i++)
        if (!map_mark(scratch, &versions, key_of_name(sources->items[i].version.text), &repeated, err))
            return false;
    size_t count = 0;
    for (size_t i = 0; i < load->earlier.count; i++)
        if (map_has(&versions, key_of_name(load->earlier.items[i].version)))
            load->earlier.items[count++] = load->earlier.items[i];
    load->earlier.count = count;
    return true;
}

bool load_skip_repeats(struct load_job *load, struct error *err)
{
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(load->run->env.arena, err);
    if (!scratch || !drop_other_versions(load, scratch, err))
        return false;
    if (!load->earlier.count)
        return true;

    struct branch branch;
    struct map held = {0};
    if (!open_branch(load, scratch, load->run->document, &branch, err) || !find_held(&branch, &held, err))
        return false;
    for (size_t i = 0; i < load->request.sources.count; i++) {
        struct source *source = &load->request.sources.items[i];
        source->is_skipped = map_has(&held, key_of_name(source->version.text));
    }
    load->surveyed_head_id = branch.head_id;
    return true;
}

/* Appends, deletes and compactions since the survey count as coming after the load's choice. */
static bool has_only_grown(const struct branch *branch)
{
    int64_t id = branch->head_id, surveyed_id = branch->load->surveyed_head_id;
    for (size_t left = branch->lineage.steps.count; left && id != surveyed_id; left--) {
        const struct lineage_step *step = lineage_find(&branch->lineage, id);
        if (!step || step->load_id != NO_SNAPSHOT_ID)
            return false;
        id = step->parent_id;
    }
    return id == surveyed_id;
}

bool load_confirm_skips(struct load_job *load, struct arena *scratch, struct document *base,
                        struct error *err)
{
    if (!load->earlier.count || pointer_equals(&base->pointer, &load->run->document->pointer))
        return true;
    struct branch branch;
    struct map held = {0};
    if (!open_branch(load, scratch, base, &branch, err))
        return false;
    if (has_only_grown(&branch))
        return true;
    if (!find_held(&branch, &held, err))
        return false;
    for (size_t i = 0; i < load->request.sources.count; i++) {
        const struct source *source = &load->request.sources.items[i];
        if (source->is_skipped != map_has(&held, key_of_name(source->version.text)))
            return fail(err, ERR_UNAVAILABLE, "The branch gained or lost some of these files meanwhile");
    }
    return true;
}
