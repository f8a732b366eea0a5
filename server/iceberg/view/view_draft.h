/* A view's metadata under change, whether by a commit, a create or the reading of a file. */
#pragma once

#include "iceberg/metadata/draft.h"
#include "iceberg/metadata/view_version.h"
#include "iceberg/view/view_metadata.h"

struct view_draft {
    struct draft common;
    const struct view_metadata *base; /* or NULL */
    int32_t current_version_id;
    bool version_changed; /* another version was made current */
};

static inline struct view_draft *view_of(struct draft *common)
{
    return CONTAINER_OF(common, struct view_draft, common);
}

void view_draft_start(struct view_draft *view, struct arena *arena, const struct view_metadata *base,
                      const struct stamp *stamp);

bool view_check_format_version(int32_t format_version, struct error *err) MUST_CHECK;

/* Parses a version, which must exist and whose schema must too. */
bool view_draft_load_version(struct view_draft *view, int32_t id, struct view_version *version,
                             struct error *err) MUST_CHECK;

/* Writes the draft as it is. */
const struct view_metadata *view_draft_write(struct view_draft *view, struct arena *arena, struct error *err)
    MUST_CHECK;
