/* A snapshot that the catalog makes itself: its manifest list, its summary, and the commit that adds it. */
#pragma once

#include "iceberg/manifest/manifest_write.h"
#include "iceberg/manifest/totals.h"

/* A manifest that has been written for the new snapshot, and what its files amount to. */
struct own_manifest {
    struct manifest_file listed;
    struct totals totals;
    bool defeats_batches; /* as one of its rows does */
};

void own_manifest_measure(struct own_manifest *manifest, const struct manifest_row *rows, size_t count);

/* A manifest's live entries, as that snapshot's deletions. They borrow from it. */
bool manifest_rows_deleted(struct arena *arena, const struct manifest *manifest,
                           const struct manifest_file *listed, const struct partitioning *partitioning,
                           int64_t snapshot_id, struct manifest_row **rows, size_t *count, struct error *err)
    MUST_CHECK;

struct new_snapshot {
    int64_t id;
    const char *branch;
    bool replaces;                   /* `own` deletes all that the parent has */
    const struct schema *new_schema; /* which becomes the current one; or NULL */
    struct property origin;          /* for the summary */
    struct totals earlier;           /* of the parent's files that stay */
    ARRAY(struct own_manifest) own;
};

/*
 * The position of the snapshot that a commit to the branch builds on, or NOWHERE. A new branch begins at
 * main. ERR_BAD_REQUEST for a tag, and for a table whose files are encrypted.
 */
bool table_find_parent(struct arena *arena, const struct table_metadata *table, const char *branch,
                       size_t *position, struct error *err) MUST_CHECK;

/*
 * `inherited` is the parent's list, and is empty if there is no parent. Returns a CommitTableRequest for this
 * very table, which names `list_path`, and sets the bytes that belong there. Both are in the arena.
 */
const json_t *new_snapshot_request(struct arena *arena, const struct new_snapshot *new,
                                   const struct table_metadata *table, const struct manifest_list *inherited,
                                   const char *list_path, int64_t now_ms, struct slice *list_bytes,
                                   struct error *err) MUST_CHECK;
