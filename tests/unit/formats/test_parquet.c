#include "formats/parquet/parquet_ids.h"

#include "unit.h"

enum {
    FOOTER_OFFSET = 100
};

/* What varies in a footer of one row group and one optional INT32 column, "n", whose values run from 1 to 9.
 */
struct sample {
    int32_t file_rows, group_rows, value_count, null_count, pages_size;
};

static const struct sample usual = {5, 5, 5, 2, FOOTER_OFFSET - PARQUET_MAGIC_LEN};

static void write_i64(struct thrift_writer *writer, int id, int64_t value)
{
    thrift_write(writer, id, (struct thrift){THRIFT_I64, value});
}

static void write_schema(struct thrift_writer *file)
{
    struct thrift_writer root = {file->out}, leaf = {file->out};
    thrift_open_list(file, FILE_SCHEMA, THRIFT_STRUCT, 2);
    thrift_write(&root, ELEMENT_NAME, (struct thrift){THRIFT_BINARY, .bytes = slice_of("root")});
    thrift_write_i32(&root, ELEMENT_CHILDREN, 1);
    thrift_close_struct(&root);
    thrift_write_i32(&leaf, ELEMENT_TYPE, PARQUET_INT32);
    thrift_write_i32(&leaf, ELEMENT_REPETITION, REPETITION_OPTIONAL);
    thrift_write(&leaf, ELEMENT_NAME, (struct thrift){THRIFT_BINARY, .bytes = slice_of("n")});
    thrift_close_struct(&leaf);
}

static void write_chunk(struct buf *out, const struct sample *sample)
{
    struct thrift_writer chunk = {out}, pages = thrift_open_struct(&chunk, CHUNK_PAGES);
    thrift_write_i32(&pages, PAGES_TYPE, PARQUET_INT32);
    thrift_open_list(&pages, PAGES_ENCODINGS, THRIFT_I32, 1);
    thrift_write_item(out, (struct thrift){THRIFT_I32, ENCODING_PLAIN});
    thrift_write_i32(&pages, PAGES_CODEC, 0);
    write_i64(&pages, PAGES_VALUES, sample->value_count);
    write_i64(&pages, PAGES_SIZE, sample->pages_size);
    write_i64(&pages, PAGES_DATA_OFFSET, PARQUET_MAGIC_LEN);
    struct thrift_writer statistics = thrift_open_struct(&pages, PAGES_STATISTICS);
    write_i64(&statistics, STATISTICS_NULLS, sample->null_count);
    thrift_write(&statistics, STATISTICS_MAX, (struct thrift){THRIFT_BINARY, .bytes = {"\x09\0\0", 4}});
    thrift_write(&statistics, STATISTICS_MIN, (struct thrift){THRIFT_BINARY, .bytes = {"\x01\0\0", 4}});
    thrift_close_struct(&statistics);
    thrift_close_struct(&pages);
    thrift_close_struct(&chunk);
}

static struct parquet_footer *read_sample(struct arena *arena, struct sample sample, struct error *err)
{
    struct buf out = buf_start(arena, err);
    struct thrift_writer file = {&out}, group = {&out};
    struct slice bytes;
    write_schema(&file);
    write_i64(&file, FILE_ROWS, sample.file_rows);
    thrift_open_list(&file, FILE_GROUPS, THRIFT_STRUCT, 1);
    thrift_open_list(&group, GROUP_CHUNKS, THRIFT_STRUCT, 1);
    write_chunk(&out, &sample);
    write_i64(&group, GROUP_ROWS, sample.group_rows);
    thrift_close_struct(&group);
    thrift_close_struct(&file);
    buf_append(&out, (char[]){(char)out.len, 0, 0, 0}, sizeof(uint32_t));
    buf_append_text(&out, PARQUET_MAGIC);
    assert_ok(buf_finish_slice(&out, &bytes), *err);
    return parquet_read_footer(arena, bytes, FOOTER_OFFSET, err);
}

static void the_last_bytes_say_where_the_footer_begins(void **state)
{
    (void)state;
    struct slice plain = {"\x10\0\0\0PAR1", 8}, encrypted = {"\x10\0\0\0PARE", 8};
    struct error err;
    int64_t offset;
    assert_ok(parquet_find_footer(plain, 100, &offset, &err), err);
    assert_int_equal(offset, 76);
    assert_refused(parquet_find_footer(plain, 27, &offset, &err), err, ERR_BAD_REQUEST,
                   "longer than the file");
    assert_refused(parquet_find_footer(encrypted, 100, &offset, &err), err, ERR_BAD_REQUEST, "encrypted");
    assert_refused(parquet_find_footer(slice_of("id,name\n1,a\n"), 12, &offset, &err), err, ERR_BAD_REQUEST,
                   "not a Parquet file");
}

static void a_footer_is_written_again_with_new_names(void **state)
{
    struct error err;
    struct parquet_footer *footer = read_sample(*state, usual, &err);
    assert_ok(footer, err);
    assert_string_equal(footer->columns.items->leaf->name, "n");
    footer->columns.items->leaf->name = "renamed";

    struct buf out = buf_start(*state, &err);
    struct slice bytes;
    int64_t offset;
    parquet_write_footer(&out, footer);
    assert_ok(buf_finish_slice(&out, &bytes), err);
    assert_ok(parquet_find_footer(bytes, FOOTER_OFFSET + (int64_t)bytes.len, &offset, &err), err);
    assert_int_equal(offset, FOOTER_OFFSET);
    footer = parquet_read_footer(*state, bytes, offset, &err);
    assert_ok(footer, err);

    const struct parquet_chunk *chunk = footer->groups.items->chunks;
    assert_string_equal(footer->columns.items->leaf->name, "renamed");
    assert_int_equal(footer->row_count, 5);
    assert_int_equal(chunk->null_count, 2);
    assert_memory_equal(chunk->min.data, "\x01\0\0", 4);
    assert_memory_equal(chunk->max.data, "\x09\0\0", 4);
}

static void an_impossible_null_count_is_unknown(void **state)
{
    struct error err;
    struct sample sample = usual;
    sample.null_count = sample.value_count + 1;
    const struct parquet_footer *footer = read_sample(*state, sample, &err);
    assert_ok(footer, err);
    assert_int_equal(footer->groups.items->chunks->null_count, -1);
}

static void numbers_that_disagree_are_refused(void **state)
{
    struct sample more_rows = usual, fewer_values = usual, longer_pages = usual;
    struct error err;
    more_rows.file_rows++;
    fewer_values.value_count--;
    longer_pages.pages_size++;
    assert_refused(read_sample(*state, more_rows, &err), err, ERR_BAD_REQUEST, "do not add up");
    assert_refused(read_sample(*state, fewer_values, &err), err, ERR_BAD_REQUEST, "does not agree");
    assert_refused(read_sample(*state, longer_pages, &err), err, ERR_BAD_REQUEST, "outside the file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(the_last_bytes_say_where_the_footer_begins),
        arena_test(a_footer_is_written_again_with_new_names),
        arena_test(an_impossible_null_count_is_unknown),
        arena_test(numbers_that_disagree_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
