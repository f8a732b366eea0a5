/* Properties under change. Each edit takes constant time, and the strings are borrowed. */
#pragma once

#include "base/map.h"
#include "iceberg/metadata/properties.h"

/* Set `base` and leave the rest zeroed. */
struct properties_draft {
    struct properties base;
    bool edited;
    ARRAY(struct property) edits; /* the base and all edits so far; a removed key has no value */
    struct map positions;
};

/* A NULL value removes the key. */
bool properties_draft_set(struct arena *arena, struct properties_draft *draft, const char *key,
                          const char *value, struct error *err) MUST_CHECK;

/* Folds the edits into `base`, and returns that. */
const struct properties *properties_draft_settle(struct properties_draft *draft);
