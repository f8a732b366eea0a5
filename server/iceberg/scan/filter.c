#include "iceberg/scan/filter.h"

#include "iceberg/members.h"
#include "iceberg/scan/operand.h"
#include "iceberg/scan/term.h"

#include <stdlib.h>

enum operands {
    NO_OPERAND,
    ONE_OPERAND,
    MANY_OPERANDS,
};

static const struct test_kind {
    const char *name;
    enum operation operation;
    enum operands operands;
    const char *mirrored; /* what it is with its sides exchanged, if anything */
} test_kinds[] = {
    {"is-null", TEST_IS_NULL},
    {"not-null", TEST_NOT_NULL},
    {"is-nan", TEST_IS_NAN},
    {"not-nan", TEST_NOT_NAN},
    {"lt", TEST_LT, ONE_OPERAND, "gt"},
    {"lt-eq", TEST_LT_EQ, ONE_OPERAND, "gt-eq"},
    {"gt", TEST_GT, ONE_OPERAND, "lt"},
    {"gt-eq", TEST_GT_EQ, ONE_OPERAND, "lt-eq"},
    {"eq", TEST_IN, ONE_OPERAND, "eq"},
    {"not-eq", TEST_NOT_IN, ONE_OPERAND, "not-eq"},
    {"starts-with", TEST_STARTS_WITH, ONE_OPERAND},
    {"not-starts-with", TEST_NOT_STARTS_WITH, ONE_OPERAND},
    {"in", TEST_IN, MANY_OPERANDS},
    {"not-in", TEST_NOT_IN, MANY_OPERANDS},
};

struct parser {
    struct arena *arena;
    const struct schema *schema;
    bool is_case_sensitive;
    struct error *err;
};

/* A test as it was asked. */
struct question {
    const struct test_kind *kind;
    struct term term;
    const json_t *operands; /* one, or an array of them */
};

static const struct filter always = {{ALWAYS}}, never = {{NEVER}};

static const struct test_kind *find_test_kind(const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(test_kinds); i++)
        if (slice_is_nocase(slice_of(name), test_kinds[i].name))
            return &test_kinds[i];
    return NULL;
}

const struct field *filter_find_column(const struct schema *schema, const char *name, bool is_case_sensitive,
                                       struct error *err)
{
    const struct field *field =
        (is_case_sensitive ? schema_find_name : schema_find_name_nocase)(schema, name);
    if (!field)
        error_set(err, ERR_BAD_REQUEST, "the table has no column '%.200s'", name);
    return field;
}

static int compare_values(const void *a, const void *b, void *type)
{
    return value_compare(value_form_of(type), a, b);
}

void values_sort(const struct type *type, struct value *values, size_t count)
{
    qsort_r(values, count, sizeof *values, compare_values, (void *)type);
}

static size_t count_operands(const struct question *question)
{
    return question->kind->operands == MANY_OPERANDS ? json_array_size(question->operands)
                                                     : question->kind->operands == ONE_OPERAND;
}

static const json_t *given_at(const struct question *question, size_t position)
{
    return question->kind->operands == MANY_OPERANDS ? json_array_get(question->operands, position)
                                                     : question->operands;
}

static const json_t *operand_at(const struct question *question, size_t position)
{
    return literal_of(given_at(question, position));
}

/* The newer form may have its literal on either side, or none at all. */
static bool read_question(const struct parser *parser, const json_t *json, struct question *question)
{
    const json_t *subject = json_member(json, "term"), *operand = json_object_get(json, "value");
    if (question->kind->operands == MANY_OPERANDS) {
        operand = json_member(json, "values");
        operand = json_is_object(operand) ? json_member(operand, "values") : operand;
        if (!json_expect_array(operand, "'values'", parser->err))
            return false;
    }
    bool is_old_form = subject != NULL;
    if (!is_old_form)
        subject = json_member(json, question->kind->operands == ONE_OPERAND ? "left" : "child");
    if (!is_old_form && question->kind->operands == ONE_OPERAND)
        operand = json_member(json, "right");
    if (!subject || (question->kind->operands && !operand))
        return fail(parser->err, ERR_BAD_REQUEST, "'%s' lacks its %s", question->kind->name,
                    subject ? "'value'" : "'term'");

    bool is_mirrored = !is_old_form && literal_of(subject) && question->kind->mirrored;
    question->operands = is_mirrored ? subject : operand;
    if (is_mirrored) {
        question->kind = find_test_kind(question->kind->mirrored);
        subject = operand;
    }
    if (!is_old_form &&
        (literal_of(subject) || (question->kind->operands == ONE_OPERAND && !operand_at(question, 0))))
        return true;
    return term_read(parser->arena, subject, parser->schema, &question->term, parser->err);
}

