/*
 * Scan planning. The specification's response becomes the call's result.
 *
 * A plan is completed at once. Its first page comes with it, and each page names the next as its one task.
 */
#pragma once

#include "catalog/rest/call.h"
#include "catalog/rest/plan_page.h"
#include "iceberg/names.h"

#include <jansson.h>

/* What the text of a task stands for. */
struct plan_task {
    struct uuid plan_id;
    struct plan_cursor cursor;
};

const char *plan_task_format(struct arena *arena, const struct plan_task *task, struct error *err) MUST_CHECK;

/* False for text that no plan could have given out. */
bool plan_task_parse(const char *text, struct plan_task *task) MUST_CHECK;

bool catalog_plan_scan(struct call *call, const struct identifier *identifier, const json_t *request,
                       struct error *err) MUST_CHECK;

bool catalog_fetch_plan(struct call *call, const struct identifier *identifier, const char *plan_id,
                        struct error *err) MUST_CHECK;

bool catalog_fetch_scan_tasks(struct call *call, const struct identifier *identifier, const json_t *request,
                              struct error *err) MUST_CHECK;

/* Has no result. */
bool catalog_cancel_plan(struct actor *actor, const struct identifier *identifier, const char *plan_id,
                         struct error *err) MUST_CHECK;
