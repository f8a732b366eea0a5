/* Reading the history. */
#pragma once

#include "db/db.h"
#include "db/timeline.h"

/* Each member may be NULL. */
struct history_filter {
    const char *principal;
    const char *warehouse;
    const char *grantees; /* of a reader who is no administrator */
};

/* Also those that the grantees may not see. The rows belong to the arena. */
bool db_read_history(struct db *db, struct arena *arena, const struct history_filter *filter,
                     const struct timeline_range *range, struct timeline *timeline, struct error *err)
    MUST_CHECK;
