/*
 * Builds a snapshot's manifest list and summary from its parent's list and its own new manifests.
 *
 * A builder serves one attempt at a commit. A retry on another parent starts a new one, with the same
 * manifests.
 */
#pragma once

#include "iceberg/manifest/manifest_builder.h"

/* Set the arena, and zero the rest if there is no parent. */
struct snapshot_builder {
    struct arena *arena;
    struct manifest_list parent;
    struct totals parent_totals; /* not used if all of the parent's manifests are rewritten */
    ARRAY(struct new_manifest) manifests;
};

/* The manifest takes the place of its sources. The parent's other manifests stay while they have live files.
 */
bool snapshot_builder_add(struct snapshot_builder *builder, const struct new_manifest *manifest,
                          struct error *err) MUST_CHECK;

/*
 * The snapshot brings its id, sequence number and first row id, and gets its summary and `added_rows`. The
 * summary ends with `origin`. ERR_COMMIT_FAILED if the parent no longer lists a source as it was read.
 */
bool snapshot_builder_finish(const struct snapshot_builder *builder, int32_t format_version,
                             struct property origin, struct snapshot *snapshot, struct manifest_list *list,
                             struct error *err) MUST_CHECK;
