/* From snapshots to every file that they name. A manifest is read once, however many snapshots share it. */
#pragma once

#include "iceberg/table/table_read.h"
#include "jobs/run.h"

/* In the order in which a walk meets them, which is also the only safe one to delete them in. */
enum file_role {
    FILE_OF_ROWS, /* a data or delete file */
    FILE_MANIFEST,
    FILE_MANIFEST_LIST,
    FILE_STATISTICS,
    FILE_OLD_METADATA,
    FILE_METADATA,
    FILE_ORPHAN, /* found by a listing, and spelt as a key is */
};

struct named_file {
    enum file_role role;
    const char *path;
    int64_t size; /* 0 if unknown, or if the file may be gone */
};

/* Where a walk begins. */
struct roots {
    ARRAY(struct snapshot_outline) snapshots;
    ARRAY(const char *) statistics;
};

enum tolerance {
    TOLERATE_NOTHING,
    TOLERATE_FOREIGN, /* a manifest or list outside the claims is skipped and counted */
    TOLERATE_MISSING, /* so is one that is gone, which is not counted */
    TOLERATE_DAMAGED, /* so is any other that cannot be read */
};

/* How many more files a snapshot's summary counts than its list does. */
struct gap {
    int64_t data_files, delete_files;
};

struct walk {
    struct run *run;
    enum tolerance tolerance;
    bool includes_deleted; /* files that a manifest names only to say that they were removed */

    /*
     * `passes_over` may be NULL. If it returns true, that manifest or list is not read or visited. Neither
     * callback may keep its argument.
     */
    bool (*passes_over)(struct walk *walk, const char *path);
    bool (*visit)(struct walk *walk, const struct named_file *file, struct error *err);

    struct map met; /* the manifests and lists of this and earlier rounds, in the run's arena */
    struct gap gap; /* the widest so far, in walks that do not tolerate a missing file */
};

/* A manifest or list that could not be read is not visited. */
bool walk_from(struct walk *walk, const struct roots *roots, struct error *err) MUST_CHECK;

/* Whether a manifest or list has been met under exactly this path. */
bool walk_has_met(const struct walk *walk, const char *path);

/* Appends the statistics files of the snapshots in `snapshot_ids`, or of all if that is NULL. */
bool roots_add_statistics(struct arena *arena, struct roots *roots, const struct table_metadata *table,
                          const struct map *snapshot_ids, struct error *err) MUST_CHECK;

bool roots_add_snapshot(struct arena *arena, struct roots *roots, const struct table_metadata *table,
                        size_t position, struct error *err) MUST_CHECK;
