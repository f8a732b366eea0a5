/* What a scan asks for, bound to a table. */
#pragma once

#include "iceberg/manifest/manifest.h"
#include "iceberg/scan/filter.h"
#include "iceberg/table/table_read.h"

/* What a request means by "now". It is kept with a plan, so that all of its pages mean the same. */
struct scan_pins {
    int64_t snapshot_id; /* the last of an incremental scan; NO_SNAPSHOT_ID for an empty table */
    int32_t schema_id;
};

struct scan_request {
    struct scan_pins pins;
    const struct schema *schema;
    const struct filter *filter;
    bool is_incremental; /* only the files that `snapshots` added */
    ARRAY(struct snapshot_outline) snapshots;
    struct map stats_fields; /* a set of ids */
    bool avoids_nulls; /* a partition that has a null is sent empty, for a client that would refuse it */
};

/*
 * jansson refuses an integer beyond 64 bits, which a filter on a decimal may have. This turns each in the
 * text of a request into a string, in a copy if there is any.
 */
bool scan_request_quote_wide_integers(struct arena *arena, struct slice *text, struct error *err) MUST_CHECK;

/*
 * Reads a PlanTableScanRequest, and borrows from it. `pins` is NULL for the table as it is now. A fault is
 * ERR_BAD_REQUEST.
 */
bool scan_request_parse(struct arena *arena, const json_t *json, const struct table_metadata *table,
                        const struct scan_pins *pins, struct scan_request *request, struct error *err)
    MUST_CHECK;

/* Whether a manifest of one of its snapshots can hold files for it. */
bool scan_request_covers(const struct scan_request *request, const struct snapshot_outline *snapshot,
                         const struct manifest_file *file, bool trusts_counts);
