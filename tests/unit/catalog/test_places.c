#include "catalog/places.h"

#include "unit.h"

static void different_namespaces_get_different_safe_folders(void **state)
{
    struct error err;
    assert_string_equal(place_for_namespace(*state, "s3://b/w",
                                            "Sales\x1f"
                                            "eu-1",
                                            &err),
                        "s3://b/w/Sales/eu-1");
    assert_string_equal(place_for_namespace(*state, "file:///", "a", &err), "file:///a");

    const char *const alike[] = {"a_b", "a b", "a.b", "a/b", "a*b"};
    for (size_t i = 0; i < COUNT_OF(alike); i++) {
        const char *place = place_for_namespace(*state, "/w", alike[i], &err);
        assert_true(text_starts_with(place, "/w/a_b"));
        for (size_t j = 0; j < i; j++)
            assert_string_not_equal(place, place_for_namespace(*state, "/w", alike[j], &err));
    }
}

static void a_file_is_numbered_after_the_one_before(void **state)
{
    const char *const cases[][2] = {
        {NULL, "/t/metadata/00000-"},
        {"/x/00009-a.metadata.json", "/t/metadata/00010-"},
        {"/x/99999-a.metadata.json", "/t/metadata/100000-"},
        {"/7-x/v3.metadata.json", "/t/metadata/00000-"},
        {"/x/99999999999999999999-a.metadata.json", "/t/metadata/00000-"},
    };
    struct error err;
    struct uuid id = uuid_random();
    struct document document = {.location = "/t", .properties = &(struct properties){0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_true(text_starts_with(
            place_for_metadata_file(*state, &document, cases[i][0], &id, false, &err), cases[i][1]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(different_namespaces_get_different_safe_folders),
        arena_test(a_file_is_numbered_after_the_one_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
