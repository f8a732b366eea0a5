/*
 * An Avro schema, reduced to what decides how its values are written, and to the ids of its fields.
 *
 * A string is bytes, an enum is an int, and a map is an array of pairs, since those are written alike.
 */
#pragma once

#include "base/arena.h"
#include "base/text.h"

enum shape_kind {
    SHAPE_NULL,
    SHAPE_BOOLEAN,
    SHAPE_INT,
    SHAPE_LONG,
    SHAPE_FLOAT,
    SHAPE_DOUBLE,
    SHAPE_BYTES,
    SHAPE_FIXED,
    SHAPE_RECORD,
    SHAPE_ARRAY,
    SHAPE_UNION,
};

enum {
    NO_FIELD_ID = -1
};

struct shape_part {
    int32_t field_id;
    const struct shape *shape;
};

struct shape {
    enum shape_kind kind;
    size_t size;                    /* of fixed */
    ARRAY(struct shape_part) parts; /* a record's fields, a union's branches, or an array's item */

    /* With every named type spelt out where it is used. */
    size_t weight;
    unsigned height;
    bool takes_bytes; /* every value has at least one */
};

enum fixed_form {
    FIXED_AS_SPECIFIED,
    FIXED_WITH_LENGTH, /* unless it has a logical type, it is written as bytes are */
};

/*
 * The result is a record, in the arena. What would let a few bytes cost much is ERR_BAD_REQUEST, like any
 * other fault: a type that holds itself, one that is huge, and repetitions of something that takes no bytes.
 */
const struct shape *shape_parse(struct arena *arena, struct slice schema, enum fixed_form form,
                                struct error *err) MUST_CHECK;
