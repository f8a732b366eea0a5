/*
 * Tells a manifest list that is cut short from one that only disagrees with its snapshot's totals.
 *
 * Writers get totals wrong, so those prove nothing. What counts is a gap in the list itself: it has none of
 * the files that its snapshot added, or files of the parent are gone that the snapshot did not remove.
 */
#pragma once

#include "iceberg/manifest/manifest.h"
#include "iceberg/table/table_read.h"

struct listed_snapshot {
    const struct snapshot_outline *outline;
    const struct manifest_list *list;
};

/* What became of the data files, or of the delete files, between the parent and the snapshot. */
struct turnover {
    int64_t said_added, said_removed; /* by the summary */
    int64_t added, kept, removed;     /* in the manifests that only the snapshot lists */
    int64_t before;                   /* in the manifests that only the parent lists */
};

struct list_audit {
    struct listed_snapshot snapshot;
    bool is_compaction;
    bool should_have_files, should_have_grown;
    struct turnover data, deletes;
    ARRAY(const struct manifest_file *) differing; /* the manifests that only one of the two lists */
    size_t own_count;                              /* the first of those are the snapshot's */
};

/* `parent` is NULL if it is gone or cannot be read. The audit borrows from both. */
bool list_audit_start(struct arena *arena, const struct table_metadata *table,
                      struct listed_snapshot snapshot, const struct listed_snapshot *parent,
                      struct list_audit *audit, struct error *err) MUST_CHECK;

/* To be called for each position in `differing`. */
void list_audit_count(struct list_audit *audit, size_t position, const struct manifest *manifest);

/* What shows that the list is cut short, or NULL if nothing does. */
const char *list_audit_find_gap(const struct list_audit *audit);
