/* One group of a compaction: finding its files, writing their rows anew, and the commit that swaps them. */
#include "jobs/compact/steps.h"

#include "catalog/files/row_files.h"
#include "catalog/places.h"
#include "catalog/shared.h"
#include "jobs/manifests.h"
#include "jobs/snapshots.h"

#include <inttypes.h>

/* All that it points to is in the run's arena. */
struct group {
    struct proposal proposal;
    struct run *run;
    const struct compaction_request *request;
    struct document *table;  /* as it was read */
    int64_t sequence_number; /* of the snapshot that was read, which the new files keep */

    struct snapshot_scan scan;
    ARRAY(struct scan_task) tasks; /* in the request's order */
    struct map bystanders;         /* the paths of data manifests that have none of their files */

    struct map sources; /* the tasks whose rows were written, by path */
    struct map applied; /* the set of their delete files */
    bool changes_spec;

    struct own_files files;
    struct manifest_rows rows;
    struct new_snapshot snapshot;
    struct new_manifest additions;
    struct manifest_rewriter rewriter;
    struct recount recount;
};

bool error_may_be_damage(const struct error *err)
{
    return error_is_engines(err) || error_is_files_fault(err);
}

bool fail_in_rewrite(struct error *err)
{
    if (error_is_engines(err))
        err->message[strcspn(err->message, ":")] = '\0';
    return error_is_engines(err) && fail_within(err, "DuckDB failed");
}

static bool leave_alone(const struct group *group, const char *path, const char *reason, struct error *err)
{
    struct run *run = group->run;
    /* A later round meets the same files again. */
    run->progress.skipped += group->request->is_first_round;
    const char *note = describe_left_alone(run->env.arena, path, reason, err);
    return note && run_add_note(run, note, err);
}

struct search {
    struct group *group;
    struct map wanted; /* positions in the request, by path */
    struct scan_task *found;
    size_t *counts;
    bool *has_any; /* for each manifest */
};

static bool take_if_wanted(void *context, const struct manifest_file *listed, const struct scan_task *task,
                           struct error *err)
{
    struct search *search = context;
    size_t position = map_get(&search->wanted, key_of_name(task->file.entry->path));
    if (position == NOWHERE)
        return true;
    search->has_any[listed - search->group->scan.list->files.items] = true;
    search->counts[position]++;
    return scan_task_copy(search->group->run->env.arena, task, &search->found[position], err);
}

static bool note_bystanders(struct group *group, const struct manifest_list *list, const bool *has_any,
                            struct error *err)
{
    struct arena *arena = group->run->env.arena;
    for (size_t i = 0; i < list->files.count; i++) {
        const char *path = list->files.items[i].path;
        if (has_any[i] || map_has(&group->bystanders, key_of_name(path)))
            continue;
        if (!(path = arena_strdup(arena, path, err)) ||
            !map_add(arena, &group->bystanders, key_of_name(path), err))
            return false;
    }
    return true;
}

/* The plan may be old. A file that has gone since is passed over, and one with new deletes is read with them.
 */
static bool find_tasks(struct group *group, struct error *err)
{
    struct arena *arena = group->run->env.arena;
    const json_t *paths = group->request->paths;
    size_t count = json_array_size(paths);
    if (!snapshot_scan_open(&group->scan, NULL, err))
        return false;
    struct search search = {group, .found = arena_array(arena, struct scan_task, count, err),
                            arena_array(arena, size_t, count, err),
                            arena_array(arena, bool, group->scan.list->files.count, err)};
    for (size_t i = 0; i < count; i++) {
        size_t *place =
            map_place(arena, &search.wanted, key_of_name(json_string_value(json_array_get(paths, i))), err);
        if (!place)
            return false;
        *place = i;
    }
    if (!search.found || !search.counts || !search.has_any ||
        !snapshot_scan_visit(&group->scan, (struct task_visit){take_if_wanted, &search}, err))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (search.counts[i] == 1 && !array_append(arena, &group->tasks, search.found[i], err))
            return false;
        if (search.counts[i] > 1 &&
            !leave_alone(group, search.found[i].file.entry->path, "the table lists it more than once", err))
            return false;
    }
    return note_bystanders(group, group->scan.list, search.has_any, err);
}

static bool has_old_spec(const struct group *group, const struct scan_task *task)
{
    return task->file.partitioning->spec.id != group->table->table->state.default_spec_id;
}

