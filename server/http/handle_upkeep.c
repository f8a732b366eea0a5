/* The routes of dropped tables, policies, loads, row counts and jobs. */
#include "http/handlers.h"

#include "catalog/admin/dropped.h"
#include "catalog/admin/policies.h"
#include "catalog/admin/row_counts.h"
#include "jobs/clean/clean.h"
#include "jobs/expire/expire.h"
#include "jobs/ingest/ingest.h"
#include "jobs/runner/requests.h"

bool handle_undrop(struct request *request, struct error *err)
{
    return catalog_undrop(&request->call.actor, request->match.id, request->json, err);
}

bool handle_purge(struct request *request, struct error *err)
{
    return jobs_order_purge(&request->call, request->match.id, err);
}

bool handle_show_policy(struct request *request, struct error *err)
{
    struct securable securable;
    return request_securable(request, &securable, err) &&
           catalog_show_policy(&request->call, &securable, err);
}

bool handle_set_policy(struct request *request, struct error *err)
{
    return catalog_set_policy(&request->call.actor, request->json, err);
}

bool handle_expire(struct request *request, struct error *err)
{
    return jobs_order(&request->call, &expire_job, &request->match.identifier, request->json, err);
}

bool handle_clean(struct request *request, struct error *err)
{
    return jobs_order(&request->call, &clean_job, &request->match.identifier, request->json, err);
}

bool handle_load_files(struct request *request, struct error *err)
{
    return jobs_order(&request->call, &load_job, &request->match.identifier, request->json, err);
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
    return jobs_show(&request->call, request->match.id, err);
}

bool handle_resume_jobs(struct request *request, struct error *err)
{
    return jobs_resume(&request->call.actor, err);
}
