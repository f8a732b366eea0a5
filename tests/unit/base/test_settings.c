#include "base/process/settings.h"

#include "unit.h"

#include <stdlib.h>

struct values {
    size_t size;
    int64_t wait_ms;
    int colour;
    struct text_list places;
};

static const struct setting rows[] = {
    {"unit-size", SETTING_SIZE, offsetof(struct values, size), "SIZE", "2KB", "1B", "1GB"},
    {"unit-wait", SETTING_DURATION, offsetof(struct values, wait_ms), "DURATION", "1m", "1s", "1d"},
    {"unit-colour", SETTING_CHOICE, offsetof(struct values, colour), "red|green"},
    {"unit-place", SETTING_LIST, offsetof(struct values, places), "PLACE"},
};

#define PARSE_BY(table, values, ...) \
    settings_parse(*state, table, (char *const *)(const char *[]){__VA_ARGS__, NULL}, values, &err)
#define PARSE(...) PARSE_BY(((struct setting_table){rows, COUNT_OF(rows)}), __VA_ARGS__)

static void a_flag_beats_a_variable_which_beats_the_default(void **state)
{
    struct error err;
    struct values values = {0};
    setenv("GROWLER_UNIT_WAIT", "2h", true);
    setenv("GROWLER_UNIT_PLACE", "a,b", true);
    assert_ok(PARSE(&values, "--unit-place=c,d", "--unit-place", "e"), err);
    assert_int_equal(values.size, 2048);
    assert_int_equal(values.wait_ms, 7200000);
    assert_true(values.colour == -1);
    assert_int_equal(values.places.count, 2);
    assert_string_equal(values.places.items[0], "c,d");
}

static void a_bad_value_is_refused_by_name(void **state)
{
    const char *const cases[][2] = {
        {"--unit-size=2GB", "--unit-size: '2GB' is not a size"},
        {"--unit-size=9999999999999GB", "from 1B to 1GB"},
        {"--unit-wait=5", "--unit-wait: '5' is not a duration"},
        {"--unit-colour=blue", "red|green"},
        {"--unit-size", "--unit-size needs a value"},
        {"--unit-size-file=x", "unknown flag --unit-size-file;"},
    };
    struct error err;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(PARSE(&(struct values){0}, cases[i][0]), err, ERR_BAD_REQUEST, cases[i][1]);
}

struct operands {
    const char *first;
    struct text_list rest;
    bool is_on;
};

SETTING_TABLE(variadic,
              {"first", SETTING_ARGUMENT, offsetof(struct operands, first), "FIRST", .has_no_variable = true},
              {"rest", SETTING_ARGUMENTS, offsetof(struct operands, rest), "REST", .has_no_variable = true},
              {"on", SETTING_SWITCH, offsetof(struct operands, is_on), .has_no_variable = true});

static void the_last_row_takes_all_other_arguments(void **state)
{
    struct error err;
    struct operands values = {0};
    assert_ok(PARSE_BY(variadic, &values, "a", "b,c", "--on", "--", "--on", "--"), err);
    assert_true(values.is_on);
    assert_string_equal(values.first, "a");
    assert_int_equal(values.rest.count, 3);
    assert_string_equal(values.rest.items[0], "b,c");
    assert_string_equal(values.rest.items[1], "--on");
    assert_string_equal(values.rest.items[2], "--");
    assert_refused(PARSE_BY(variadic, &values, "a", "--"), err, ERR_BAD_REQUEST, "REST is missing");
    assert_refused(PARSE_BY(variadic, &values, "a", "--rest=b"), err, ERR_BAD_REQUEST, "unknown flag --rest");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(a_flag_beats_a_variable_which_beats_the_default),
        arena_test(a_bad_value_is_refused_by_name),
        arena_test(the_last_row_takes_all_other_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