/* Leaves out a file that has no other reason to be rewritten than its partners, if none of those is left. */
static bool drop_loners(const struct group *group, struct task_batch *batch, size_t *left, struct error *err)
{
    struct map firsts = {0}, has_partners = {0}; /* sets of partitions */
    for (size_t i = 0; i < batch->count; i++) {
        const struct scan_task *task = batch->parts[i].task;
        struct key key = {group->tasks.items[i].file.partitioning->spec.id,
                          group->tasks.items[i].file.partition_key};
        bool is_repeated = false;
        if ((task && !map_mark(batch->arena, &firsts, key, &is_repeated, err)) ||
            (is_repeated && !map_add(batch->arena, &has_partners, key, err)))
            return false;
    }
    *left = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const struct scan_task *task = batch->parts[i].task;
        if (task && !task->deletes.count && !has_old_spec(group, task) &&
            !map_has(&has_partners, (struct key){task->file.partitioning->spec.id, task->file.partition_key}))
            batch->parts[i].task = NULL;
        *left += batch->parts[i].task != NULL;
    }
    return true;
}

static bool write_rows(const struct group *group, struct task_batch *batch, struct writer *writer,
                       struct outputs *outputs, struct error *err)
{
    struct sql sql = {batch->arena, err};
    size_t left;
    int64_t live_count;
    if (!drop_loners(group, batch, &left, err))
        return false;
    if (!left)
        return true;
    const char *query = task_batch_rows(batch, &sql, &live_count);
    if (!query || !writer_write(writer, writer->engine->workspace->arena, query, outputs, err))
        return false;
    /* Storing them then checks that the files' footers count as many. */
    return outputs->expected_rows == live_count ||
           fail(err, ERR_INTERNAL,
                "The files have %" PRId64 " live rows, but %" PRId64 " were written; nothing was changed",
                live_count, outputs->expected_rows);
}

static bool note_source(struct group *group, size_t index, struct error *err)
{
    struct run *run = group->run;
    const struct scan_task *task = &group->tasks.items[index];
    size_t *place = map_place(run->env.arena, &group->sources, key_of_name(task->file.entry->path), err);
    if (!place)
        return false;
    *place = index;
    group->changes_spec |= has_old_spec(group, task);
    run->progress.files++;
    run->progress.bytes = count_sum(run->progress.bytes, MAX(task->file.entry->size, 0));
    for (size_t i = 0; i < task->deletes.count; i++)
        if (!map_add(run->env.arena, &group->applied,
                     key_of_delete_file(scan_delete_file(group->scan.scan, task->deletes.items[i])->entry),
                     err))
            return false;
    return true;
}

/* From version 3 on, a row keeps its id and the sequence number of its last change. */
static const struct schema *add_lineage(struct arena *arena, const struct schema *schema, struct error *err)
{
    struct schema *wider = arena_make(arena, struct schema, err);
    ARRAY(struct field) fields = {schema->root.fields, schema->root.field_count};
    if (!wider ||
        !array_append(arena, &fields, ((struct field){ROW_ID_FIELD_ID, "_row_id", .type = {TYPE_LONG}}),
                      err) ||
        !array_append(
            arena, &fields,
            ((struct field){LAST_UPDATED_FIELD_ID, "_last_updated_sequence_number", .type = {TYPE_LONG}}),
            err))
        return NULL;
    wider->root = (struct type){TYPE_STRUCT, .fields = fields.items, .field_count = fields.count};
    return schema_index(arena, wider, err) ? wider : NULL;
}

/* The staged files go before the outputs are stored, which can then use their room in the page cache. */
static bool write_outputs(struct group *group, struct writer *writer, struct outputs *outputs,
                          struct error *err)
{
    struct env *env = &group->run->env;
    SCOPED(arena_free) struct arena *staged = arena_new_scratch(env->arena, err);
    struct task_reader *reader = staged ? task_reader_for(env, staged, group->table, writer->engine,
                                                          writer->format->schema, group->scan.scan, err)
                                        : NULL;
    struct task_batch batch;
    if (!reader)
        return false;
    reader->files.are_replaced = true;
    if (!task_batch_stage(reader, staged, group->tasks.items, group->tasks.count, &batch, err))
        return false;
    if (!write_rows(group, &batch, writer, outputs, err) &&
        !(error_may_be_damage(err) && task_batch_find_faults(&batch, err) &&
          write_rows(group, &batch, writer, outputs, err)))
        return fail_in_rewrite(err);

    for (size_t i = 0; i < batch.count; i++) {
        if (batch.faults[i] &&
            !leave_alone(group, group->tasks.items[i].file.entry->path, batch.faults[i], err))
            return false;
        if (batch.parts[i].task && !note_source(group, i, err))
            return false;
    }
    return true;
}

