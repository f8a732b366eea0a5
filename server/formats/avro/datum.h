/* A decoded Avro value, which lasts as long as its record. No function here fails or allocates. */
#pragma once

#include "formats/avro/shape.h"

/* In what these functions return, a union stands for its branch, and a null or absent field has no shape. */
struct datum {
    const struct shape *shape;
    union {
        int64_t integer;
        double real;
        struct slice bytes;
        struct datum_parts *parts; /* of a record, an array or a union */
    };
};

struct datum_parts {
    ARRAY(struct datum) values;
    void *schema; /* Avro C's, for the value that has these parts */
};

static inline bool datum_is(struct datum datum, enum shape_kind kind)
{
    return datum.shape && datum.shape->kind == kind;
}

/* The items of an array or the fields of a record. Anything else has none. */
static inline size_t datum_count(struct datum datum)
{
    return datum_is(datum, SHAPE_RECORD) || datum_is(datum, SHAPE_ARRAY) ? datum.parts->values.count : 0;
}

static inline struct datum datum_at(struct datum datum, size_t position)
{
    const struct datum *part = &datum.parts->values.items[position];
    while (part->shape->kind == SHAPE_UNION)
        part = part->parts->values.items;
    return part->shape->kind == SHAPE_NULL ? (struct datum){0} : *part;
}

/* Of a record. */
static inline struct datum datum_field(struct datum datum, int32_t id)
{
    for (size_t i = 0; datum_is(datum, SHAPE_RECORD) && i < datum.shape->parts.count; i++)
        if (datum.shape->parts.items[i].field_id == id)
            return datum_at(datum, i);
    return (struct datum){0};
}

/* Each is false for a value of another kind, or none. A boolean counts as an integer. */

static inline bool datum_to_integer(struct datum datum, int64_t *value)
{
    bool fits = datum_is(datum, SHAPE_LONG) || datum_is(datum, SHAPE_INT) || datum_is(datum, SHAPE_BOOLEAN);
    if (fits)
        *value = datum.integer;
    return fits;
}

static inline bool datum_to_real(struct datum datum, double *value)
{
    bool fits = datum_is(datum, SHAPE_DOUBLE) || datum_is(datum, SHAPE_FLOAT);
    if (fits)
        *value = datum.real;
    return fits;
}

static inline bool datum_to_bytes(struct datum datum, struct slice *value)
{
    bool fits = datum_is(datum, SHAPE_BYTES) || datum_is(datum, SHAPE_FIXED);
    if (fits)
        *value = datum.bytes;
    return fits;
}
