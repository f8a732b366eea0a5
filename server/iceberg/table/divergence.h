/* How a branch stands to main, and so what publishing it takes. */
#pragma once

#include "iceberg/table/table_read.h"

/* Beside SOURCE_SNAPSHOT_KEY: the branch that was published up to there. */
#define PUBLISHED_FROM_KEY "growler.published-from"

struct divergence {
    int64_t head_id;
    bool can_fast_forward;
    /* Otherwise the branch's appends that main lacks, newest first. There may be none. */
    ARRAY(struct snapshot) appends;
    /*
     * If there are any: the positions of main's snapshots that may have removed data files, since the branch
     * left it or was last published.
     */
    ARRAY(size_t) removals;
};

/*
 * The result is in the arena. ERR_CONFLICT, with the reason alone, if main has moved and the branch cannot be
 * put on top of it.
 */
bool divergence_find(struct arena *arena, const struct table_metadata *table, int64_t head_id,
                     struct divergence *divergence, struct error *err) MUST_CHECK;
