/*
 * One page of a scan's plan: manifests go in, and the protocol's file scan tasks come out.
 *
 * Every delete manifest is added first, and must last as long as the scan. A fault in one is ERR_BAD_REQUEST.
 */
#pragma once

#include "iceberg/scan/scan_request.h"

struct scan;

/* A manifest that a scan is to read. */
struct scan_source {
    struct manifest_file file;
    int64_t snapshot_id; /* whose list names it */
};

/* Lives as long as the arena, and borrows the table and the request. `page_size` is in bytes. */
struct scan *scan_new(struct arena *arena, const struct table_metadata *table,
                      const struct scan_request *request, size_t page_size, struct error *err) MUST_CHECK;

/* Whether the summaries of a manifest leave room for a matching file. */
bool scan_admits(struct scan *scan, const struct manifest_file *file, bool *admits, struct error *err)
    MUST_CHECK;

bool scan_add_deletes(struct scan *scan, const struct scan_source *source, const struct manifest *manifest,
                      struct error *err) MUST_CHECK;

/* Adds tasks for the entries from `*position` on, and moves that to the end, or to where the page filled. */
bool scan_add_data(struct scan *scan, const struct scan_source *source, const struct manifest *manifest,
                   size_t *position, struct error *err) MUST_CHECK;

/* The page so far: an open JSON object, in which "file-scan-tasks" and "delete-files" are now complete. */
struct buf *scan_finish(struct scan *scan);
