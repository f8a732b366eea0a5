#include "jobs/ingest/ingest.h"

#include "base/json/read.h"
#include "base/json/write.h"
#include "catalog/access/access.h"
#include "catalog/namespace_lookup.h"
#include "catalog/warehouse.h"
#include "iceberg/parquet/parquet_match.h"
#include "jobs/ingest/job.h"

static bool read_options(const json_t *json, struct load_request *request, json_t **patterns,
                         struct error *err)
{
    return JSON_EXPECT_ONLY(json, err, "sources", "replace", "add-columns", "again", "branch") &&
           json_get_string_array(json, "sources", REQUIRED, patterns, err) &&
           load_request_read_options(json, request, err);
}

static bool check_request(const json_t *json, struct error *err)
{
    struct load_request request;
    json_t *patterns;
    return read_options(json, &request, &patterns, err);
}

/* Finds and authorises the files now, since the job runs with the daemon's rights. */
static bool read_request(struct actor *actor, struct arena *scratch, const json_t *json,
                         const struct document *table, struct job_order *order, struct error *err)
{
    struct load_request request;
    json_t *patterns;
    if (!read_options(json, &request, &patterns, err) ||
        !load_request_find_head(scratch, &request, table->table, &request.replaced_id, err) ||
        !sources_find(actor, scratch, patterns, &request.sources, err))
        return false;
    order->request = load_request_write(scratch, &request, err);
    return order->request != NULL;
}

static void write_progress(struct buf *out, const struct run *run)
{
    const struct progress *progress = &run->progress;
    json_write_int(out, "total-files", progress->total_files);
    json_write_int(out, "total-bytes", progress->total_bytes);
    json_write_int(out, "rows", progress->rows);
    json_write_int(out, "skipped", progress->skipped);
    if (progress->uncertain) {
        json_write_int(out, "uncertain", progress->uncertain);
        json_write_string(
            out, "warning",
            "Some skips are uncertain: those files were rewritten, and the table does not show whether "
            "their rows were deleted. If the rows are missing, load those files with --again");
    }
    if (progress->snapshot_id)
        json_write_int(out, "snapshot-id", progress->snapshot_id);
}

const struct job_kind load_job = {
    .name = "load",
    .privilege = PRIVILEGE_WRITE,
    .check_request = check_request,
    .read_request = read_request,
    .run = load_run,
    .write_progress = write_progress,
    .max_attempts = 8,         /* two minutes, as someone is waiting */
    .has_private_error = true, /* it may name a source and its columns */
};

static bool describe_schema(struct call *call, struct source *source, struct error *err)
{
    SCOPED(env_vacate_worker) struct env *occupant = env_occupy_worker(&call->env, err);
    struct schema_growth growth = {
        call->env.arena, {TYPE_STRUCT}, .format_version = TABLE_DEFAULT_FORMAT_VERSION, .is_new_table = true};
    struct source_file file;
    const struct schema *schema;
    if (!occupant || !source_open(call->env.warehouse, call->env.arena, source, &file, err))
        return false;
    if (!parquet_extend_schema(call->env.arena, file.footer, &growth, err) ||
        !(schema = schema_growth_finish(&growth, &(struct schema){0}, err)) ||
        !parquet_match(call->env.arena, file.footer, schema, source->location, err))
        return fail_in_source(source, err);

    struct buf out = buf_start(call->env.arena, err);
    json_open_object(&out, NULL);
    json_write_key(&out, "schema");
    schema_write(&out, schema, schema->id);
    json_write_int(&out, "format-version", growth.format_version);
    json_close_object(&out);
    return (call->result.json = buf_finish(&out)) != NULL;
}

bool catalog_infer_schema(struct call *call, const struct namespace_name *namespace, const json_t *request,
                          struct error *err)
{
    const char *pattern;
    const json_t *patterns;
    struct sources sources = {0};
    return JSON_EXPECT_ONLY(request, err, "source") &&
           json_get_string(request, "source", REQUIRED, &pattern, err) &&
           (patterns = json_adopt(call->env.arena, json_pack("[s]", pattern), err)) &&
           authorise_namespace(&call->actor, namespace, call->actor.needs, err) &&
           env_find_warehouse(&call->env, err) &&
           namespace_require(&call->env, call->env.arena, namespace, err) &&
           sources_find(&call->actor, call->env.arena, patterns, &sources, err) &&
           describe_schema(call, sources.items, err);
}
