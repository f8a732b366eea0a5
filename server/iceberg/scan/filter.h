/* A scan's filter, bound to a schema, with every "not" pushed down into a test. */
#pragma once

#include "iceberg/types/transform_apply.h"

/* In pairs of opposites, but for the last. */
enum operation {
    ALWAYS,
    NEVER,
    ALL_OF,
    ANY_OF,

    TEST_IS_NULL,
    TEST_NOT_NULL,
    TEST_IS_NAN,
    TEST_NOT_NAN,
    TEST_LT,
    TEST_GT_EQ,
    TEST_GT,
    TEST_LT_EQ,
    TEST_IN, /* also stands for "eq" */
    TEST_NOT_IN,
    TEST_STARTS_WITH,
    TEST_NOT_STARTS_WITH,

    TEST_OPAQUE, /* the client must apply it, and it rules out no file */
};

/* Of a column, a transform of one, or a partition field. */
struct test {
    enum operation operation;
    struct type type;
    const struct value *values; /* in order */
    size_t count;
};

struct filter {
    struct test test;
    const struct filter *left, *right; /* of ALL_OF and ANY_OF */

    const struct field *column; /* of a test that is not opaque */
    struct transform transform;
    bool
        is_widened; /* the test passes values that the client may not, so it cannot show that all rows pass */
    struct slice json; /* of any test: as it was asked, in the form that every client reads */
};

static inline enum operation operation_opposite(enum operation operation)
{
    return operation ^ 1U;
}

/* Takes both of the specification's forms. The result borrows from the tree and the schema. */
const struct filter *filter_parse(struct arena *arena, const json_t *json, const struct schema *schema,
                                  bool is_case_sensitive, struct error *err) MUST_CHECK;

/* ERR_BAD_REQUEST if there is none. */
const struct field *filter_find_column(const struct schema *schema, const char *name, bool is_case_sensitive,
                                       struct error *err) MUST_CHECK;

/* Puts values in order. */
void values_sort(const struct type *type, struct value *values, size_t count);
