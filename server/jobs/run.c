#include "jobs/run.h"

#include "base/json/write.h"
#include "catalog/rest/load.h"
#include "catalog/shared.h"
#include "iceberg/table/retention.h"

enum {
    RENEWAL_INTERVAL_MS = 250,
    MAX_LISTED_PATHS = 100,
};

bool upkeep_check_allowed(const struct document *table, struct error *err)
{
    return table_owns_its_files(table->table) ||
           fail(err, ERR_CONFLICT, "The table's gc.enabled is false, so other tables may share its files");
}

static bool attempt_load(struct call *call, struct arena *scratch, void *context, struct error *err)
{
    struct run *run = context;
    struct pointer pointer;
    if (!db_find_relation(call->db, scratch, run->lease.relation_id.text, &pointer, err))
        return false;
    if (!uuid_is_set(&pointer.id) || pointer.is_dropped != (run->lease.kind == JOB_PURGE))
        return fail(err, ERR_CONFLICT, pointer.is_dropped ? "The table was dropped" : "It is no longer kept");
    if (run->document && pointer_equals(&run->document->pointer, &pointer))
        return true;
    struct document *document = document_for_pointer(call, &pointer, err);
    if (!document)
        return false;
    document_release(run->document);
    run->document = document;
    return true;
}

bool run_read_table(struct run *run, struct error *err)
{
    call_start_clock(&run->call);
    return call_retry(&run->call, attempt_load, run, err) &&
           (run->lease.kind == JOB_PURGE || run->lease.kind == JOB_LOAD ||
            upkeep_check_allowed(run->document, err));
}

static void describe_load(struct buf *out, const struct progress *progress)
{
    json_write_int(out, "total-files", progress->total_files);
    json_write_int(out, "total-bytes", progress->total_bytes);
    json_write_int(out, "rows", progress->rows);
    json_write_int(out, "skipped", progress->skipped);
    if (progress->snapshot_id)
        json_write_int(out, "snapshot-id", progress->snapshot_id);
}

bool path_list_add(struct run *run, struct path_list *list, const char *path, struct error *err)
{
    if (list->count++ >= MAX_LISTED_PATHS)
        return true;
    const char *copy = arena_strdup(run->call.arena, path, err);
    return copy && array_append(run->call.arena, &list->paths, copy, err);
}

static void describe_paths(struct buf *out, const char *const *paths, size_t count)
{
    json_open_array(out, "paths");
    for (size_t i = 0; i < count; i++)
        json_write_string(out, NULL, paths[i]);
    json_close_array(out);
}

static void describe_path_list(struct buf *out, const char *key, const struct path_list *list)
{
    if (!list->count)
        return;
    json_open_object(out, key);
    json_write_int(out, "files", list->count);
    describe_paths(out, list->paths.items, list->paths.count);
    json_close_object(out);
}

static void describe_borrowers(struct buf *out, const struct progress *progress)
{
    json_open_array(out, "kept-for");
    for (size_t i = 0; i < progress->borrowers.count; i++) {
        const struct borrower *borrower = &progress->borrowers.items[i];
        json_open_object(out, NULL);
        json_write_string(out, "warehouse", borrower->warehouse);
        json_write_namespace(out, borrower->namespace);
        json_write_string(out, "name", borrower->name);
        json_write_bool(out, "dropped", borrower->is_dropped);
        json_write_int(out, "files", borrower->files);
        json_close_object(out);
    }
    json_close_array(out);
}

static void describe_upkeep(struct buf *out, const struct progress *progress, const struct lease *lease)
{
    json_write_int(out, "manifests-read", progress->manifests_read);
    if (lease->kind == JOB_EXPIRE) {
        json_write_int(out, "snapshots", progress->snapshots);
        json_write_int(out, "refs", progress->refs);
    }
    json_write_int(out, "skipped", progress->skipped);
    if (progress->phase)
        return;
    if (lease->is_dry_run)
        describe_paths(out, progress->paths.items, progress->paths.count);
    if (progress->borrowers.count)
        describe_borrowers(out, progress);
    describe_path_list(out, "unrecognised", &progress->unrecognised);
    describe_path_list(out, "doubtful", &progress->doubtful);
    describe_path_list(out, "unknown", &progress->unknown);
}

const char *run_describe_progress(const struct run *run, struct arena *arena, struct error *err)
{
    const struct progress *progress = &run->progress;
    struct buf out = buf_start(arena, err);
    json_open_object(&out, NULL);
    json_write_string(&out, "phase", progress->phase);
    json_write_int(&out, "files", progress->files);
    json_write_int(&out, "bytes", progress->bytes);
    if (run->lease.kind == JOB_LOAD)
        describe_load(&out, progress);
    else
        describe_upkeep(&out, progress, &run->lease);
    json_close_object(&out);
    return buf_finish(&out);
}

bool run_renew(struct run *run, struct error *err)
{
    if (*run->must_stop)
        return fail(err, ERR_UNAVAILABLE, "The daemon was stopped");
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(run->call.arena, err);
    const char *progress = scratch ? run_describe_progress(run, scratch, err) : NULL;
    run->next_renewal = deadline_in_ms(RENEWAL_INTERVAL_MS);
    if (progress &&
        db_renew_lease(run->call.db, &run->lease, run->call.catalog->options.job_lease_ms, progress, err))
        return true;
    /* No longer a lost race, which a commit would go on retrying. */
    return err->kind == ERR_RACE_LOST &&
           fail(err, ERR_UNAVAILABLE, "The job was cancelled, or taken over by another daemon");
}

bool run_carry_on(struct run *run, struct error *err)
{
    return !deadline_passed(run->next_renewal) || run_renew(run, err);
}

/* The next attempt learns the new name. */
static bool fail_renamed(struct error *err)
{
    return fail(err, ERR_UNAVAILABLE, "The table was renamed or dropped meanwhile");
}

bool run_load_base(struct run *run, struct arena *scratch, struct participant *participant, struct error *err)
{
    if (!uuid_equals(&participant->target.found.pointer.id, &run->lease.relation_id))
        return fail_renamed(err);
    return run_carry_on(run, err) && participant_load_base(&run->call, scratch, participant, err);
}

bool run_commit(struct run *run, struct participant *participant, struct error *err)
{
    struct target *target = &participant->target;
    *target = (struct target){{.name = run->lease.name}, RELATION_TABLE};
    if (!namespace_from_path(run->call.arena, run->lease.namespace, &target->identifier.namespace, err) ||
        !run_renew(run, err))
        return false;
    call_start_clock(&run->call);
    return commit_together(&run->call, participant, 1, err) ||
           (err->kind == ERR_NO_SUCH_TABLE && fail_renamed(err));
}
