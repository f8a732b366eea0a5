/* A filter, turned into tests of the partition fields of one spec. */
#pragma once

#include "iceberg/manifest/partitioning.h"
#include "iceberg/scan/filter.h"

struct projection;

/* Borrows from both. */
const struct projection *projection_new(struct arena *arena, const struct filter *filter,
                                        const struct partitioning *partitioning, struct error *err)
    MUST_CHECK;

bool projection_admits_manifest(const struct projection *projection, const struct manifest_file *file);
bool projection_admits_partition(const struct projection *projection, const struct cell *cells);

/* Writes what is left of the filter once a partition has answered what it can. */
void projection_write_residual(struct buf *out, const char *key, const struct projection *projection,
                               const struct cell *cells);
