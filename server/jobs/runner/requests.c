#include "jobs/runner/requests.h"

#include "catalog/access/access.h"
#include "catalog/admin/timeline.h"
#include "catalog/rest/load.h"
#include "catalog/shared.h"
#include "catalog/warehouse.h"
#include "jobs/run.h"
#include "jobs/runner/runner.h"

struct upkeep_order {
    struct target target;
    struct job_order job;
};

static bool return_job_id(struct call *call, const struct uuid *id, struct error *err)
{
    return (call->json = arena_printf(call->arena, err, "{\"job-id\":\"%s\"}", id->text)) != NULL;
}

struct change call_change_for_job(struct call *call, struct arena *scratch, const struct job_order *order,
                                  struct error *err)
{
    if (!return_job_id(call, &order->id, err))
        return (struct change){.arena = scratch, .err = err, .failed = true};
    struct change change = call_change(call, scratch, &(struct record){RECORD_JSON, call->json}, err);
    change_note_job_order(&change, order);
    return change;
}

static bool attempt_order(struct call *call, struct arena *scratch, void *context, struct error *err)
{
    struct upkeep_order *order = context;
    if (!target_look_up(call, scratch, &order->target, err) || !target_require(&order->target, err))
        return false;
    SCOPED(document_release)
    struct document *table = document_for_pointer(call, &order->target.found.pointer, err);
    struct uuid waiting = {0};
    if (!table || !upkeep_check_allowed(table, err) ||
        !db_find_waiting_job(call->db, scratch, &order->job, &waiting, err))
        return false;
    if (uuid_is_set(&waiting))
        return return_job_id(call, &waiting, err);

    struct change change = call_change_for_job(call, scratch, &order->job, err);
    change_add_job(&change, &order->job);
    return call_apply(call, &change);
}

bool catalog_order_upkeep(struct call *call, const struct identifier *identifier, enum job_kind kind,
                          bool is_dry_run, struct error *err)
{
    struct upkeep_order order = {{*identifier, RELATION_TABLE},
                                 {uuid_timed(), kind, &order.target.found, is_dry_run}};
    if (!call_retry(call, attempt_order, &order, err))
        return false;
    runner_wake(call->catalog->runner);
    return true;
}

static bool read_jobs(struct call *call, const void *filter, const struct timeline_range *range,
                      struct timeline *jobs, struct error *err)
{
    const struct identifier *name = filter;
    return db_list_jobs(call->db, call->arena, &call->warehouse->id, name->namespace.path, name->name,
                        call->caller->grantees, range, jobs, err);
}

bool catalog_list_jobs(struct call *call, const struct identifier *filter, struct page page,
                       struct error *err)
{
    struct timeline_range range;
    return timeline_range_of(page, &range, err) && call_enter_warehouse(call, err) &&
           call_return_timeline(call, "jobs", read_jobs, filter, &range, err);
}

bool catalog_show_job(struct call *call, const char *id, struct error *err)
{
    struct uuid uuid;
    call->json = "";
    if (!call_enter_warehouse(call, err) ||
        (uuid_parse(id, &uuid) && !(call->json = db_describe_job(call->db, call->arena, &call->warehouse->id,
                                                                 &uuid, call->caller->grantees, err))))
        return false;
    return *call->json || fail(err, ERR_NOT_FOUND, "Job does not exist: %s", id);
}

bool catalog_resume_jobs(struct call *call, struct error *err)
{
    struct change change = change_start(call->arena, call->principal, NULL, err);
    change_resume_jobs(&change);
    if (!call_apply(call, &change))
        return false;
    runner_wake(call->catalog->runner);
    return true;
}
