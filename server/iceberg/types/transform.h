/* The transforms that partition and sort fields apply to their source columns. */
#pragma once

#include "iceberg/types/schema.h"

enum transform_kind {
    TRANSFORM_IDENTITY,
    TRANSFORM_BUCKET,
    TRANSFORM_TRUNCATE,
    TRANSFORM_YEAR,
    TRANSFORM_MONTH,
    TRANSFORM_DAY,
    TRANSFORM_HOUR,
    TRANSFORM_VOID,
    TRANSFORM_UNKNOWN, /* readers must tolerate these, and writers must not use them */
};

struct transform {
    enum transform_kind kind;
    int32_t width;    /* the number of buckets, or the width to truncate to */
    const char *name; /* in its usual spelling, such as "bucket[16]" */
};

/* A name that is not known gives TRANSFORM_UNKNOWN. The transform may borrow it. */
bool transform_from_name(struct arena *arena, const char *name, struct transform *transform,
                         struct error *err) MUST_CHECK;

/* Reads the members "transform" and "source-id", which partition and sort fields share. */
bool transform_parse(struct arena *arena, const json_t *field, struct transform *transform,
                     int32_t *source_id, struct error *err) MUST_CHECK;

/* Refuses a source that is missing, is not primitive, or has a type that the transform does not take. */
bool transform_check_source(const struct transform *transform, const struct schema *schema, int32_t source_id,
                            struct error *err) MUST_CHECK;

bool transform_check_known(const struct transform *transform, struct error *err) MUST_CHECK;
