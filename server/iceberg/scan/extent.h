/*
 * What is known of the values that a column or partition field has somewhere, and whether any might pass
 * a test. Every doubt ends in "might", so no file with a matching row is ever ruled out.
 */
#pragma once

#include "iceberg/manifest/manifest.h"
#include "iceberg/scan/filter.h"

struct extent {
    bool has_no_null, has_only_nulls;
    bool has_no_nan, has_only_nans;
    bool has_no_others; /* than nulls and NaNs */
    bool has_bound[BOUND_KIND_COUNT];
    struct value bounds[BOUND_KIND_COUNT];
};

/* These borrow from their input. */
struct extent extent_of_column(const struct type *type, const struct column_stats *stats);
struct extent extent_of_summary(const struct type *type, const struct field_summary *summary);

bool extent_might_pass(const struct extent *extent, const struct test *test);

/* Exactly, for a value that is not null. */
bool value_passes(const struct value *value, const struct test *test);

/* Whether a file with these packed statistics might hold a row that passes. */
bool filter_might_match(const struct filter *filter, struct slice stats);
