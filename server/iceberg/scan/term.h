/* What a filter's test is about: a column, or a transform of one. */
#pragma once

#include "iceberg/types/transform.h"

struct term {
    const char *name; /* NULL for anything else, such as a call of an engine's own function */
    struct transform transform;
};

/* From any of the specification's forms. The term borrows from the tree. */
bool term_read(struct arena *arena, const json_t *json, const struct schema *schema, struct term *term,
               struct error *err) MUST_CHECK;

/* In the older form. */
void term_write(struct buf *out, const char *key, const struct term *term);

/* The bare value of a literal, or NULL if it is something else. */
const json_t *literal_of(const json_t *json);
