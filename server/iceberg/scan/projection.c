#include "iceberg/scan/projection.h"

#include "base/json/write.h"
#include "iceberg/scan/extent.h"

/* What a partition's value must pass if a row in it passes a test, and if a row in it fails that test. */
struct implication {
    size_t position; /* of the partition field */
    struct test if_passed, if_failed;
};

struct projection {
    const struct filter *filter;
    const struct projection *left, *right;
    ARRAY(struct implication) implications;
};

static bool is_about_nulls(enum operation operation)
{
    return operation == TEST_IS_NULL || operation == TEST_NOT_NULL;
}

/* Java once rounded times before 1970 towards zero, so their files may lie in the next partition. */
static bool may_be_one_higher(const struct transform *transform, const struct type *source, wide_int period)
{
    return period < 0 && transform->kind >= TRANSFORM_YEAR &&
           !(transform->kind == TRANSFORM_DAY && source->kind == TYPE_DATE);
}

static bool project_set(struct arena *arena, const struct test *test, const struct transform *transform,
                        struct test *projected, struct error *err)
{
    struct value *values = arena_array(arena, struct value, 2 * test->count, err);
    if (!(projected->values = values))
        return false;
    for (size_t i = 0; i < test->count; i++) {
        struct value *value = &values[projected->count++];
        if (!transform_apply(transform, &test->type, &test->values[i], value))
            return true;
        if (may_be_one_higher(transform, &test->type, value->integer))
            values[projected->count++].integer = value->integer + 1;
    }
    values_sort(&projected->type, values, projected->count);
    projected->operation = TEST_IN;
    return true;
}

/* The result of a strict comparison is not strict, since its boundary's partition has other values too. */
static enum operation project_comparison(const struct test *test, const struct transform *transform,
                                         struct value *result)
{
    struct value boundary = test->values[0];
    bool wants_less = test->operation == TEST_LT || test->operation == TEST_LT_EQ;
    boundary.integer += (test->operation == TEST_GT) - (test->operation == TEST_LT);
    if (!transform_keeps_order(transform) || !transform_apply(transform, &test->type, &boundary, result))
        return ALWAYS;
    result->integer += wants_less && may_be_one_higher(transform, &test->type, result->integer);
    return wants_less ? TEST_LT_EQ : TEST_GT_EQ;
}

static enum operation project_prefix(const struct test *test, const struct transform *transform,
                                     struct value *result)
{
    if (transform->kind != TRANSFORM_TRUNCATE)
        return ALWAYS;
    result->bytes = bytes_truncate(&test->type, test->values[0].bytes, (size_t)transform->width);
    bool is_whole = result->bytes.len == test->values[0].bytes.len;
    return is_whole || test->operation == TEST_STARTS_WITH ? test->operation : ALWAYS;
}

static bool project(struct arena *arena, const struct filter *filter, struct test test,
                    const struct partition_column *column, struct test *projected, struct error *err)
{
    const struct transform *transform = &column->field->transform;
    if (is_about_nulls(test.operation) || text_equals(filter->transform.name, transform->name)) {
        *projected = test;
        return true;
    }
    *projected = (struct test){ALWAYS, transform_result_type(transform, &test.type)};
    if (filter->transform.kind != TRANSFORM_IDENTITY || test.operation == TEST_NOT_IN || !test.count)
        return true;
    if (test.operation == TEST_IN)
        return project_set(arena, &test, transform, projected, err);

    struct value *value = arena_make(arena, struct value, err);
    if (!(projected->values = value))
        return false;
    projected->count = 1;
    projected->operation =
        (test.operation >= TEST_STARTS_WITH ? project_prefix : project_comparison)(&test, transform, value);
    return true;
}

static bool add_implications(struct arena *arena, struct projection *projection,
                             const struct partitioning *partitioning, struct error *err)
{
    const struct filter *filter = projection->filter;
    struct test opposite = filter->test;
    opposite.operation = operation_opposite(opposite.operation);
    for (size_t i = 0; i < partitioning->spec.field_count; i++) {
        const struct partition_column *column = &partitioning->columns[i];
        const struct transform *transform = &column->field->transform;
        /* An older schema may have a date where the partition has become a timestamp. */
        struct type expected = transform_result_type(transform, &filter->column->type);
        if (column->field->source_id != filter->column->id || transform->kind >= TRANSFORM_VOID ||
            value_form_of(&expected) != value_form_of(&column->type) ||
            type_units_per_second(&expected) != type_units_per_second(&column->type))
            continue;
        struct implication implication = {i};
        if (!project(arena, filter, filter->test, column, &implication.if_passed, err) ||
            !project(arena, filter, opposite, column, &implication.if_failed, err) ||
            !array_append(arena, &projection->implications, implication, err))
            return false;
    }
    return true;
}

