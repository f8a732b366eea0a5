/* A scan's tasks as the JSON of one page of the REST protocol's plan. */
#pragma once

#include "iceberg/scan/scan.h"

struct task_page;

/* Lives as long as the arena, and borrows the scan and its request. It is full at `size` bytes of tasks. */
struct task_page *task_page_new(struct arena *arena, struct scan *scan, const struct scan_request *request,
                                size_t size, struct error *err) MUST_CHECK;

/*
 * Writes the tasks of the scan's open manifest. `*resume_at` becomes the position of the first one that did
 * not fit, or NOWHERE if all did. The first task always fits.
 */
bool task_page_fill(struct task_page *page, size_t *resume_at, struct error *err) MUST_CHECK;

/* An open JSON object, in which "file-scan-tasks" and "delete-files" are complete. */
struct buf *task_page_finish(struct task_page *page);
