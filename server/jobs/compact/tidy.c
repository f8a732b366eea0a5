/* A compaction's last step: removing the delete files that nothing needs, and merging manifests. */
#include "jobs/compact/steps.h"

#include "catalog/files/row_files.h"
#include "catalog/shared.h"
#include "jobs/manifests.h"
#include "jobs/snapshots.h"

struct tidying {
    struct proposal proposal;
    struct run *run;
    struct survey survey;
    struct map unused; /* a set of delete files */
    struct map chosen; /* the set of the paths of the manifests to rewrite */

    struct own_files files;
    struct new_snapshot snapshot;
    struct manifest_rewriter rewriter;
    struct recount recount;
    struct compaction_counts counts; /* of the latest try at the commit */
};

/* Only their content proves that they name none of the table's files. */
static bool read_doubtful(struct tidying *tidying, struct error *err)
{
    struct run *run = tidying->run;
    struct survey *survey = &tidying->survey;
    const struct snapshot_scan *scan = &survey->scan;
    size_t count = survey->doubtful_tasks.count, delete_count = scan_delete_file_count(scan->scan);
    if (survey_count_deletes(survey, DELETE_DOUBTFUL) == survey_count_deletes(survey, DELETE_UNUSED))
        return true;
    SCOPED(arena_free) struct arena *holder = arena_new_scratch(run->env.arena, err);
    struct engine *engine =
        holder ? engine_start(holder, &run->env.catalog->options.rows, run_watcher(run), err) : NULL;
    struct task_reader *reader = engine ? task_reader_for(&run->env, holder, scan->table, engine,
                                                          scan->request.schema, scan->scan, err)
                                        : NULL;
    struct task_part *parts = reader ? arena_array(holder, struct task_part, count, err) : NULL;
    bool *is_used = parts ? arena_array(holder, bool, delete_count, err) : NULL;
    if (!is_used)
        return false;
    for (size_t i = 0; i < count; i++)
        parts[i] = (struct task_part){&survey->doubtful_tasks.items[i], 0, INT64_MAX};
    if (!deletes_find_used(reader->deletes, &(struct sql){holder, err}, parts, count, is_used) &&
        !(error_may_be_damage(err) && deletes_read_through(reader->deletes, parts, count, err) &&
          deletes_find_used(reader->deletes, &(struct sql){holder, err}, parts, count, is_used)))
        return fail_in_rewrite(err);
    for (size_t i = 0; i < delete_count; i++)
        if (is_used[i])
            survey->delete_uses[i] = DELETE_USED;
    return true;
}

static bool is_unused(const void *context, const struct manifest_entry *entry)
{
    const struct tidying *tidying = context;
    return entry->content != CONTENT_DATA && map_has(&tidying->unused, key_of_delete_file(entry));
}

/* A file that is listed twice goes only if neither entry is used. */
static bool find_unused(struct tidying *tidying, struct error *err)
{
    const struct survey *survey = &tidying->survey;
    struct arena *arena = survey->scan.env.arena;
    size_t count = scan_delete_file_count(survey->scan.scan);
    struct map used = {0};
    for (size_t i = 0; i < count; i++)
        if (survey->delete_uses[i] > DELETE_DOUBTFUL &&
            !map_add(arena, &used, key_of_delete_file(scan_delete_file(survey->scan.scan, i)->entry), err))
            return false;
    for (size_t i = 0; i < count; i++) {
        struct key key = key_of_delete_file(scan_delete_file(survey->scan.scan, i)->entry);
        if (!map_has(&used, key) && !map_add(arena, &tidying->unused, key, err))
            return false;
    }
    return true;
}

static bool choose_manifests(struct tidying *tidying, struct error *err)
{
    const struct snapshot_scan *scan = &tidying->survey.scan;
    bool *chosen = arena_array(scan->env.arena, bool, scan->list->files.count, err);
    int64_t gain;
    if (!chosen || !manifests_choose_small(scan, chosen, &gain, err))
        return false;
    snapshot_scan_choose_deletes(scan, tidying->rewriter.removal, chosen);
    for (size_t i = 0; i < scan->list->files.count; i++)
        if (chosen[i] &&
            !map_add(scan->env.arena, &tidying->chosen, key_of_name(scan->list->files.items[i].path), err))
            return false;
    return true;
}

