/* A snapshot as a table's metadata has it, from JSON and back. Its manifests are only named here. */
#pragma once

#include "iceberg/metadata/properties.h"
#include "iceberg/metadata/section.h"

/* How v1 and v2 write the absence of a current snapshot. */
#define NO_SNAPSHOT_ID INT64_C(-1)
#define UNKNOWN_COUNT INT64_C(-1)

struct snapshot {
    int64_t id;
    int64_t sequence_number; /* 0 in v1 */
    int64_t timestamp_ms;

    bool has_parent;
    int64_t parent_id;

    bool has_schema_id;
    int32_t schema_id;

    bool has_row_ids;
    int64_t first_row_id;
    int64_t added_rows;

    const char *manifest_list; /* NULL in early v1 snapshots, which have `manifests` */
    ARRAY(const char *) manifests;

    const char *operation;     /* NULL if there is no summary */
    struct properties summary; /* without the operation */
    const char *key_id;        /* or NULL */
    struct slice unknown;      /* the members that we do not know */
};

/* The snapshot borrows from the tree. */
bool snapshot_parse(struct arena *arena, const json_t *json, struct snapshot *snapshot, struct error *err)
    MUST_CHECK;

void snapshot_write(struct buf *out, const struct snapshot *snapshot);

/* What the index of a table keeps of it. */
struct entry snapshot_entry(const struct snapshot *snapshot);

/* A number of its summary, of which two can be added; `fallback` if it is absent or no such number. */
int64_t snapshot_count(const struct snapshot *snapshot, const char *key, int64_t fallback);

/* In the summary of a snapshot that repeats another, as Java's cherry-pick writes it. */
#define SOURCE_SNAPSHOT_KEY "source-snapshot-id"

/* The snapshot that it repeats, or NO_SNAPSHOT_ID. */
int64_t snapshot_source(const struct snapshot *snapshot);

/* The snapshot that first added its rows: itself, unless it repeats another. */
int64_t snapshot_origin(const struct snapshot *snapshot);

bool snapshot_has_operation(const struct snapshot *snapshot, const char *operation);
