#include "catalog/admin/dropped.h"

#include "base/json/read.h"
#include "catalog/access/access.h"
#include "catalog/admin/timeline.h"
#include "catalog/commit/undrop_trace.h"
#include "catalog/files/metadata_files.h"
#include "catalog/rest/namespaces.h"
#include "catalog/shared.h"
#include "catalog/warehouse.h"
#include "db/dropped.h"
#include "jobs/runner/requests.h"
#include "jobs/runner/runner.h"

struct undrop {
    const char *id;
    struct identifier name; /* unset for its last one */
};

static bool read_dropped(struct call *call, const void *filter, const struct timeline_range *range,
                         struct timeline *dropped, struct error *err)
{
    const struct identifier *name = filter;
    return db_list_dropped(call->db, call->arena, &call->warehouse->id, name->namespace.path, name->name,
                           call->caller->grantees, range, dropped, err);
}

bool catalog_list_dropped(struct call *call, const struct identifier *filter, struct page page,
                          struct error *err)
{
    struct timeline_range range;
    return timeline_range_of(page, &range, err) && call_enter_warehouse(call, err) &&
           call_return_timeline(call, "dropped", read_dropped, filter, &range, err);
}

static bool find_and_authorise(struct call *call, struct arena *arena, const char *id,
                               struct dropped_row *row, struct error *err)
{
    struct uuid uuid;
    *row = (struct dropped_row){0};
    if (!call_enter_warehouse(call, err) ||
        (uuid_parse(id, &uuid) &&
         !db_find_dropped(call->db, arena, &call->warehouse->id, &uuid, call->caller->grantees, row, err)))
        return false;
    unsigned rights = session_is_admin(call->caller) ? call->needs : privileges_parse(row->last.granted);
    if (!uuid_is_set(&row->last.pointer.id) || !rights)
        return fail(err, ERR_NOT_FOUND, "No dropped table or view is kept under the id %s", id);
    return (rights & call->needs) ||
           fail(err, ERR_FORBIDDEN, "%s lacks the privilege %s on the dropped %s", call->principal,
                privilege_name(call->needs), relation_kind_name(row->last.pointer.kind));
}

static bool prepare_storage(struct call *call, struct arena *scratch, const struct dropped_row *row,
                            struct error *err)
{
    const struct pointer *pointer = &row->last.pointer;
    SCOPED(call_vacate_worker) struct call *occupant = call_occupy_worker(call, err);
    SCOPED(document_release)
    struct document *document = occupant ? metadata_file_read(call, pointer, NULL, err) : NULL;
    if (document)
        return undrop_trace_write(call, scratch, document, &row->drop, err);
    if (!error_blames_request(err))
        return false;
    /* Spark's DROP TABLE PURGE deletes the files itself, and does not tell the catalog. */
    err->kind = ERR_CONFLICT;
    return fail_within(err, "The %s cannot be brought back", relation_kind_name(pointer->kind));
}

static bool attempt_undrop(struct call *call, struct arena *scratch, void *context, struct error *err)
{
    const struct undrop *undrop = context;
    struct dropped_row row;
    if (!find_and_authorise(call, scratch, undrop->id, &row, err))
        return false;
    if (!row.is_in_grace)
        return fail(err, ERR_CONFLICT,
                    "The %s cannot be brought back: its grace is over, and it is to be purged",
                    relation_kind_name(row.last.pointer.kind));

    struct target destination = {undrop->name, row.last.pointer.kind, .needs_on_namespace = PRIVILEGE_CREATE};
    struct identifier *name = &destination.identifier;
    if (!name->name) {
        name->name = row.last.name;
        if (!namespace_from_path(scratch, row.last.namespace, &name->namespace, err))
            return false;
    }
    if (!target_look_up(call, scratch, &destination, err) || !target_require_free(&destination, err) ||
        !namespace_require(call, scratch, &name->namespace, err) ||
        !prepare_storage(call, scratch, &row, err))
        return false;

    struct change change = call_change(call, scratch, &(struct record){RECORD_EMPTY}, err);
    change_undrop(&change, &row, &destination.found);
    return call_apply(call, &change);
}

bool catalog_undrop(struct call *call, const char *id, const json_t *request, struct error *err)
{
    struct undrop undrop = {id};
    return JSON_EXPECT_ONLY(request, err, "as") &&
           (!json_member(request, "as") ||
            identifier_from_json(call->arena, request, "as", "table", &undrop.name, err)) &&
           call_retry(call, attempt_undrop, &undrop, err);
}

static bool attempt_purge(struct call *call, struct arena *scratch, void *id, struct error *err)
{
    struct dropped_row row;
    if (!find_and_authorise(call, scratch, id, &row, err))
        return false;
    /* A creator's grant outlasts its access to the namespace, so it is not enough by itself. */
    if (!(call_rights_in(call, slice_of(row.last.namespace)) & PRIVILEGE_CREATE))
        return fail(err, ERR_FORBIDDEN,
                    "%s lacks the privilege create on the namespace that it was dropped from",
                    call->principal);
    bool has_job = uuid_is_set(&row.purge_id);
    struct job_order order = {has_job ? row.purge_id : uuid_timed(), JOB_PURGE, &row.last};
    struct change change = call_change_for_job(call, scratch, &order, err);
    change_purge_now(&change, &row);
    if (!has_job)
        change_add_job(&change, &order);
    return call_apply(call, &change);
}

bool catalog_purge(struct call *call, const char *id, struct error *err)
{
    if (!call_retry(call, attempt_purge, (void *)id, err))
        return false;
    runner_wake(call->catalog->runner);
    return true;
}
