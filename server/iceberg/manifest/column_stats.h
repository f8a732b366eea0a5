/* What a manifest says of each column of a file, packed so that very many can stay in memory. */
#pragma once

#include "base/buf.h"
#include "iceberg/metadata/snapshot.h"

enum count_kind {
    COUNT_BYTES,
    COUNT_VALUES,
    COUNT_NULLS,
    COUNT_NANS,
    COUNT_KIND_COUNT
};

enum bound_kind {
    BOUND_LOWER,
    BOUND_UPPER,
    BOUND_KIND_COUNT
};

/* The counts and then the bounds, numbered through, as manifests and scan tasks have a map for each. */
enum {
    STATS_MAP_COUNT = COUNT_KIND_COUNT + BOUND_KIND_COUNT
};

struct column_stats {
    int32_t id;
    int64_t counts[COUNT_KIND_COUNT];      /* or UNKNOWN_COUNT */
    struct slice bounds[BOUND_KIND_COUNT]; /* in Iceberg's binary form; without data if unknown */
};

/* Knows nothing yet. */
struct column_stats column_stats_start(int32_t id);

/* Whether the column belongs in that map. */
static inline bool column_stats_has(const struct column_stats *stats, size_t map)
{
    return map < COUNT_KIND_COUNT ? stats->counts[map] >= 0
                                  : stats->bounds[map - COUNT_KIND_COUNT].data != NULL;
}

void column_stats_pack(struct buf *packed, const struct column_stats *stats);

/* Cuts the next column off what was packed, and borrows from it. False at the end. */
bool column_stats_next(struct slice *packed, struct column_stats *stats);

struct column_stats column_stats_find(struct slice packed, int32_t id);