/*
 * A null stands for an infinity of either sign; see bind_operands. PyIceberg cannot read it back, and does
 * not apply residuals. NaN, which no client can compare with, keeps others from applying a wrong one.
 */
static void write_operand(struct buf *out, const char *key, const json_t *operand)
{
    if (operand)
        json_write_tree(out, key, operand);
    else
        json_write_string(out, key, "NaN");
}

static bool write_question(const struct parser *parser, const json_t *json, const struct question *question,
                           bool is_negated, struct slice *text)
{
    struct buf out = buf_start(parser->arena, parser->err);
    if (is_negated) {
        json_open_object(&out, NULL);
        json_write_string(&out, "type", "not");
    }
    if (question->term.name) {
        bool has_many = question->kind->operands == MANY_OPERANDS;
        json_open_object(&out, is_negated ? "child" : NULL);
        json_write_string(&out, "type", question->kind->name);
        term_write(&out, "term", &question->term);
        if (has_many)
            json_open_array(&out, "values");
        for (size_t i = 0; i < count_operands(question); i++)
            write_operand(&out, has_many ? NULL : "value", operand_at(question, i));
        if (has_many)
            json_close_array(&out);
        json_close_object(&out);
    } else {
        json_write_tree(&out, is_negated ? "child" : NULL, json);
    }
    if (is_negated)
        json_close_object(&out);
    return buf_finish_slice(&out, text);
}

static bool is_repeated(const struct field *field)
{
    for (field = field->parent; field; field = field->parent)
        if (field->type.kind != TYPE_STRUCT)
            return true;
    return false;
}

static bool can_be_null(const struct filter *filter)
{
    for (const struct field *field = filter->column; field; field = field->parent)
        if (!field->required)
            return true;
    return filter->transform.kind >= TRANSFORM_VOID;
}

static bool check_applies(const struct question *question, const struct test *test, struct error *err)
{
    bool applies = question->kind->operation < TEST_STARTS_WITH ||
                   (value_form_of(&test->type) == VALUE_BYTES && test->type.kind != TYPE_UUID);
    return applies || fail(err, ERR_BAD_REQUEST, "'%s' does not apply to the type %s", question->kind->name,
                           type_kind_name(test->type.kind));
}

/* For an operand that no value equals. A test that every value passes may still fail a null. */
static enum operation settle(enum operation operation, enum operand_fit fit)
{
    bool wants_less = operation == TEST_LT || operation == TEST_LT_EQ;
    if (fit == OPERAND_UNCERTAIN)
        return TEST_OPAQUE;
    if (operation == TEST_IN || operation == TEST_NOT_IN)
        return operation;
    return wants_less == (fit == OPERAND_BELOW_ALL) ? NEVER : TEST_OPAQUE;
}

/* For an operand that clients may take for either of two values. The test then passes what either would. */
static size_t widen(enum operation operation, struct value low, struct value high, struct value *values)
{
    values[0] = operation == TEST_LT || operation == TEST_LT_EQ ? high : low;
    values[1] = high;
    return operation == TEST_IN ? 2 : operation != TEST_NOT_IN;
}

/* Iceberg orders -0.0 before 0.0, but engines find the two equal. */
static bool equals_both_zeros(const struct test *test, const struct value *value)
{
    return value_form_of(&test->type) == VALUE_REAL && value->real == 0 &&
           (test->operation == TEST_IN || test->operation == TEST_LT_EQ || test->operation == TEST_GT_EQ);
}

static bool bind_operands(const struct parser *parser, const struct question *question, struct filter *filter)
{
    struct test *test = &filter->test;
    struct value *values =
        arena_array(parser->arena, struct value, 2 * count_operands(question), parser->err);
    if (!(test->values = values))
        return false;
    enum operation asked = test->operation;
    for (size_t i = 0; i < count_operands(question); i++) {
        const json_t *operand = operand_at(question, i);
        struct value value = {0};
        enum operand_fit fit = OPERAND_UNCERTAIN;
        /* JSON has no infinity, and PyIceberg sends null for it. */
        bool is_infinite = json_is_null(given_at(question, i)) && value_form_of(&test->type) == VALUE_REAL;
        if (!operand && !is_infinite)
            return fail(parser->err, ERR_BAD_REQUEST, "'%s' takes literals that are not null",
                        question->kind->name);
        if (operand && !operand_read(parser->arena, operand, &test->type, &value, &fit, parser->err))
            return false;

        struct value *next = &values[test->count];
        filter->is_widened |= fit == OPERAND_BETWEEN;
        if (fit == OPERAND_BETWEEN)
            test->count += widen(asked, value, (struct value){.integer = value.integer + 1}, next);
        else if (fit == OPERAND_EXACT && equals_both_zeros(test, &value))
            test->count += widen(asked, (struct value){.real = -0.0}, (struct value){.real = 0.0}, next);
        else if (fit == OPERAND_EXACT)
            values[test->count++] = value;
        else if (test->operation == asked)
            test->operation = settle(asked, fit);
    }
    values_sort(&test->type, values, test->count);
    if (test->operation == TEST_IN && !test->count)
        test->operation = NEVER;
    /* Java orders UUIDs as signed numbers, and everything else as bytes. */
    if (test->type.kind == TYPE_UUID && asked >= TEST_LT && asked <= TEST_LT_EQ)
        test->operation = TEST_OPAQUE;
    return true;
}

