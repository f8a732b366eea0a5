/* Making Parquet files part of a table. docs/loading.md has the rules, and job.h the steps. */
#pragma once

#include "catalog/rest/call.h"
#include "iceberg/names.h"
#include "jobs/kind.h"

#include <jansson.h>

extern const struct job_kind load_job;

/* The schema and format version of a table that would take a file. */
bool catalog_infer_schema(struct call *call, const struct namespace_name *namespace, const json_t *request,
                          struct error *err) MUST_CHECK;
