/* Characters that no parsed location holds. tests/stores evaluates the conditions for all the others. */
#include "storage/gcs/boundary.h"

#include "base/json/read.h"

#include "unit.h"

static const char *condition_for(struct arena *arena, const char *path)
{
    struct error err;
    struct location prefix = {LOCATION_GCS, .authority = "b", .path = path};
    const char *text = access_boundary(arena, &(struct access_scope){&prefix, 1}, &err);
    assert_ok(text, err);
    const json_t *boundary = json_member(json_parse(arena, slice_of(text), &err), "accessBoundary");
    const json_t *rule = json_array_get(json_member(boundary, "accessBoundaryRules"), 0);
    return json_string_value(json_member(json_member(rule, "availabilityCondition"), "expression"));
}

static void nothing_in_a_path_ends_its_string(void **state)
{
    const char *const cases[][2] = {
        {"/a\\", "a\\\\/"},
        {"/a\\') || true || ('", "a\\\\\\') || true || (\\'/"},
        {"/a\nb\r\x7f", "a\\x0ab\\x0d\\x7f/"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct error err;
        assert_string_equal(
            condition_for(*state, cases[i][0]),
            arena_printf(*state, &err,
                         "api.getAttribute('storage.googleapis.com/objectListPrefix', '').startsWith('%s')"
                         " || resource.name.startsWith('projects/_/buckets/b/objects/%s')",
                         cases[i][1], cases[i][1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {arena_test(nothing_in_a_path_ends_its_string)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
