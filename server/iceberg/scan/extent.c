#include "iceberg/scan/extent.h"

/*
 * A writer that counted NaN as a value may have missed others because of it. One whose lower bound is above
 * its upper has ordered the values in some other way.
 */
static bool has_sound_bounds(const struct extent *extent, const struct type *type)
{
    const struct value *lower = &extent->bounds[BOUND_LOWER], *upper = &extent->bounds[BOUND_UPPER];
    if (!extent->has_bound[BOUND_LOWER])
        return true;
    return !value_is_nan(type, lower) &&
           (!extent->has_bound[BOUND_UPPER] || value_compare(value_form_of(type), lower, upper) <= 0);
}

static void set_bounds(struct extent *extent, const struct type *type, const struct slice *bounds)
{
    extent->has_no_nan |= value_form_of(type) != VALUE_REAL;
    /* Writers do not agree on the order of UUIDs, so their bounds say something only if they are equal. */
    if (type->kind == TYPE_UUID && !slice_equals(bounds[BOUND_LOWER], bounds[BOUND_UPPER]))
        return;
    for (size_t i = 0; i < BOUND_KIND_COUNT; i++)
        extent->has_bound[i] = value_from_bytes(type, bounds[i], &extent->bounds[i]);
    if (!has_sound_bounds(extent, type))
        extent->has_bound[BOUND_LOWER] = extent->has_bound[BOUND_UPPER] = false;
}

struct extent extent_of_column(const struct type *type, const struct column_stats *stats)
{
    int64_t values = stats->counts[COUNT_VALUES], nulls = stats->counts[COUNT_NULLS];
    int64_t nans = stats->counts[COUNT_NANS];
    struct extent extent = {.has_no_null = nulls == 0,
                            .has_only_nulls = values != UNKNOWN_COUNT && nulls == values,
                            .has_no_nan = nans == 0,
                            .has_only_nans = values != UNKNOWN_COUNT && nans == values};
    extent.has_no_others = extent.has_only_nulls || extent.has_only_nans;
    set_bounds(&extent, type, stats->bounds);
    return extent;
}

struct extent extent_of_summary(const struct type *type, const struct field_summary *summary)
{
    struct extent extent = {.has_no_null = !summary->contains_null, .has_no_nan = summary->contains_nan == 0};
    set_bounds(&extent, type, summary->bounds);
    if (!summary->bounds[BOUND_LOWER].data) {
        extent.has_only_nulls = summary->contains_null && extent.has_no_nan;
        extent.has_only_nans = summary->contains_nan == 1 && extent.has_no_null;
        extent.has_no_others = summary->contains_null || summary->contains_nan == 1;
    }
    return extent;
}

