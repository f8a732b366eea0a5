/* The routes of dropped tables, policies, loads, row counts and jobs. */
#include "http/handlers.h"

#include "base/json/read.h"
#include "catalog/admin/dropped.h"
#include "jobs/runner/requests.h"
#include "jobs/ingest/ingest.h"
#include "catalog/admin/policies.h"
#include "catalog/admin/row_counts.h"

bool handle_undrop(struct request *request, struct error *err)
{
    return catalog_undrop(&request->call, request->match.id, request->json, err);
}

bool handle_purge(struct request *request, struct error *err)
{
    return catalog_purge(&request->call, request->match.id, err);
}

bool handle_show_policy(struct request *request, struct error *err)
{
    struct securable securable;
    return request_securable(request, &securable, err) &&
           catalog_show_policy(&request->call, &securable, err);
}

bool handle_set_policy(struct request *request, struct error *err)
{
    return catalog_set_policy(&request->call, request->json, err);
}

/* A misspelt dry-run must not start a real one. */
static bool order(struct request *request, enum job_kind kind, struct error *err)
{
    bool is_dry_run = false;
    return JSON_EXPECT_ONLY(request->json, err, "dry-run") &&
           json_get_bool(request->json, "dry-run", OPTIONAL, &is_dry_run, err) &&
           catalog_order_upkeep(&request->call, &request->match.identifier, kind, is_dry_run, err);
}

bool handle_expire(struct request *request, struct error *err)
{
    return order(request, JOB_EXPIRE, err);
}

bool handle_clean(struct request *request, struct error *err)
{
    return order(request, JOB_CLEAN, err);
}

bool handle_load_files(struct request *request, struct error *err)
{
    return catalog_order_load(&request->call, &request->match.identifier, request->json, err);
}

bool handle_infer_schema(struct request *request, struct error *err)
{
    return catalog_infer_schema(&request->call, &request->match.identifier.namespace, request->json, err);
}

bool handle_count_rows(struct request *request, struct error *err)
{
    const char *snapshot_id;
    return request_parameter(request, "snapshot-id", &snapshot_id, err) &&
           catalog_count_rows(&request->call, &request->match.identifier, snapshot_id, err);
}

bool handle_show_job(struct request *request, struct error *err)
{
    return catalog_show_job(&request->call, request->match.id, err);
}

bool handle_resume_jobs(struct request *request, struct error *err)
{
    return catalog_resume_jobs(&request->call, err);
}
