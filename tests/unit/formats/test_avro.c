#include "formats/avro/avro_write.h"
#include "formats/avro/records.h"

#include "unit.h"

static const struct {
    int64_t number;
    const char *text;
} rows[] = {{0, ""}, {-1, NULL}, {INT64_MIN, "a"}, {INT64_MAX, "Å"}};

static void write_row(struct avro_writer *writer, const void *context, size_t index)
{
    (void)context;
    size_t row = writer->describes ? 0 : index % COUNT_OF(rows);
    avro_write_long(writer, (struct avro_field){1, "number", REQUIRED}, rows[row].number);
    avro_open_record(writer, (struct avro_field){2, "inner", REQUIRED});
    avro_write_text(writer, (struct avro_field){3, "text", OPTIONAL}, rows[row].text);
    avro_close_record(writer);
}

static struct slice write_rows(struct arena *arena, size_t count)
{
    struct container_property property = {slice_of("key"), slice_of("value")};
    struct slice bytes;
    struct error err;
    assert_ok(avro_write_file(arena, &(struct avro_file){"row", write_row, NULL, count, &property, 1}, &bytes,
                              &err),
              err);
    return bytes;
}

static void assert_row(struct datum record, size_t row)
{
    int64_t number = 1;
    struct slice text = {0};
    assert_true(datum_to_integer(datum_field(record, 1), &number));
    assert_int_equal(number, rows[row].number);
    assert_int_equal(datum_to_bytes(datum_field(datum_field(record, 2), 3), &text), rows[row].text != NULL);
    assert_true(!rows[row].text || slice_is(text, rows[row].text));
    assert_null(datum_field(record, 3).shape);
}

/* Checks each record that it can read. */
static bool read_rows(struct arena *arena, struct slice bytes, size_t max_len, size_t *count,
                      struct error *err)
{
    struct container *container = arena_make(arena, struct container, err);
    if (!container || !container_open(arena, bytes, container, err))
        return false;
    assert_true(slice_is(container_property(container, "key"), "value"));
    struct records *records = records_open(arena, container, max_len, FIXED_AS_SPECIFIED, err);
    *count = 0;
    for (struct datum record; records && records_next(records, &record, err); ++*count) {
        if (!record.shape)
            return true;
        assert_row(record, *count % COUNT_OF(rows));
    }
    return false;
}

static void records_read_back_by_field_id(void **state)
{
    static const size_t counts[] = {0, 1, 30000};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        struct error err;
        size_t count = 0;
        assert_ok(read_rows(*state, write_rows(*state, counts[i]), SIZE_MAX, &count, &err), err);
        assert_int_equal(count, counts[i]);
    }
}

static void a_cut_is_noticed_unless_it_falls_between_blocks(void **state)
{
    struct slice bytes = write_rows(*state, COUNT_OF(rows));
    size_t header_len = write_rows(*state, 0).len;
    while (bytes.len--) {
        struct error err;
        size_t count;
        bool is_read = read_rows(*state, bytes, SIZE_MAX, &count, &err);
        assert_int_equal(is_read, bytes.len == header_len);
        assert_true(is_read || err.kind == ERR_BAD_REQUEST);
    }
}

static void a_file_that_expands_too_far_is_refused(void **state)
{
    struct error err;
    size_t count;
    assert_refused(read_rows(*state, write_rows(*state, 1000), 1000, &count, &err), err, ERR_TOO_LARGE,
                   "limit");
}

#define RECORD_OF(type) "{\"type\":\"record\",\"name\":\"r\",\"fields\":[{\"name\":\"f\",\"type\":" type "}]}"

static void schemas_that_make_few_bytes_costly_are_refused(void **state)
{
    static const char *const schemas[] = {
        RECORD_OF("[\"null\",\"r\"]"),
        RECORD_OF("{\"type\":\"array\",\"items\":\"null\"}"),
        RECORD_OF("{\"type\":\"fixed\",\"name\":\"x\",\"size\":0}"),
    };
    struct error err;
    assert_ok(shape_parse(*state, slice_of(RECORD_OF("\"long\"")), FIXED_AS_SPECIFIED, &err), err);
    for (size_t i = 0; i < COUNT_OF(schemas); i++) {
        assert_null(shape_parse(*state, slice_of(schemas[i]), FIXED_AS_SPECIFIED, &err));
        assert_int_equal(err.kind, ERR_BAD_REQUEST);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(records_read_back_by_field_id),
        arena_test(a_cut_is_noticed_unless_it_falls_between_blocks),
        arena_test(a_file_that_expands_too_far_is_refused),
        arena_test(schemas_that_make_few_bytes_costly_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
