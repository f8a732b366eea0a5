/* Making and changing tables. Each takes the specification's request; metadata becomes the call's result. */
#pragma once

#include "catalog/rest/call.h"
#include "iceberg/names.h"

enum {
    MAX_TABLES_IN_TRANSACTION = 1000
};

/* With stage-create, it only claims the table's locations, and writes no file there. */
bool catalog_create_table(struct call *call, const struct namespace_name *namespace, const json_t *request,
                          struct error *err) MUST_CHECK;

bool catalog_commit_table(struct call *call, const struct identifier *identifier, const json_t *request,
                          struct error *err) MUST_CHECK;

/* Has no result. */
bool catalog_commit_transaction(struct actor *actor, const json_t *request, struct error *err) MUST_CHECK;

/* Checks the report and the table, and keeps nothing. */
bool catalog_report_metrics(struct actor *actor, const struct identifier *identifier, const json_t *report,
                            struct error *err) MUST_CHECK;
