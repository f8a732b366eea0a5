/* Asking for jobs, and watching them. A job shows to whoever may ask for its kind. */
#pragma once

#include "catalog/rest/listings.h"
#include "db/jobs.h"

/* An expiry or a cleaning. {"job-id": ...} becomes the call's result. */
bool catalog_order_upkeep(struct call *call, const struct identifier *identifier, enum job_kind kind,
                          bool is_dry_run, struct error *err) MUST_CHECK;

/* Newest first. `filter` has as much of a table's name as the caller gave. */
bool catalog_list_jobs(struct call *call, const struct identifier *filter, struct page page,
                       struct error *err) MUST_CHECK;

bool catalog_show_job(struct call *call, const char *id, struct error *err) MUST_CHECK;

/* Lets jobs run again after a restore. The caller is an administrator. Has no result. */
bool catalog_resume_jobs(struct call *call, struct error *err) MUST_CHECK;

/* For the rest of this layer: makes that result, and begins the change that it is the outcome of. */
struct change call_change_for_job(struct call *call, struct arena *scratch, const struct job_order *order,
                                  struct error *err);
