/* Creating and replacing a view. Two queries for one dialect are ERR_ILLEGAL_ARGUMENT. */
#pragma once

#include "iceberg/metadata/stamp.h"
#include "iceberg/view/view_metadata.h"

/* From a CreateViewRequest, whose name and location are the caller's business. */
const struct view_metadata *view_create(struct arena *arena, struct arena *scratch, const json_t *request,
                                        const char *location, const struct stamp *stamp, struct error *err)
    MUST_CHECK;

struct view_commit;

/* Checks all that can be checked of a CommitViewRequest without the view. Borrows from the tree. */
const struct view_commit *view_commit_parse(struct arena *arena, const json_t *request, struct error *err)
    MUST_CHECK;

/* As table_commit_apply, but there is always a base. */
const struct view_metadata *view_commit_apply(struct arena *arena, struct arena *scratch,
                                              const struct view_commit *commit,
                                              const struct view_metadata *base, const struct stamp *stamp,
                                              struct error *err) MUST_CHECK;
