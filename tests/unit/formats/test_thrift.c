#include "formats/parquet/thrift.h"

#include "unit.h"

/* {1: i32 -2, 2: true, 3: "ab", 4: {1: i32 3}, 20: [i64 1, i64 64]}, encoded by hand from the specification.
 */
static const char sample[] = {0x15, 3, 0x11, 0x18, 2,    'a', 'b',    0x1c, 0x15,
                              6,    0, 0x09, 40,   0x26, 2,   '\x80', 1,    0};

static void fields_are_found_by_id(void **state)
{
    (void)state;
    struct thrift whole, fields[21], inner[2];
    assert_true(thrift_parse((struct slice){sample, sizeof sample}, &whole));
    thrift_split(whole, fields, COUNT_OF(fields));
    thrift_split(fields[4], inner, COUNT_OF(inner));
    assert_int_equal(thrift_integer(fields[1], 0), -2);
    assert_int_equal(thrift_integer(fields[2], 0), true);
    assert_true(slice_is(thrift_binary(fields[3]), "ab"));
    assert_int_equal(thrift_integer(inner[1], 0), 3);
    assert_int_equal(fields[5].type, THRIFT_ABSENT);

    struct thrift_items items = thrift_items(fields[20]);
    assert_int_equal(thrift_integer(thrift_next(&items), 0), 1);
    assert_int_equal(thrift_integer(thrift_next(&items), 0), 64);
    assert_int_equal(thrift_next(&items).type, THRIFT_ABSENT);
}

static void fields_are_written_back_as_they_were(void **state)
{
    struct error err;
    struct buf out = buf_start(*state, &err);
    struct thrift_writer writer = {&out};
    struct thrift whole, fields[21];
    assert_true(thrift_parse((struct slice){sample, sizeof sample}, &whole));
    thrift_split(whole, fields, COUNT_OF(fields));
    for (int id = 1; id < (int)COUNT_OF(fields); id++)
        thrift_write(&writer, id, fields[id]);
    thrift_close_struct(&writer);
    assert_int_equal(out.len, sizeof sample);
    assert_memory_equal(out.data, sample, sizeof sample);
}

static void a_struct_that_is_cut_off_is_refused(void **state)
{
    (void)state;
    struct thrift whole;
    for (size_t len = 0; len < sizeof sample; len++)
        assert_false(thrift_parse((struct slice){sample, len}, &whole));
}

static void deep_nesting_is_refused(void **state)
{
    (void)state;
    char nested[2001] = {0};
    struct thrift whole;
    memset(nested, 0x1c, sizeof nested / 2);
    assert_false(thrift_parse((struct slice){nested, sizeof nested}, &whole));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(fields_are_found_by_id),
        arena_test(fields_are_written_back_as_they_were),
        arena_test(a_struct_that_is_cut_off_is_refused),
        arena_test(deep_nesting_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
