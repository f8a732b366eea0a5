/*
 * A section under change: its base, untouched, with marks on what is removed and a list of what is added.
 *
 * Elements are known by position: those of the base, then those added. A removed one keeps its position.
 * Starting a draft costs nothing, and a run of edits costs in proportion to the edits plus the base.
 */
#pragma once

#include "base/map.h"
#include "iceberg/metadata/element.h"

struct section_index {
    unsigned scans;          /* searches so far that did without it */
    struct map latest;       /* the last position that has each key */
    ARRAY(size_t) preceding; /* for each position, the one before it with the same key */
};

struct section_draft {
    struct arena *arena;
    struct section base;
    bool *removed_from_base; /* NULL until something is */
    ARRAY(struct added_element) added;
    size_t live_count;
    size_t live_bytes;
    struct section_index by_id, by_name;
    ARRAY(struct ranked_id) ranking; /* in rising order; empty until section_draft_highest_id */
};

/* `base` is NULL for an empty one. */
struct section_draft section_draft_start(struct arena *arena, const struct section *base);

/* One past the last position. */
static inline size_t section_draft_end(const struct section_draft *draft)
{
    return draft->base.count + draft->added.count;
}

static inline bool section_draft_is_added(const struct section_draft *draft, size_t position)
{
    return position >= draft->base.count;
}

bool section_draft_is_live(const struct section_draft *draft, size_t position);

/* Good until the next addition. */
const struct entry *section_draft_entry(const struct section_draft *draft, size_t position);
struct slice section_draft_text(const struct section_draft *draft, size_t position);

/* The last live position with the key's name, or with its id if it has no name; or NOWHERE. */
bool section_draft_find(struct section_draft *draft, struct key key, size_t *position, struct error *err)
    MUST_CHECK;

/* Raises `*highest` to the highest live id. After this, each id added must be the highest so far to count. */
bool section_draft_highest_id(struct section_draft *draft, int64_t *highest, struct error *err) MUST_CHECK;

/* Borrows the element's text and name. */
bool section_draft_add(struct section_draft *draft, struct element element, struct error *err) MUST_CHECK;

/* Does nothing to an element that is already removed. */
bool section_draft_remove(struct section_draft *draft, size_t position, struct error *err) MUST_CHECK;

/* The length of the live elements with commas between them. */
size_t section_draft_size(const struct section_draft *draft);

/* Writes exactly that much to `text`, and makes an index of it in `arena`. */
bool section_draft_write(const struct section_draft *draft, struct arena *arena, char *text,
                         struct section *section, struct error *err) MUST_CHECK;