static bool build_on(struct tidying *tidying, struct document *base, struct snapshot_builder *builder,
                     struct error *err)
{
    const struct snapshot_scan *scan = &tidying->survey.scan;
    const char *branch = tidying->snapshot.branch;
    int64_t surveyed_id = scan->table->table->sections[SECTION_SNAPSHOTS].entries[scan->position].id;
    /* After a rollback, files that need those deletes may be back. */
    if (!table_descends_from(base->table, table_ref_snapshot_id(base->table, branch), surveyed_id) ||
        !table_has_same_shape(base->table, scan->table->table))
        return fail(err, ERR_UNAVAILABLE, "The branch was set back, or the table's shape changed, meanwhile");
    if (!run_read_parent(tidying->run, base, branch, &tidying->recount, builder, err))
        return false;
    bool *chosen = arena_array(builder->arena, bool, builder->parent.files.count, err);
    tidying->counts = (struct compaction_counts){0};
    for (size_t i = 0; chosen && i < builder->parent.files.count; i++) {
        chosen[i] = map_has(&tidying->chosen, key_of_name(builder->parent.files.items[i].path));
        tidying->counts.merged_manifests += chosen[i];
    }
    if (!chosen || !manifests_rewrite(&tidying->rewriter, base, builder, chosen, err))
        return false;
    tidying->counts.written_manifests = (int64_t)builder->manifests.count;
    tidying->counts.removed_delete_files = snapshot_builder_count_removed_deletes(builder);
    return true;
}

static bool make_change(struct proposal *proposal, struct revision *revision,
                        const struct table_commit **commit, struct error *err)
{
    struct tidying *tidying = CONTAINER_OF(proposal, struct tidying, proposal);
    struct snapshot_builder builder = {revision->arena};
    return run_carry_on(tidying->run, err) && build_on(tidying, revision->base, &builder, err) &&
           (!builder.manifests.count ||
            revision_add_snapshot(revision, &tidying->snapshot, &builder, commit, err));
}

static void hold_lease(struct change *change, const struct proposal *proposal)
{
    change_hold_lease(change, &CONTAINER_OF(proposal, struct tidying, proposal)->run->lease);
}

static bool commit(struct tidying *tidying, struct error *err)
{
    struct run *run = tidying->run;
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(run->env.arena, err);
    struct snapshot_builder builder = {scratch};
    return scratch && run_read_table(run, err) && build_on(tidying, run->document, &builder, err) &&
           run_commit(run, &tidying->proposal, err);
}

bool compact_tidy(struct run *run, const struct compaction_request *request, struct error *err)
{
    SCOPED(document_release) struct document *table = document_retain(run->document);
    SCOPED(arena_free) struct arena *arena = arena_new_scratch(run->env.arena, err);
    struct tidying tidying = {
        {.make_change = make_change, .add_to_swap = hold_lease},
        run,
        .files = {run},
        .snapshot = {new_snapshot_id(), request->branch, "replace",
                     .origin = {COMPACTION_KEY, COMPACTS_MANIFESTS}},
    };
    tidying.rewriter = (struct manifest_rewriter){&tidying.files, tidying.snapshot.id, {is_unused, &tidying}};
    run->progress.phase = "tidying";
    if (!arena || !run_survey(run, arena, request->branch, NULL, &tidying.survey, err) ||
        (!run->lease.is_dry_run && !read_doubtful(&tidying, err)) || !find_unused(&tidying, err) ||
        !choose_manifests(&tidying, err))
        return false;

    if (run->lease.is_dry_run) {
        tidying.counts.merged_manifests = (int64_t)tidying.chosen.count;
        tidying.counts.removed_delete_files = (int64_t)tidying.unused.count;
    } else if (tidying.chosen.count) {
        bool ok = commit(&tidying, err);
        own_files_end(&tidying.files, ok ? NULL : err);
        if (!ok)
            return false;
        run->progress.snapshots += tidying.counts.written_manifests > 0;
    }
    struct compaction_counts *counts = &run->progress.compaction;
    counts->merged_manifests += tidying.counts.merged_manifests;
    counts->written_manifests += tidying.counts.written_manifests;
    counts->removed_delete_files += tidying.counts.removed_delete_files;
    return true;
}
