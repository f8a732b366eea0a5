#include "jobs/runner/requests.h"

#include "catalog/access/access.h"
#include "catalog/admin/dropped.h"
#include "catalog/files/documents.h"
#include "catalog/warehouse.h"

struct table_order {
    const struct job_kind *kind;
    struct target target;
    const json_t *request;
};

static bool return_job_id(struct call *call, const struct uuid *id, struct error *err)
{
    return (call->result.json = arena_printf(call->env.arena, err, "{\"job-id\":\"%s\"}", id->text)) != NULL;
}

/* Sets the result, and begins the change that it is the outcome of. */
static struct change call_change_for_job(struct call *call, struct arena *scratch,
                                         const struct job_order *order, struct error *err)
{
    if (!return_job_id(call, &order->id, err))
        return (struct change){.arena = scratch, .err = err, .failed = true};
    struct change change =
        actor_change(&call->actor, scratch, &(struct record){RECORD_JSON, call->result.json}, err);
    change_note_job_order(&change, order);
    return change;
}

static bool attempt_order(struct call *call, struct arena *scratch, void *context, struct error *err)
{
    struct table_order *order = context;
    if (!target_look_up(&call->actor, scratch, &order->target, err) || !target_require(&order->target, err))
        return false;
    SCOPED(document_release)
    struct document *table = document_for_pointer(&call->env, &order->target.found.pointer, err);
    struct job_order job = {uuid_timed(), order->kind->name, &order->target.found};
    if (!table || !order->kind->read_request(&call->actor, scratch, order->request, table, &job, err))
        return false;

    /* Without a request of its own, a job that is still waiting would do the same. */
    struct uuid waiting = {0};
    if (!job.request && !db_find_waiting_job(call->env.db, scratch, &job, &waiting, err))
        return false;
    if (uuid_is_set(&waiting))
        return return_job_id(call, &waiting, err);

    struct change change = call_change_for_job(call, scratch, &job, err);
    change_add_job(&change, &job);
    return actor_apply(&call->actor, &change);
}

bool jobs_order(struct call *call, const struct job_kind *kind, const struct identifier *table,
                const json_t *request, struct error *err)
{
    struct table_order order = {kind, {*table, RELATION_TABLE}, request};
    call->actor.needs = kind->privilege;
    if (!kind->check_request(request, err) || !call_retry(call, attempt_order, &order, err))
        return false;
    catalog_announce_job(call->env.catalog);
    return true;
}

static bool attempt_purge(struct call *call, struct arena *scratch, void *id, struct error *err)
{
    struct dropped_row row;
    if (!dropped_find_authorised(&call->actor, scratch, id, &row, err))
        return false;
    /* A creator's grant outlasts its access to the namespace, so it is not enough by itself. */
    if (!(actor_rights_in(&call->actor, slice_of(row.last.namespace)) & PRIVILEGE_CREATE))
        return fail(err, ERR_FORBIDDEN,
                    "%s lacks the privilege create on the namespace that it was dropped from",
                    call->actor.principal);
    bool has_job = uuid_is_set(&row.purge_id);
    struct job_order order = {has_job ? row.purge_id : uuid_timed(), PURGE_JOB_NAME, &row.last};
    struct change change = call_change_for_job(call, scratch, &order, err);
    change_purge_now(&change, &row);
    if (!has_job)
        change_add_job(&change, &order);
    return actor_apply(&call->actor, &change);
}

bool jobs_order_purge(struct call *call, const char *dropped_id, struct error *err)
{
    if (!call_retry(call, attempt_purge, (void *)dropped_id, err))
        return false;
    catalog_announce_job(call->env.catalog);
    return true;
}

bool jobs_resume(struct actor *actor, struct error *err)
{
    struct change change = change_start(actor->env->arena, actor->principal, NULL, err);
    change_resume_jobs(&change);
    if (!actor_apply(actor, &change))
        return false;
    catalog_announce_job(actor->env->catalog);
    return true;
}
