#include "jobs/runner/attempt.h"

#include "base/encoding.h"
#include "base/log.h"
#include "catalog/shared.h"
#include "catalog/warehouse.h"
#include "db/dropped.h"
#include "jobs/run.h"

enum {
    FIRST_PAUSE_MS = 1000,
    LONGEST_PAUSE_MS = 60 * 60 * 1000,
};

/* The pauses double, and add up to about nine hours; or to two minutes for a load, as someone is waiting. */
static const struct {
    bool (*run)(struct run *run, struct error *err);
    int max_attempts;
} kinds[JOB_KIND_COUNT] = {
    [JOB_EXPIRE] = {run_expire, 20},
    [JOB_CLEAN] = {run_clean, 20},
    [JOB_PURGE] = {run_purge, 20},
    [JOB_LOAD] = {run_load, 8},
};

static bool work(struct run *run, struct error *err)
{
    const struct lease *lease = &run->lease;
    if (lease->is_switched_off)
        return fail(err, ERR_CONFLICT, "The policy that called for it no longer holds");
    if (lease->attempts > kinds[lease->kind].max_attempts)
        return fail(err, ERR_INTERNAL, "It was begun %d times, and never finished",
                    kinds[lease->kind].max_attempts);
    return call_adopt_warehouse(&run->call, &(struct lookup){.warehouse_id = lease->warehouse_id}, err) &&
           kinds[lease->kind].run(run, err);
}

/* An engine's own expiry may have removed a snapshot, and its files, after the job read the metadata. */
static bool has_moved_on(struct run *run)
{
    if (!run->document)
        return false;
    int64_t version = run->document->pointer.version;
    struct error ignored;
    return run_read_table(run, &ignored) && run->document->pointer.version != version;
}

static struct job_outcome judge_failure(struct run *run, const struct error *err)
{
    int64_t attempts = run->lease.attempts;
    if (err->kind == ERR_CONFLICT)
        return (struct job_outcome){ATTEMPT_CANCELLED};
    if (*run->must_stop)
        return (struct job_outcome){ATTEMPT_REQUEUED, .is_interrupted = true};
    bool may_pass = err->kind == ERR_UNAVAILABLE || err->kind == ERR_RACE_LOST ||
                    err->kind == ERR_COMMIT_STATE_UNKNOWN ||
                    (err->kind == ERR_NOT_FOUND && has_moved_on(run));
    if (!may_pass || attempts >= kinds[run->lease.kind].max_attempts)
        return (struct job_outcome){ATTEMPT_FAILED};
    return (struct job_outcome){ATTEMPT_REQUEUED,
                                .delay_ms = MIN((int64_t)FIRST_PAUSE_MS << (attempts - 1), LONGEST_PAUSE_MS)};
}

/* `failure` is NULL if there was none. */
static bool record(struct run *run, const struct error *failure, struct job_outcome *outcome,
                   struct error *err)
{
    /* Off the budget, which may be what the job ran out of. */
    SCOPED(arena_free) struct arena *arena = arena_new(NULL, err);
    const struct lease *lease = &run->lease;
    run->progress.phase = NULL;
    if (!arena || !(outcome->progress = run_describe_progress(run, arena, err)) ||
        (failure && !(outcome->error = utf8_repair(arena, failure->message, err))))
        return false;
    bool ends_purge = !failure && lease->kind == JOB_PURGE;
    if (!ends_purge && (lease->is_dry_run || !run->progress.files))
        return db_end_lease(run->call.db, lease, outcome, err);

    struct change change = change_start(arena, lease->principal, &lease->warehouse_id, err);
    if (ends_purge)
        change_release_relation(&change, &lease->relation_id);
    change_end_lease(&change, lease, outcome);
    return change_apply(run->call.db, &change);
}

void attempt_job(struct catalog *catalog, struct db *db, struct arena *arena, const struct lease *lease,
                 const atomic_bool *must_stop)
{
    struct run run = {call_begin_own(catalog, arena), *lease, {"reading"}, .must_stop = must_stop};
    run.call.db = db;
    run.call.warehouse_name = lease->warehouse;
    run.call.principal = lease->principal;
    run.call.needs = PRIVILEGE_MANAGE;

    struct error failure = {0}, trouble;
    tally_add(&catalog->metrics.jobs_running, 1);
    bool ok = work(&run, &failure);
    tally_add(&catalog->metrics.jobs_running, -1);
    struct job_outcome outcome = ok ? (struct job_outcome){ATTEMPT_DONE} : judge_failure(&run, &failure);
    tally_add(&catalog->metrics.job_attempts[lease->kind][outcome.end], 1);
    if (!run.has_ended && !record(&run, ok ? NULL : &failure, &outcome, &trouble))
        log_event(LOG_WARNING, "cannot record how a job ended", LOG_TEXT("job", lease->job_id.text),
                  LOG_CAUSE(&trouble));
    log_event(ok || failure.kind == ERR_CONFLICT ? LOG_INFO : LOG_WARNING, "job",
              LOG_TEXT("job", lease->job_id.text), LOG_TEXT("kind", job_kind_name(lease->kind)),
              LOG_TEXT("warehouse", lease->warehouse), LOG_TEXT("name", lease->name),
              LOG_TEXT("state", job_state_after(outcome.end)),
              LOG_NUMBER("files", lease->is_dry_run ? 0 : run.progress.files),
              LOG_TEXT("error", ok ? NULL : failure.message), LOG_TEXT("detail", ok ? NULL : failure.detail));
    document_release(run.document);
    call_end(&run.call);
}