/* The engine has ended, and its folder is gone, before the commit. */
static bool write_files(struct group *group, struct manifest_format format, struct error *err)
{
    struct run *run = group->run;
    struct env *env = &run->env;
    SCOPED(arena_free) struct arena *holder = arena_new_scratch(env->arena, err);
    struct writer writer = {NULL, &format, group->table->properties};
    const char *folder = holder ? place_for_data(holder, group->table, err) : NULL;
    const char *prefix = folder ? arena_printf(holder, err, "%s/%s-", folder, uuid_timed().text) : NULL;
    if (!prefix ||
        (format.format_version >= 3 && !(format.schema = add_lineage(holder, format.schema, err))) ||
        !table_read_sort_order(holder, group->table->table, &writer.order, err) ||
        !(writer.engine = engine_start(holder, &env->catalog->options.rows, run_watcher(run), err)))
        return false;
    struct outputs outputs = {0};
    return write_outputs(group, &writer, &outputs, err) &&
           own_files_store_outputs(&group->files, &writer, &outputs, prefix, &group->rows, err);
}

static bool write_additions(struct group *group, const struct manifest_format *format, struct error *err)
{
    struct run *run = group->run;
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(run->env.arena, err);
    struct manifest_builder builder = {run->env.arena, scratch, format, group->snapshot.id};
    for (size_t i = 0; scratch && i < group->rows.count; i++) {
        /* An equality delete that lands meanwhile has a higher number, and so applies to the new files too.
         */
        group->rows.items[i].entry.sequence_number = group->sequence_number;
        if (!manifest_builder_add(&builder, &group->rows.items[i], err))
            return false;
        run->progress.compaction.written_files++;
        run->progress.compaction.written_bytes += group->rows.items[i].entry.size;
    }
    manifest_builder_sort(&builder);
    struct own_file *file;
    return scratch && own_files_store_manifest(&group->files, &builder, &group->additions, &file, err);
}

static bool fail_overtaken(const char *what, struct error *err)
{
    return fail(err, ERR_CONFLICT, "A writer has %s meanwhile", what);
}

static bool is_later_equality_delete(const struct group *group, const struct scanned_file *file)
{
    return file->entry->content == CONTENT_EQUALITY_DELETES && file->sequence_number > group->sequence_number;
}

/* The group's files in the snapshot that its commit builds on. */
struct check {
    const struct group *group;
    struct snapshot_scan scan;
    bool *is_found; /* for each task */
    size_t found_count;
    bool *chosen; /* for each manifest: whether it must be rewritten */
};

/*
 * The new files give the same rows only if each source is still there, with exactly the deletes that were
 * applied. That also holds after a rollback, which no look at the newer snapshots would show.
 */
static bool check_source(void *context, const struct manifest_file *listed, const struct scan_task *task,
                         struct error *err)
{
    struct check *check = context;
    const struct group *group = check->group;
    size_t index = map_get(&group->sources, key_of_name(task->file.entry->path)), same_deletes = 0;
    if (index == NOWHERE)
        return true;
    const struct scan_task *read = &group->tasks.items[index];
    if (check->is_found[index] || task->file.sequence_number != read->file.sequence_number ||
        task->file.first_row_id != read->file.first_row_id ||
        task->file.partitioning->spec.id != read->file.partitioning->spec.id ||
        !slice_equals(task->file.partition_key, read->file.partition_key))
        return fail_overtaken("changed the entry of a file", err);
    for (size_t i = 0; i < task->deletes.count; i++) {
        const struct scanned_file *file = scan_delete_file(check->scan.scan, task->deletes.items[i]);
        if (is_later_equality_delete(group, file))
            continue;
        if (!map_has(&group->applied, key_of_delete_file(file->entry)))
            return fail_overtaken("deleted rows of the files", err);
        same_deletes++;
    }
    check->is_found[index] = check->chosen[listed - check->scan.list->files.items] = true;
    check->found_count++;
    return same_deletes == read->deletes.count || fail_overtaken("removed a delete file", err);
}

/* An equality delete keeps to its own spec's partition, so rows that change specs would gain or lose it. */
static bool check_spec_can_change(const struct check *check, struct error *err)
{
    for (size_t i = 0; check->group->changes_spec && i < scan_delete_file_count(check->scan.scan); i++) {
        const struct scanned_file *file = scan_delete_file(check->scan.scan, i);
        if (is_later_equality_delete(check->group, file) && !file->partitioning->is_unpartitioned)
            return fail_overtaken("deleted rows by their values", err);
    }
    return true;
}

/* A source goes, and with it each delete file that is about it alone. Tidying takes the others. */
static bool is_replaced(const void *context, const struct manifest_entry *entry)
{
    const struct group *group = context;
    struct slice path = entry->content == CONTENT_DATA ? slice_of(entry->path) : entry_referenced_path(entry);
    return path.data && map_has(&group->sources, (struct key){.name = path});
}

