/* What each section holds, and how one of its elements gets from a tree into our form. */
#pragma once

#include "base/arena.h"
#include "iceberg/metadata/section.h"

#include <jansson.h>

/* An element that is not yet in a section. Its entry's offset and length mean nothing. */
struct element {
    struct entry entry;
    struct slice text;
};

enum uniqueness {
    MAY_REPEAT,
    UNIQUE_ID,
    UNIQUE_NAME,
};

/* The section's member in the document: "partition-specs". */
const char *section_key(enum section_id section);

/* What one element is called in messages: "partition spec". */
const char *section_noun(enum section_id section);

enum uniqueness section_uniqueness(enum section_id section);

/* The refs are an object, and all other sections are arrays. */
static inline bool section_is_object(enum section_id section)
{
    return section == SECTION_REFS;
}

/* Validates an element and writes it anew. `name` is a ref's, or NULL. The entry borrows from the tree. */
bool element_parse(struct arena *arena, enum section_id section, const char *name, const json_t *json,
                   struct element *element, struct error *err) MUST_CHECK;