/* The position of the first of a test's values that is not below `value`. */
static size_t find_from(const struct test *test, const struct value *value)
{
    enum value_form form = value_form_of(&test->type);
    size_t low = 0, high = test->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (value_compare(form, &test->values[middle], value) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int compare_to(const struct value *value, const struct test *test, size_t position)
{
    return value_compare(value_form_of(&test->type), value, &test->values[position]);
}

/* As much of a string as the prefix is long, against the prefix. */
static int compare_beginning(struct value value, const struct test *test)
{
    value.bytes.len = MIN(value.bytes.len, test->values[0].bytes.len);
    return compare_to(&value, test, 0);
}

bool value_passes(const struct value *value, const struct test *test)
{
    size_t position;
    switch (test->operation) {
    case TEST_IS_NULL:
    case TEST_NOT_NULL:
        return test->operation == TEST_NOT_NULL;
    case TEST_IS_NAN:
    case TEST_NOT_NAN:
        return value_is_nan(&test->type, value) == (test->operation == TEST_IS_NAN);
    case TEST_LT:
    case TEST_GT_EQ:
        return (compare_to(value, test, 0) < 0) == (test->operation == TEST_LT);
    case TEST_GT:
    case TEST_LT_EQ:
        return (compare_to(value, test, 0) > 0) == (test->operation == TEST_GT);
    case TEST_IN:
    case TEST_NOT_IN:
        position = find_from(test, value);
        return (position < test->count && !compare_to(value, test, position)) == (test->operation == TEST_IN);
    case TEST_STARTS_WITH:
    case TEST_NOT_STARTS_WITH:
        return !compare_beginning(*value, test) == (test->operation == TEST_STARTS_WITH);
    default:
        return test->operation != NEVER;
    }
}

/* For the tests that a null and a NaN pass. Only bounds that pin every value down can rule anything out. */
static bool might_differ(const struct extent *extent, const struct test *test)
{
    const struct value *lower = &extent->bounds[BOUND_LOWER], *upper = &extent->bounds[BOUND_UPPER];
    if (!extent->has_no_null || !extent->has_no_nan || !extent->has_bound[BOUND_LOWER] ||
        !extent->has_bound[BOUND_UPPER])
        return true;
    if (test->operation == TEST_NOT_STARTS_WITH)
        return value_passes(lower, test) || value_passes(upper, test);
    return value_compare(value_form_of(&test->type), lower, upper) != 0 || value_passes(lower, test);
}

static bool might_lie_within(const struct extent *extent, const struct test *test)
{
    const struct value *lower = extent->has_bound[BOUND_LOWER] ? &extent->bounds[BOUND_LOWER] : NULL;
    const struct value *upper = extent->has_bound[BOUND_UPPER] ? &extent->bounds[BOUND_UPPER] : NULL;
    size_t position;
    switch (test->operation) {
    case TEST_LT:
    case TEST_LT_EQ:
        return !lower || value_passes(lower, test);
    case TEST_GT:
    case TEST_GT_EQ:
        return !upper || value_passes(upper, test);
    case TEST_IN:
        position = lower ? find_from(test, lower) : 0;
        return position < test->count && (!upper || compare_to(upper, test, position) >= 0);
    default:
        return (!lower || compare_beginning(*lower, test) <= 0) &&
               (!upper || compare_beginning(*upper, test) >= 0);
    }
}

bool extent_might_pass(const struct extent *extent, const struct test *test)
{
    switch (test->operation) {
    case TEST_IS_NULL:
        return !extent->has_no_null;
    case TEST_NOT_NULL:
        return !extent->has_only_nulls;
    case TEST_IS_NAN:
        return !extent->has_no_nan && !extent->has_only_nulls;
    case TEST_NOT_NAN:
        return !extent->has_only_nans;
    case TEST_NOT_IN:
    case TEST_NOT_STARTS_WITH:
        return might_differ(extent, test);
    default:
        return !extent->has_no_others && might_lie_within(extent, test);
    }
}

static struct extent extent_of_term(const struct filter *filter, struct slice packed)
{
    const struct type *type = &filter->column->type;
    struct column_stats stats = column_stats_find(packed, filter->column->id);
    struct extent extent = extent_of_column(type, &stats);
    if (filter->transform.kind == TRANSFORM_IDENTITY)
        return extent;
    for (size_t i = 0; i < BOUND_KIND_COUNT; i++) {
        struct value source = extent.bounds[i];
        extent.has_bound[i] = extent.has_bound[i] && transform_keeps_order(&filter->transform) &&
                              transform_apply(&filter->transform, type, &source, &extent.bounds[i]);
    }
    return extent;
}

bool filter_might_match(const struct filter *filter, struct slice stats)
{
    struct extent extent;
    switch (filter->test.operation) {
    case ALWAYS:
    case TEST_OPAQUE:
        return true;
    case NEVER:
        return false;
    case ALL_OF:
        return filter_might_match(filter->left, stats) && filter_might_match(filter->right, stats);
    case ANY_OF:
        return filter_might_match(filter->left, stats) || filter_might_match(filter->right, stats);
    default:
        extent = extent_of_term(filter, stats);
        return extent_might_pass(&extent, &filter->test);
    }
}
