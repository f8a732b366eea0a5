#include "db/jobs.h"

#include "db/pool.h"
#include "db/values.h"

// clang-format off
/* A principal that was made after the job only has the name of the one that asked for it. */
#define WAS_ASKED_BY(grantees)                                                                              \
    "EXISTS (SELECT FROM grantees AS asker WHERE asker.name = jobs.principal"                               \
    " AND asker.id = ANY (" grantees "::uuid[]) AND asker.kind <> 'role'"                                   \
    " AND asker.created_at <= jobs.created_at)"

/* A load's error may name a source and its columns, which the table's other writers may have no right to. */
#define ERROR_FOR(grantees)                                                                                 \
    "CASE WHEN finished_at IS NULL AND (SELECT jobs_are_held())"                                            \
    " THEN 'Jobs are held, since the database was restored or copied; see `growler jobs resume`'"           \
    " WHEN error IS NULL OR kind <> 'load' OR " grantees "::uuid[] IS NULL OR " WAS_ASKED_BY(grantees)      \
    " THEN error ELSE 'The reason shows only to ' || principal || ' and to administrators' END"

#define JOB_JSON(progress, grantees)                                                                        \
    "json_build_object('id', id, 'kind', kind, 'state', state, 'namespace', " LEVELS("namespace") ","       \
    " 'name', name, 'principal', principal, 'scheduled', is_scheduled, 'dry-run', is_dry_run,"              \
    " 'created-at', " ISO_TIME("created_at") ", 'finished-at', " ISO_TIME("finished_at") ","                \
    " 'due-at', CASE WHEN state = 'queued' THEN " ISO_TIME("due_at") " END, 'attempts', attempts,"          \
    " 'progress', " progress ", 'error', " ERROR_FOR(grantees) ")"

#define PRIVILEGE_TO_SEE "CASE WHEN jobs.kind = 'load' THEN 'write' ELSE 'manage' END"
#define SHOWS_TO(grantees)                                                                                  \
    "(" grantees "::uuid[] IS NULL OR (SELECT privileges_on(relations, " grantees ")"                       \
    " && ARRAY['manage', " PRIVILEGE_TO_SEE "] FROM relations WHERE id = jobs.relation_id))"

STATEMENT(list_jobs, TIMELINE(JOB_JSON("progress - 'paths'", "$8"),
                              AUDIENCE("$8", PRIVILEGE_TO_SEE, PLACE_OF_RELATION("relation_id"), "relation_id"),
                              "jobs WHERE warehouse_id = $5 AND namespace = coalesce($6, namespace)"
                              " AND name = coalesce($7, name)",
                              "created_at", "id", "0::integer"));

STATEMENT(describe_job, "SELECT coalesce((SELECT json_strip_nulls(" JOB_JSON("progress", "$3") ")::text"
                        " FROM jobs WHERE warehouse_id = $1 AND id = $2 AND " SHOWS_TO("$3") "), '')");
// clang-format on

STATEMENT(add_job,
          "INSERT INTO jobs (id, kind, warehouse_id, relation_id, namespace, name, principal, is_dry_run,"
          " due_at, request) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, " IN_MS("$9") ", $10)");

STATEMENT(find_waiting_job,
          "SELECT id FROM jobs WHERE relation_id = $1 AND kind = $2 AND is_dry_run = $3"
          " AND state = 'queued' AND attempts = 0 AND remainder IS NULL AND NOT is_scheduled LIMIT 1");

STATEMENT(confirm_database, "UPDATE confirmed_database SET identity = DEFAULT");

STATEMENT(find_expiry, "SELECT FROM jobs WHERE relation_id = $1 AND $2 = ANY (expired_ids) LIMIT 1");

STATEMENT(count_jobs,
          "SELECT count(*), jobs_are_held() FROM jobs WHERE finished_at IS NULL AND due_at <= now()");

void change_add_job(struct change *change, const struct job_order *order)
{
    const struct lookup *subject = order->subject;
    change_add(change, &QUERY(add_job, order->id.text, order->kind, change->warehouse_id.text,
                              subject->pointer.id.text, subject->namespace, subject->name, change->principal,
                              boolean_text(order->is_dry_run), NUMBER(order->delay_ms), order->request));
}

void change_note_job_order(struct change *change, const struct job_order *order)
{
    const struct lookup *subject = order->subject;
    const char *action = SHORT_TEXT("request-%s", order->kind);
    change_add_history(change, &(struct history_entry){action, subject->namespace, subject->name,
                                                       &subject->pointer.id,
                                                       .detail = DETAIL(change, "job-id", order->id.text)});
}

void change_resume_jobs(struct change *change)
{
    change_add_history(change, &(struct history_entry){.action = "resume-jobs"});
    change_add(change, &(struct query){&confirm_database});
}

bool db_find_waiting_job(struct db *db, struct arena *arena, const struct job_order *order, struct uuid *id,
                         struct error *err)
{
    const PGresult *rows = db_query(db, arena,
                                    &QUERY(find_waiting_job, order->subject->pointer.id.text, order->kind,
                                           boolean_text(order->is_dry_run)),
                                    err);
    if (rows && PQntuples(rows))
        *id = cell_uuid(rows, 0, 0);
    return rows != NULL;
}

bool db_list_jobs(struct db *db, struct arena *arena, const struct uuid *warehouse_id, const char *namespace,
                  const char *name, const char *grantees, const struct timeline_range *range,
                  struct timeline *timeline, struct error *err)
{
    struct query query =
        QUERY(list_jobs, TIMELINE_PARAMETERS(range), warehouse_id->text, namespace, name, grantees);
    return timeline_from_rows(arena, db_query(db, arena, &query, err), timeline, err);
}

const char *db_describe_job(struct db *db, struct arena *arena, const struct uuid *warehouse_id,
                            const struct uuid *id, const char *grantees, struct error *err)
{
    return only_cell(db_query(db, arena, &QUERY(describe_job, warehouse_id->text, id->text, grantees), err));
}

bool db_has_expired(struct db *db, const struct uuid *relation_id, int64_t snapshot_id, bool *has_expired,
                    struct error *err)
{
    return db_execute(db, &QUERY(find_expiry, relation_id->text, NUMBER(snapshot_id)), has_expired, err);
}

bool db_count_jobs(struct db *db, struct job_backlog *backlog, struct error *err)
{
    SCOPED(PQclear) PGresult *rows = db_fetch(db, &(struct query){&count_jobs}, err);
    if (rows)
        *backlog = (struct job_backlog){cell_int(rows, 0, 0), cell_bool(rows, 0, 1)};
    return rows != NULL;
}
