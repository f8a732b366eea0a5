/* Which refs and snapshots have outlived a table's retention, by the rules of Iceberg's Java library. */
#pragma once

#include "base/map.h"
#include "iceberg/table/table_metadata.h"

struct expiry {
    ARRAY(const char *) refs; /* borrowed from the table */
    ARRAY(int64_t) snapshot_ids;
};

/* The parents of the snapshots met so far, which spares parsing them again. It starts with only its arena. */
struct lineage {
    struct arena *arena;
    struct map positions;
    ARRAY(int64_t) parent_ids;
};

/* A setting that is negative or no number is ERR_BAD_REQUEST. */
bool retention_find_expired(struct arena *arena, const struct table_metadata *table, int64_t now_ms,
                            struct lineage *lineage, struct expiry *expiry, struct error *err) MUST_CHECK;

/* The CommitTableRequest that carries it out, in the arena. */
const json_t *expiry_to_request(struct arena *arena, const struct expiry *expiry, struct error *err)
    MUST_CHECK;

/* False if gc.enabled says that other tables may share this one's files. */
bool table_owns_its_files(const struct table_metadata *table);
