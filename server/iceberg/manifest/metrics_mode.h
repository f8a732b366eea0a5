/* How much a table's manifests are to say of each column, by its write.metadata.metrics properties. */
#pragma once

#include "iceberg/manifest/column_stats.h"
#include "iceberg/metadata/properties.h"
#include "iceberg/types/schema.h"

struct metrics_mode {
    bool has_counts;
    size_t bound_width; /* 0 for no bounds */
};

struct metrics_modes {
    const struct properties *properties;
    struct map positions; /* among the properties, by field id */
    struct metrics_mode usual;
};

/* The result borrows the properties. */
bool metrics_modes_read(struct arena *arena, const struct properties *properties, const struct schema *schema,
                        struct metrics_modes *modes, struct error *err) MUST_CHECK;

struct metrics_mode metrics_mode_of(const struct metrics_modes *modes, int32_t field_id);

/* Cuts the bounds of a string or binary to the width, so that they still bound it. The upper one may go. */
bool metrics_shorten_bounds(struct arena *arena, const struct type *type, size_t width,
                            struct slice bounds[BOUND_KIND_COUNT], struct error *err) MUST_CHECK;