static bool bind(const struct parser *parser, const struct question *question, struct filter *filter)
{
    struct test *test = &filter->test;
    filter->transform = question->term.transform;
    if (!(filter->column = filter_find_column(parser->schema, question->term.name, parser->is_case_sensitive,
                                              parser->err)))
        return false;
    test->type = transform_result_type(&filter->transform, &filter->column->type);
    if ((filter->transform.kind != TRANSFORM_IDENTITY &&
         !transform_check_source(&filter->transform, parser->schema, filter->column->id, parser->err)) ||
        !check_applies(question, test, parser->err) || !bind_operands(parser, question, filter))
        return fail_within(parser->err, "column '%.200s'", question->term.name);

    if (is_repeated(filter->column) || filter->transform.kind >= TRANSFORM_VOID)
        test->operation = TEST_OPAQUE;
    else if ((test->operation == TEST_IS_NULL || test->operation == TEST_NOT_NULL) && !can_be_null(filter))
        test->operation = test->operation == TEST_IS_NULL ? NEVER : ALWAYS;
    else if ((test->operation == TEST_IS_NAN || test->operation == TEST_NOT_NAN) &&
             value_form_of(&test->type) != VALUE_REAL)
        test->operation = test->operation == TEST_IS_NAN ? NEVER : ALWAYS;
    return true;
}

static const struct filter *parse_test(const struct parser *parser, const json_t *json, const char *type,
                                       bool is_negated)
{
    struct question question = {find_test_kind(type)};
    if (!question.kind) {
        error_set(parser->err, ERR_BAD_REQUEST, "'%.100s' is not a type of expression", type);
        return NULL;
    }
    struct filter *filter = arena_make(parser->arena, struct filter, parser->err);
    if (!filter || !read_question(parser, json, &question))
        return NULL;
    enum operation operation = question.kind->operation;
    filter->test.operation = !question.term.name ? TEST_OPAQUE
                             : is_negated        ? operation_opposite(operation)
                                                 : operation;
    bool ok = (!question.term.name || bind(parser, &question, filter)) &&
              write_question(parser, json, &question, is_negated, &filter->json);
    return ok ? filter : NULL;
}

static const struct filter *parse(const struct parser *parser, const json_t *json, const char *what,
                                  bool is_negated);

static const struct filter *parse_pair(const struct parser *parser, const json_t *json,
                                       enum operation operation, bool is_negated)
{
    struct filter pair = {{is_negated ? operation_opposite(operation) : operation}};
    if (!(pair.left = parse(parser, json_member(json, "left"), "'left'", is_negated)) ||
        !(pair.right = parse(parser, json_member(json, "right"), "'right'", is_negated)))
        return NULL;
    return arena_copy(parser->arena, &pair, sizeof pair, parser->err);
}

static const struct filter *parse(const struct parser *parser, const json_t *json, const char *what,
                                  bool is_negated)
{
    const char *type;
    if (json_is_boolean(literal_of(json)))
        return json_is_true(literal_of(json)) != is_negated ? &always : &never;
    if (!json_expect_object(json, what, parser->err) ||
        !json_get_string(json, "type", REQUIRED, &type, parser->err))
        return NULL;

    struct slice word = slice_of(type);
    if (slice_is_nocase(word, "true") || slice_is_nocase(word, "false"))
        return slice_is_nocase(word, "true") != is_negated ? &always : &never;
    if (slice_is_nocase(word, "not"))
        return parse(parser, json_member(json, "child"), "'child'", !is_negated);
    if (slice_is_nocase(word, "and") || slice_is_nocase(word, "or"))
        return parse_pair(parser, json, slice_is_nocase(word, "and") ? ALL_OF : ANY_OF, is_negated);
    return parse_test(parser, json, type, is_negated);
}

const struct filter *filter_parse(struct arena *arena, const json_t *json, const struct schema *schema,
                                  bool is_case_sensitive, struct error *err)
{
    return parse(&(struct parser){arena, schema, is_case_sensitive, err}, json, "the expression", false);
}
