/* What a transform makes of a value. */
#pragma once

#include "iceberg/types/transform.h"
#include "iceberg/types/value.h"

struct type transform_result_type(const struct transform *transform, const struct type *source);

/* Whether a larger value never gives a smaller result. */
bool transform_keeps_order(const struct transform *transform);

/*
 * The transform suits the type. False if there is no result that writers would agree on: for void, for an
 * unknown transform, and where it overflows.
 */
bool transform_apply(const struct transform *transform, const struct type *source, const struct value *value,
                     struct value *result) MUST_CHECK;

/* The first `width` characters of a string, or bytes of anything else. */
struct slice bytes_truncate(const struct type *type, struct slice bytes, size_t width);