/* Fills an empty builder for a commit on top of `base`. */
static bool build_on(struct group *group, struct document *base, struct snapshot_builder *builder,
                     struct error *err)
{
    struct run *run = group->run;
    struct arena *arena = builder->arena;
    const char *branch = group->request->branch;
    if (!table_has_same_shape(base->table, group->table->table))
        return fail_overtaken("changed the table's columns, partitioning or format version", err);
    if (table_ref_snapshot_id(base->table, branch) == NO_SNAPSHOT_ID)
        return fail_overtaken("removed the branch", err);
    if (!run_read_parent(run, base, branch, &group->recount, builder, err))
        return false;

    struct check check = {group, snapshot_scan_start(&run->env, arena, base, run_watcher(run), NOWHERE),
                          arena_array(arena, bool, group->tasks.count, err),
                          .chosen = arena_array(arena, bool, builder->parent.files.count, err)};
    check.scan.list = &builder->parent;
    if (!check.is_found || !check.chosen || !snapshot_scan_open(&check.scan, NULL, err) ||
        !snapshot_scan_visit(&check.scan, (struct task_visit){check_source, &check, &group->bystanders},
                             err) ||
        !check_spec_can_change(&check, err))
        return false;
    if (check.found_count != group->sources.count)
        return fail_overtaken("removed some of the files", err);
    if (!note_bystanders(group, &builder->parent, check.chosen, err))
        return false;
    snapshot_scan_choose_deletes(&check.scan, group->rewriter.removal, check.chosen);
    return snapshot_builder_add(builder, &group->additions, err) &&
           manifests_rewrite(&group->rewriter, base, builder, check.chosen, err);
}

static bool make_change(struct proposal *proposal, struct revision *revision,
                        const struct table_commit **commit, struct error *err)
{
    struct group *group = CONTAINER_OF(proposal, struct group, proposal);
    struct snapshot_builder builder = {revision->arena};
    if (!run_carry_on(group->run, err) || !build_on(group, revision->base, &builder, err))
        return false;
    group->run->progress.compaction.removed_delete_files = snapshot_builder_count_removed_deletes(&builder);
    return revision_add_snapshot(revision, &group->snapshot, &builder, commit, err);
}

static void end_part(struct change *change, const struct proposal *proposal)
{
    const struct group *group = CONTAINER_OF(proposal, struct group, proposal);
    change_finish_run(change, group->run, group->snapshot.id);
}

/* The manifests are written before the commit joins the table's queue, where writers would wait for it. */
static bool commit(struct group *group, struct error *err)
{
    struct run *run = group->run;
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(run->env.arena, err);
    struct snapshot_builder builder = {scratch};
    run->progress.snapshots = 1;
    run->has_ended = scratch && run_read_table(run, err) && build_on(group, run->document, &builder, err) &&
                     run_commit(run, &group->proposal, err);
    return run->has_ended;
}

static bool rewrite(struct group *group, struct error *err)
{
    struct arena *arena = group->run->env.arena;
    const struct table_metadata *table = group->table->table;
    const struct manifest_format *format =
        manifest_format_of(arena, table, table->state.default_spec_id, err);
    const char *obstacle = format ? schema_find_obstacle(arena, format->schema, err) : NULL;
    if (!obstacle || !find_tasks(group, err))
        return false;
    if (*obstacle)
        return fail_overtaken("added a column that cannot be rewritten", err);
    if (group->tasks.count && !write_files(group, *format, err))
        return false;
    return !group->sources.count || (write_additions(group, format, err) && commit(group, err));
}

bool compact_group(struct run *run, const struct compaction_request *request, struct error *err)
{
    SCOPED(document_release) struct document *table = document_retain(run->document);
    size_t head =
        table_find(table->table, SECTION_SNAPSHOTS, table_ref_snapshot_id(table->table, request->branch));
    if (head == NOWHERE)
        return fail_overtaken("removed the branch", err);
    struct group group = {
        {.make_change = make_change, .add_to_swap = end_part},
        run,
        request,
        table,
        table->table->sections[SECTION_SNAPSHOTS].entries[head].sequence_number,
        snapshot_scan_start(&run->env, run->env.arena, table, run_watcher(run), head),
        .files = {run},
        .snapshot = {new_snapshot_id(), request->branch, "replace",
                     .origin = {COMPACTION_KEY, COMPACTS_FILES}},
    };
    group.rewriter = (struct manifest_rewriter){&group.files, group.snapshot.id, {is_replaced, &group}};
    bool ok = rewrite(&group, err);
    own_files_end(&group.files, ok ? NULL : err);
    return ok;
}
