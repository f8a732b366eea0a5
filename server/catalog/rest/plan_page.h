/* Working out one page of a scan's plan. The same question always gives the same files in the same order. */
#pragma once

#include "catalog/document.h"
#include "catalog/env.h"
#include "iceberg/scan/scan_request.h"

/* Where a page begins: a data manifest among those that the scan reads, and an entry in it. */
struct plan_cursor {
    size_t manifest;
    size_t entry;
};

/*
 * The page as an open JSON object, in the call's arena. Moves the cursor on, and says whether more may
 * follow. A page also ends when half of the call's time has gone.
 */
struct buf *plan_page_make(struct env *env, struct document *table, const struct scan_request *request,
                           struct plan_cursor *cursor, bool *has_more, struct error *err) MUST_CHECK;