const struct projection *projection_new(struct arena *arena, const struct filter *filter,
                                        const struct partitioning *partitioning, struct error *err)
{
    struct projection *projection = arena_make(arena, struct projection, err);
    if (!projection)
        return NULL;
    projection->filter = filter;
    enum operation operation = filter->test.operation;
    bool ok = true;
    if (filter->left)
        ok = (projection->left = projection_new(arena, filter->left, partitioning, err)) &&
             (projection->right = projection_new(arena, filter->right, partitioning, err));
    else if (operation >= TEST_IS_NULL && operation != TEST_OPAQUE)
        ok = add_implications(arena, projection, partitioning, err);
    return ok ? projection : NULL;
}

typedef bool implication_check(const struct implication *implication, const void *subject);

static bool admits(const struct projection *projection, implication_check *check, const void *subject)
{
    enum operation operation = projection->filter->test.operation;
    if (operation == ALL_OF)
        return admits(projection->left, check, subject) && admits(projection->right, check, subject);
    if (operation == ANY_OF)
        return admits(projection->left, check, subject) || admits(projection->right, check, subject);
    for (size_t i = 0; i < projection->implications.count; i++) {
        const struct implication *implication = &projection->implications.items[i];
        if (implication->if_passed.operation != ALWAYS && !check(implication, subject))
            return false;
    }
    return operation != NEVER;
}

static bool summary_might_pass(const struct implication *implication, const void *subject)
{
    const struct manifest_file *file = subject;
    if (implication->position >= file->summary_count)
        return true;
    struct extent extent =
        extent_of_summary(&implication->if_passed.type, &file->summaries[implication->position]);
    return extent_might_pass(&extent, &implication->if_passed);
}

/* As in Java, a null comes before every value, and differs from each. */
static bool cell_might_pass(const struct implication *implication, const void *subject)
{
    const struct cell *cell = (const struct cell *)subject + implication->position;
    enum operation operation = implication->if_passed.operation;
    if (cell->is_null)
        return operation == TEST_IS_NULL || operation == TEST_NOT_NAN || operation == TEST_LT ||
               operation == TEST_LT_EQ || operation == TEST_NOT_IN || operation == TEST_NOT_STARTS_WITH;
    return !cell->is_known || value_passes(&cell->value, &implication->if_passed);
}

bool projection_admits_manifest(const struct projection *projection, const struct manifest_file *file)
{
    return admits(projection, summary_might_pass, file);
}

bool projection_admits_partition(const struct projection *projection, const struct cell *cells)
{
    return admits(projection, cell_might_pass, cells);
}

/* Engines differ on how nulls, NaNs and the two zeros compare, so that is left to them. */
static enum operation answer_test(const struct projection *projection, const struct cell *cells)
{
    enum operation operation = projection->filter->test.operation;
    for (size_t i = 0; i < projection->implications.count; i++) {
        const struct implication *implication = &projection->implications.items[i];
        const struct cell *cell = &cells[implication->position];
        if (is_about_nulls(operation))
            return cell->is_null == (operation == TEST_IS_NULL) ? ALWAYS : NEVER;
        if (!cell->is_known ||
            (value_form_of(&implication->if_passed.type) == VALUE_REAL && operation >= TEST_LT))
            continue;
        if (!value_passes(&cell->value, &implication->if_passed))
            return NEVER;
        if (!projection->filter->is_widened && !value_passes(&cell->value, &implication->if_failed))
            return ALWAYS;
    }
    return operation;
}

/* Appends nothing if the answer is ALWAYS or NEVER. */
static enum operation append_residual(struct buf *out, const struct projection *projection,
                                      const struct cell *cells)
{
    enum operation operation = projection->filter->test.operation;
    if (!projection->left) {
        if ((operation = answer_test(projection, cells)) > NEVER)
            buf_append_slice(out, projection->filter->json);
        return operation;
    }

    static const char between[] = ",\"right\":";
    enum operation decisive = operation == ALL_OF ? NEVER : ALWAYS;
    size_t start = out->len;
    buf_append_text(out, operation == ALL_OF ? "{\"type\":\"and\",\"left\":" : "{\"type\":\"or\",\"left\":");
    size_t left_start = out->len;
    enum operation left = append_residual(out, projection->left, cells);
    size_t left_len = out->len - left_start;
    if (left <= NEVER) {
        out->len = start;
        return left == decisive ? left : append_residual(out, projection->right, cells);
    }
    buf_append_text(out, between);
    enum operation right = append_residual(out, projection->right, cells);
    if (right > NEVER || out->failed) {
        buf_append_char(out, '}');
        return operation;
    }
    memmove(out->data + start, out->data + left_start, left_len);
    out->len = start + (right == decisive ? 0 : left_len);
    return right == decisive ? right : left;
}

void projection_write_residual(struct buf *out, const char *key, const struct projection *projection,
                               const struct cell *cells)
{
    json_write_raw(out, key, slice_of(""));
    enum operation answer = append_residual(out, projection, cells);
    if (answer <= NEVER)
        buf_append_text(out, answer == ALWAYS ? "true" : "false");
}
