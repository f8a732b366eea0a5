/* A commit to a table: requirements and updates in, new metadata out. */
#pragma once

#include "iceberg/metadata/stamp.h"
#include "iceberg/table/table_metadata.h"

struct table_commit {
    bool creates; /* it has assert-create */
    const struct requirements *requirements;
    const struct updates *updates;
    /* The snapshots whose files its new ones take over: parents, and cherry-picks. */
    ARRAY(int64_t) foundations;
};

/* Checks all that can be checked of a CommitTableRequest without the table. Borrows from the tree. */
const struct table_commit *table_commit_parse(struct arena *arena, const json_t *request, struct error *err)
    MUST_CHECK;

/*
 * Checks the requirements, applies the updates and validates the result. Returns `base` itself if
 * nothing changed. The commit is left as it was, and may be applied again to a newer base.
 *
 * `base` is NULL only if the commit creates; `default_location` then serves unless an update sets one.
 * ERR_COMMIT_FAILED means that the client should refresh and retry; ERR_BAD_REQUEST, that it need not.
 */
const struct table_metadata *table_commit_apply(struct arena *arena, struct arena *scratch,
                                                const struct table_commit *commit,
                                                const struct table_metadata *base,
                                                const char *default_location, const struct stamp *stamp,
                                                struct error *err) MUST_CHECK;
