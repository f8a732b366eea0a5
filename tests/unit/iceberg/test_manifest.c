/* Manifests and manifest lists, written and read again. */
#include "manifests.h"

static void an_entry_keeps_the_fields_of_its_version(void **state)
{
    for (int version = 1; version <= 3; version++) {
        struct test_table *table = partitioned_table(*state, version);
        struct manifest_row row = data_row(table, "a", -7, 10);
        row.entry.status = ENTRY_EXISTING;
        row.entry.sequence_number = 3;
        row.entry.file_sequence_number = 4;
        row.entry.first_row_id = 50;
        row.entry.sort_order_id = 2;
        row.entry.key_metadata = slice_of("key");
        row.entry.split_offsets = (struct numbers){(int64_t[]){4, 60}, 2};
        set_bounds(table, &row, 2, slice_of("12345678"), slice_of("87654321"));

        const struct manifest *manifest = store_manifest(table, "m", 5, &row, 1).content;
        const struct manifest_entry *entry = manifest->entries.items;
        assert_int_equal(manifest->entries.count, 1);
        assert_int_equal(entry->status, ENTRY_EXISTING);
        assert_string_equal(entry->path, "a");
        assert_string_equal(entry->format, "parquet");
        assert_int_equal(entry->record_count, 10);
        assert_int_equal(entry->size, 100);
        assert_int_equal(entry->sequence_number, version >= 2 ? 3 : INHERITED);
        assert_int_equal(entry->file_sequence_number, version >= 2 ? 4 : INHERITED);
        assert_int_equal(entry->first_row_id, version >= 3 ? 50 : INHERITED);
        assert_int_equal(entry->sort_order_id, 2);
        assert_true(slice_is(entry->key_metadata, "key"));
        assert_int_equal(entry->split_offsets.count, 2);
        assert_int_equal(entry->split_offsets.items[1], 60);
        assert_true(slice_equals(entry->stats, row.entry.stats));

        struct error err;
        struct cell cell;
        assert_ok(partition_read(&table->partitioning, manifest, entry, &cell, &err), err);
        assert_true(cell.is_known && cell.value.integer == -7);
    }
}

static void only_live_entries_without_row_ids_use_up_the_range(void **state)
{
    struct test_table *table = partitioned_table(*state, 3);
    struct manifest_row rows[] = {data_row(table, "a", 1, 1), data_row(table, "deleted", 1, 20),
                                  data_row(table, "numbered", 1, 300), data_row(table, "d", 1, 4000)};
    rows[1].entry.status = ENTRY_DELETED;
    rows[2].entry.first_row_id = 9;
    const struct manifest *manifest = store_manifest(table, "m", 1, rows, COUNT_OF(rows)).content;
    assert_int_equal(manifest->entries.items[3].rows_before, 1);
}

static void a_list_keeps_counts_and_partition_summaries(void **state)
{
    for (int version = 1; version <= 3; version++) {
        struct test_table *table = partitioned_table(*state, version);
        struct manifest_row rows[] = {data_row(table, "a", 9, 1), data_row(table, "b", 2, 20),
                                      data_row(table, "c", 0, 300)};
        rows[1].entry.status = ENTRY_DELETED;
        rows[2].cells = &(struct cell){.is_null = true};
        struct stored_manifest stored = store_manifest(table, "m", 5, rows, COUNT_OF(rows));
        stored.listed.first_row_id = 70;

        struct error err;
        struct slice bytes;
        struct manifest_list written = {{&stored.listed, 1}};
        assert_ok(manifest_list_write(*state, version, &(struct snapshot){.id = 5}, &written, &bytes, &err),
                  err);
        const struct manifest_list *list = manifest_list_read(*state, *state, bytes, SIZE_MAX, &err);
        assert_ok(list, err);
        assert_int_equal(manifest_list_live_count(list), 2);

        const struct manifest_file *file = list->files.items;
        assert_int_equal(file->length, stored.bytes.len);
        assert_int_equal(file->row_counts[ENTRY_ADDED], 301);
        assert_int_equal(file->row_counts[ENTRY_DELETED], 20);
        assert_int_equal(file->sequence_number, version >= 2 ? 5 : 0);
        assert_int_equal(file->first_row_id, version >= 3 ? 70 : NO_ROW_ID);
        assert_true(file->summaries->contains_null);
        assert_memory_equal(file->summaries->bounds[BOUND_LOWER].data, "\2\0\0\0\0\0\0", 8);
        assert_memory_equal(file->summaries->bounds[BOUND_UPPER].data, "\x09\0\0\0\0\0\0", 8);
    }
}

static void a_manifest_is_cut_short_only_if_length_and_count_both_say_so(void **state)
{
    struct test_table *table = partitioned_table(*state, 2);
    struct manifest_row row = data_row(table, "a", 1, 1);
    struct stored_manifest stored = store_manifest(table, "m", 1, &row, 1);
    struct manifest_file moved = stored.listed, miscounted = stored.listed;
    struct error err;
    moved.length += 10;
    miscounted.entry_counts[ENTRY_ADDED]++;
    assert_ok(manifest_check(stored.content, &moved, &err), err);
    assert_ok(manifest_check(stored.content, &miscounted, &err), err);
    miscounted.length += 10;
    assert_refused(manifest_check(stored.content, &miscounted, &err), err, ERR_BAD_REQUEST, "cut short");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(an_entry_keeps_the_fields_of_its_version),
        arena_test(only_live_entries_without_row_ids_use_up_the_range),
        arena_test(a_list_keeps_counts_and_partition_summaries),
        arena_test(a_manifest_is_cut_short_only_if_length_and_count_both_say_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
