/* Making Parquet files part of a table. docs/loading.md has the rules, and job.h the steps. */
#pragma once

#include "catalog/call.h"
#include "iceberg/names.h"

#include <jansson.h>

/* Finds and authorises the files, and queues the job. {"job-id": ...} becomes the call's result. */
bool catalog_order_load(struct call *call, const struct identifier *identifier, const json_t *request,
                        struct error *err) MUST_CHECK;

/* The schema and format version of a table that would take a file. */
bool catalog_infer_schema(struct call *call, const struct namespace_name *namespace, const json_t *request,
                          struct error *err) MUST_CHECK;
