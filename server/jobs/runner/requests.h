/* Asking for jobs. */
#pragma once

#include "catalog/rest/call.h"
#include "jobs/kind.h"

/* For both, {"job-id": ...} becomes the call's result. The second ends a dropped table's or view's grace. */
bool jobs_order(struct call *call, const struct job_kind *kind, const struct identifier *table,
                const json_t *request, struct error *err) MUST_CHECK;
bool jobs_order_purge(struct call *call, const char *dropped_id, struct error *err) MUST_CHECK;

/* Lets jobs run again after a restore. The caller is an administrator. Has no result. */
bool jobs_resume(struct actor *actor, struct error *err) MUST_CHECK;
