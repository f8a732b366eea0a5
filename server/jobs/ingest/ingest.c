#include "jobs/ingest/ingest.h"

#include "base/json/read.h"
#include "base/json/write.h"
#include "catalog/access/access.h"
#include "jobs/runner/requests.h"
#include "catalog/rest/load.h"
#include "jobs/ingest/request.h"
#include "catalog/rest/namespaces.h"
#include "jobs/runner/runner.h"
#include "catalog/shared.h"
#include "catalog/warehouse.h"
#include "iceberg/parquet/parquet_match.h"

struct load_order {
    struct target target;
    struct load_request request;
    json_t *patterns;
};

static bool attempt_order(struct call *call, struct arena *scratch, void *context, struct error *err)
{
    struct load_order *order = context;
    struct load_request request = order->request;
    if (!target_look_up(call, scratch, &order->target, err) || !target_require(&order->target, err))
        return false;
    SCOPED(document_release)
    struct document *table = document_for_pointer(call, &order->target.found.pointer, err);
    struct job_order job = {uuid_timed(), JOB_LOAD, &order->target.found};
    if (!table || !load_request_find_head(scratch, &request, table->table, &request.replaced_id, err) ||
        !sources_find(call, scratch, order->patterns, &request.sources, err) ||
        !(job.request = load_request_write(scratch, &request, err)))
        return false;

    struct change change = call_change_for_job(call, scratch, &job, err);
    change_add_job(&change, &job);
    return call_apply(call, &change);
}

bool catalog_order_load(struct call *call, const struct identifier *identifier, const json_t *request,
                        struct error *err)
{
    struct load_order order = {{*identifier, RELATION_TABLE}};
    if (!JSON_EXPECT_ONLY(request, err, "sources", "replace", "add-columns", "again", "branch") ||
        !json_get_string_array(request, "sources", REQUIRED, &order.patterns, err) ||
        !load_request_read_options(request, &order.request, err) ||
        !call_retry(call, attempt_order, &order, err))
        return false;
    runner_wake(call->catalog->runner);
    return true;
}

static bool describe_schema(struct call *call, struct source *source, struct error *err)
{
    SCOPED(call_vacate_worker) struct call *occupant = call_occupy_worker(call, err);
    struct schema_growth growth = {
        call->arena, {TYPE_STRUCT}, .format_version = TABLE_DEFAULT_FORMAT_VERSION, .is_new_table = true};
    struct source_file file;
    const struct schema *schema;
    if (!occupant || !source_open(call->warehouse, call->arena, source, &file, err))
        return false;
    if (!parquet_extend_schema(call->arena, file.footer, &growth, err) ||
        !(schema = schema_growth_finish(&growth, &(struct schema){0}, err)) ||
        !parquet_match(call->arena, file.footer, schema, source->location, err))
        return fail_in_source(source, err);

    struct buf out = buf_start(call->arena, err);
    json_open_object(&out, NULL);
    json_write_key(&out, "schema");
    schema_write(&out, schema, schema->id);
    json_write_int(&out, "format-version", growth.format_version);
    json_close_object(&out);
    return (call->json = buf_finish(&out)) != NULL;
}

bool catalog_infer_schema(struct call *call, const struct namespace_name *namespace, const json_t *request,
                          struct error *err)
{
    const char *pattern;
    const json_t *patterns;
    struct sources sources = {0};
    return JSON_EXPECT_ONLY(request, err, "source") &&
           json_get_string(request, "source", REQUIRED, &pattern, err) &&
           (patterns = json_adopt(call->arena, json_pack("[s]", pattern), err)) &&
           authorise_namespace(call, namespace, call->needs, err) && call_find_warehouse(call, err) &&
           namespace_require(call, call->arena, namespace, err) &&
           sources_find(call, call->arena, patterns, &sources, err) &&
           describe_schema(call, sources.items, err);
}
