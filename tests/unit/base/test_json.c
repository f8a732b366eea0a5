#include "base/json/read.h"
#include "base/json/write.h"

#include "unit.h"

static void a_document_is_written_as_it_was_read(void **state)
{
    const char *text =
        "{\"z\":[-9223372036854775808,0.1,100.0,1e+300,{},[]],\"a\":\"\\\"\\\\\\n\\u0001[\",\"b\":null,\"c\":false}";
    struct error err;
    const json_t *tree = json_parse(*state, slice_of(text), &err);
    assert_ok(tree, err);
    assert_string_equal(json_to_text(*state, tree, &err), text);
}

static void bytes_that_are_not_utf8_are_replaced(void **state)
{
    struct error err;
    struct buf out = buf_start(*state, &err);
    json_write_string(&out, NULL, "a\xff\xc3\xa9");
    assert_string_equal(buf_finish(&out), "\"a\\ufffd\xc3\xa9\"");
}

static void faults_in_members_are_named(void **state)
{
    struct error err;
    const json_t *object = json_parse(
        *state, slice_of("{\"n\":null,\"big\":2147483648,\"map\":{\"k\":1},\"list\":[\"a\",2]}"), &err);
    int32_t number = 7;
    json_t *child;
    assert_ok(json_get_int32(object, "n", OPTIONAL, &number, &err), err);
    assert_int_equal(number, 7);
    assert_refused(json_get_int32(object, "n", REQUIRED, &number, &err), err, ERR_BAD_REQUEST,
                   "'n' is missing");
    assert_refused(json_get_int32(object, "big", REQUIRED, &number, &err), err, ERR_BAD_REQUEST,
                   "'big' must fit in 32 bits");
    assert_refused(json_get_string_map(object, "map", REQUIRED, &child, &err), err, ERR_BAD_REQUEST,
                   "map: 'k' must be a string, not an integer");
    assert_refused(json_get_string_array(object, "list", REQUIRED, &child, &err), err, ERR_BAD_REQUEST,
                   "list[1]");
}

static void a_tree_counts_against_the_budget_before_it_is_built(void **state)
{
    struct error err;
    struct buf text = buf_start(*state, &err);
    json_open_array(&text, NULL);
    for (int i = 0; i < 10000; i++)
        json_write_raw(&text, NULL, slice_of("{}"));
    json_close_array(&text);

    struct budget budget = {.limit = 20 * text.len};
    SCOPED(arena_free) struct arena *arena = arena_new(&budget, &err);
    size_t parsed_before = json_parsed_bytes();
    assert_refused(json_parse(arena, slice_of(buf_finish(&text)), &err), err, ERR_TOO_LARGE,
                   "--memory-budget");
    assert_int_equal(json_parsed_bytes(), parsed_before);
}

static void every_byte_is_written_alike_wherever_it_stands(void **state)
{
    struct error err;
    for (int byte = 0; byte <= UINT8_MAX; byte++) {
        struct buf alone = buf_start(*state, &err);
        json_write_slice(&alone, NULL, (struct slice){&(char){(char)byte}, 1});
        for (size_t place = 0; place < 19; place++) {
            char text[] = "!!!!!!!!!!!!!!!!!!!";
            text[place] = (char)byte;
            struct buf among = buf_start(*state, &err);
            json_write_slice(&among, NULL, (struct slice){text, sizeof text - 1});
            assert_int_equal(among.len, alone.len + sizeof text - 2);
            assert_memory_equal(among.data + 1 + place, alone.data + 1, alone.len - 2);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(every_byte_is_written_alike_wherever_it_stands),
        arena_test(a_document_is_written_as_it_was_read),
        arena_test(bytes_that_are_not_utf8_are_replaced),
        arena_test(faults_in_members_are_named),
        arena_test(a_tree_counts_against_the_budget_before_it_is_built),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
