#include "storage/pattern.h"

#include "unit.h"

static void the_fixed_part_ends_before_the_first_wildcard(void **state)
{
    const char *const cases[][3] = {
        {"s3a://b/src/2026-*.parquet", "s3a://b/src/", "2026-*.parquet"},
        {"gs://b/*/x/**", "gs://b/", "*/x/**"},
        {"/*", "/", "*"},
        {"file:/a//*//b/", "file:/a//", "*/b"},
        {"s3://b/src/", "s3://b/src", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct error err;
        struct pattern pattern;
        assert_ok(pattern_parse(*state, cases[i][0], &pattern, &err), err);
        assert_string_equal(pattern.fixed, cases[i][1]);
        assert_string_equal(pattern.rest ? pattern.rest : "", cases[i][2]);
    }
}

static void wildcards_match_names_that_are_not_hidden(void **state)
{
    (void)state;
    const struct {
        const char *pattern, *name;
        bool matches;
    } cases[] = {
        {"*", "a", true},
        {"*", "a/b", false},
        {"a*b*c", "abcbc", true},
        {"a*b*c", "abcb", false},
        {"a*", "a", true},
        {"[a]*", "a", false},
        {"*.parquet", "a.PARQUET", false},
        {"**", "a/b/c", true},
        {"**/c", "c", true},
        {"**/b/**/b/*", "b/a/b/b/c", true},
        {"*/**", "a", false},
        {"**", "a/", false},
        {"**", "a/_SUCCESS", false},
        {"**", "a/b_$folder$", false},
        {"b*", "b_$folder$", false},
        {"**", ".a/b", false},
        {"**", "_k=1/b", true},
        {"**", "a/_k=1", false},
        {"**/_*", "a/_b", true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (pattern_matches(cases[i].pattern, cases[i].name) != cases[i].matches)
            fail_msg("%s against %s", cases[i].pattern, cases[i].name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(the_fixed_part_ends_before_the_first_wildcard),
        arena_test(wildcards_match_names_that_are_not_hidden),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
