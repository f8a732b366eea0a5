/* Snapshots that add, keep and delete files, from their manifests to their commit. */
#include "iceberg/manifest/new_snapshot.h"

#include "manifests.h"

enum {
    NEW_ID = 77,
    NEW_SEQUENCE_NUMBER = 9,
    NEXT_ROW_ID = 5000
};

struct built {
    struct new_manifest manifest;
    const struct manifest_entry *entries; /* as they were read again */
};

struct result {
    struct snapshot snapshot;
    struct manifest_list list;
};

static struct manifest_builder builder_for(const struct test_table *table)
{
    return (struct manifest_builder){table->arena, table->arena, &table->format, NEW_ID};
}

/* `fates` has a letter for each entry: k to keep it, d to delete it, and anything else to leave it. */
static bool take(struct manifest_builder *builder, const struct stored_manifest *source, const char *fates,
                 struct error *err)
{
    if (!manifest_builder_set_source(builder, source->content, &source->listed, err))
        return false;
    for (size_t i = 0; fates[i]; i++) {
        const struct manifest_entry *entry = &source->content->entries.items[i];
        if ((fates[i] == 'k' && !manifest_builder_keep(builder, entry, err)) ||
            (fates[i] == 'd' && !manifest_builder_delete(builder, entry, err)))
            return false;
    }
    return true;
}

static struct built finish(struct manifest_builder *builder)
{
    struct error err;
    struct built built = {0};
    struct slice bytes;
    assert_ok(manifest_builder_finish(builder, &built.manifest, &bytes, &err), err);
    built.manifest.listed.path = "new";
    if (bytes.len)
        built.entries = must_read_manifest(builder->arena, bytes)->entries.items;
    return built;
}

static struct built rewrite(const struct test_table *table, const struct stored_manifest *source,
                            const char *fates)
{
    struct error err;
    struct manifest_builder builder = builder_for(table);
    assert_ok(take(&builder, source, fates, &err), err);
    return finish(&builder);
}

/* Files of 10, 20 and 30 rows, which inherit everything from snapshot `number`. */
static struct stored_manifest three_files(const struct test_table *table, const char *path, int64_t number,
                                          int64_t first_row_id)
{
    struct manifest_row rows[] = {data_row(table, "a", 1, 10), data_row(table, "b", 2, 20),
                                  data_row(table, "c", 3, 30)};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        rows[i].entry.snapshot_id = INHERITED;
    struct stored_manifest stored = store_manifest(table, path, number, rows, COUNT_OF(rows));
    stored.listed.first_row_id = first_row_id;
    return stored;
}

static void add_to_parent(struct snapshot_builder *builder, const struct stored_manifest *stored)
{
    struct error err;
    struct manifest_tally tally = manifest_tally(stored->content);
    totals_add(&builder->parent_totals, &tally.live);
    assert_ok(array_append(builder->arena, &builder->parent.files, stored->listed, &err), err);
}

/* Adds one more manifest, and finishes a snapshot of v3. */
static bool try_snapshot(struct snapshot_builder *builder, struct built last, struct result *result,
                         struct error *err)
{
    *result = (struct result){{.id = NEW_ID,
                               .sequence_number = NEW_SEQUENCE_NUMBER,
                               .has_row_ids = true,
                               .first_row_id = NEXT_ROW_ID}};
    assert_ok(snapshot_builder_add(builder, &last.manifest, err), *err);
    return snapshot_builder_finish(builder, 3, (struct property){"by", "test"}, &result->snapshot,
                                   &result->list, err);
}

static struct result must_snapshot(struct snapshot_builder *builder, struct built last)
{
    struct error err;
    struct result result;
    assert_ok(try_snapshot(builder, last, &result, &err), err);
    return result;
}

static void assert_entry(const struct manifest_entry *entry, enum entry_status status, int64_t snapshot_id,
                         int64_t sequence_number, int64_t file_sequence_number, int64_t first_row_id)
{
    assert_int_equal(entry->status, status);
    assert_int_equal(entry->snapshot_id, snapshot_id);
    assert_int_equal(entry->sequence_number, sequence_number);
    assert_int_equal(entry->file_sequence_number, file_sequence_number);
    assert_int_equal(entry->first_row_id, first_row_id);
}

static int64_t summary_count(const struct result *result, const char *key)
{
    return snapshot_count(&result->snapshot, key, UNKNOWN_COUNT);
}

static void moved_entries_state_what_they_inherited(void **state)
{
    struct test_table *table = partitioned_table(*state, 3);
    struct stored_manifest source = three_files(table, "m", 4, 100);
    const struct manifest_entry *entries = rewrite(table, &source, "kdk").entries;
    assert_entry(&entries[0], ENTRY_EXISTING, 4, 4, 4, 100);
    assert_entry(&entries[1], ENTRY_DELETED, NEW_ID, 4, 4, 110);
    assert_entry(&entries[2], ENTRY_EXISTING, 4, 4, 4, 130);
}

static void stated_numbers_stay_and_old_deletions_go(void **state)
{
    struct test_table *table = partitioned_table(*state, 3);
    struct manifest_row rows[] = {data_row(table, "gone", 1, 10), data_row(table, "existing", 1, 20),
                                  data_row(table, "compacted", 1, 30)};
    rows[0].entry.status = ENTRY_DELETED;
    rows[1].entry.status = ENTRY_EXISTING;
    rows[1].entry.first_row_id = 7;
    rows[1].entry.sequence_number = 2;
    rows[2].entry.sequence_number = 3;
    struct stored_manifest source = store_manifest(table, "m", 6, rows, COUNT_OF(rows));
    source.listed.first_row_id = 100;

    struct built built = rewrite(table, &source, "kkk");
    assert_int_equal(built.manifest.listed.entry_counts[ENTRY_EXISTING], 2);
    assert_entry(&built.entries[0], ENTRY_EXISTING, 1, 2, INHERITED, 7);
    assert_entry(&built.entries[1], ENTRY_EXISTING, 1, 3, 6, 100);
}

static void files_from_v1_keep_sequence_number_0_and_get_row_ids(void **state)
{
    struct test_table *old = partitioned_table(*state, 1), *table = partitioned_table(*state, 3);
    struct manifest_row row = data_row(old, "a", 1, 10);
    row.entry.status = ENTRY_EXISTING;
    struct stored_manifest source = store_manifest(old, "m", 0, &row, 1),
                           other = three_files(table, "other", 2, NO_ROW_ID);
    struct built built = rewrite(table, &source, "k");
    assert_entry(built.entries, ENTRY_EXISTING, 1, 0, 0, INHERITED);

    struct snapshot_builder builder = {*state};
    add_to_parent(&builder, &source);
    add_to_parent(&builder, &other);
    struct result result = must_snapshot(&builder, built);
    assert_int_equal(result.list.files.items[0].min_sequence_number, 0);
    assert_int_equal(result.list.files.items[0].first_row_id, NEXT_ROW_ID);
    assert_int_equal(result.list.files.items[1].first_row_id, NEXT_ROW_ID + 10);
    assert_int_equal(result.snapshot.added_rows, 70);
}

static void a_rewritten_manifest_takes_the_place_of_its_source(void **state)
{
    struct test_table *table = partitioned_table(*state, 3);
    struct stored_manifest source = three_files(table, "m", 4, 100),
                           other = three_files(table, "other", 2, 0);
    struct manifest_builder entries = builder_for(table);
    struct manifest_row added = data_row(table, "d", 1, 5);
    struct error err;
    assert_ok(take(&entries, &source, "kdk", &err) && manifest_builder_add(&entries, &added, &err), err);
    struct built built = finish(&entries);
    assert_entry(&built.entries[3], ENTRY_ADDED, NEW_ID, INHERITED, INHERITED, INHERITED);

    struct snapshot_builder builder = {*state};
    add_to_parent(&builder, &source);
    add_to_parent(&builder, &other);
    struct result result = must_snapshot(&builder, built);
    const struct manifest_file *files = result.list.files.items;
    assert_int_equal(result.list.files.count, 2);
    assert_int_equal(files[0].added_snapshot_id, NEW_ID);
    assert_int_equal(files[0].sequence_number, NEW_SEQUENCE_NUMBER);
    assert_int_equal(files[0].min_sequence_number, 4);
    assert_int_equal(files[0].first_row_id, NEXT_ROW_ID);
    assert_string_equal(files[1].path, "other");
    assert_int_equal(files[1].first_row_id, 0);
    assert_int_equal(summary_count(&result, "added-records"), 5);
    assert_int_equal(summary_count(&result, "deleted-records"), 20);
    assert_int_equal(summary_count(&result, "total-records"), 105);
    assert_int_equal(summary_count(&result, "total-data-files"), 6);
}

static void a_merge_of_all_manifests_needs_no_earlier_totals(void **state)
{
    struct test_table *table = partitioned_table(*state, 3);
    struct stored_manifest older = three_files(table, "older", 2, 0),
                           newer = three_files(table, "newer", 4, 60);
    struct manifest_builder entries = builder_for(table);
    struct error err;
    assert_ok(take(&entries, &older, "ddd", &err) && take(&entries, &newer, "kkk", &err), err);

    struct snapshot_builder builder = {*state, .parent_totals = totals_unknown()};
    add_to_parent(&builder, &older);
    add_to_parent(&builder, &newer);
    struct result result = must_snapshot(&builder, finish(&entries));
    assert_int_equal(result.list.files.count, 1);
    assert_int_equal(result.list.files.items->min_sequence_number, 4);
    assert_int_equal(summary_count(&result, "total-records"), 60);
}

static void each_live_entry_of_a_source_must_be_taken_once(void **state)
{
    static const struct {
        const char *first, *second;
        bool is_whole;
    } splits[] = {{"k-d", "-k-", true}, {"k--", "-k-", false}, {"kkd", "-k-", false}};
    struct test_table *table = partitioned_table(*state, 3);
    struct stored_manifest source = three_files(table, "m", 4, 100);
    for (size_t i = 0; i < COUNT_OF(splits); i++) {
        struct snapshot_builder builder = {*state};
        struct built first = rewrite(table, &source, splits[i].first),
                     second = rewrite(table, &source, splits[i].second);
        struct result result;
        struct error err;
        add_to_parent(&builder, &source);
        assert_ok(snapshot_builder_add(&builder, &first.manifest, &err), err);
        if (splits[i].is_whole)
            assert_int_equal(must_snapshot(&builder, second).list.files.count, 2);
        else
            assert_refused(try_snapshot(&builder, second, &result, &err), err, ERR_INTERNAL,
                           "has 3 live files");
    }
}

static void a_source_that_another_commit_changed_is_a_conflict(void **state)
{
    struct test_table *table = partitioned_table(*state, 3);
    struct stored_manifest source = three_files(table, "m", 4, NO_ROW_ID);
    struct stored_manifest successors[] = {three_files(table, "other", 4, NO_ROW_ID),
                                           three_files(table, "m", 4, 100)};
    for (size_t i = 0; i < COUNT_OF(successors); i++) {
        struct snapshot_builder builder = {*state};
        struct result result;
        struct error err;
        add_to_parent(&builder, &successors[i]);
        assert_refused(try_snapshot(&builder, rewrite(table, &source, "kkd"), &result, &err), err,
                       ERR_COMMIT_FAILED, "changed the manifest m");
    }
}

static void a_damaged_entry_can_be_deleted_but_not_kept(void **state)
{
    struct test_table *table = partitioned_table(*state, 3);
    struct manifest_row row = data_row(table, "a", 1, 10);
    row.entry.status = ENTRY_EXISTING;
    struct stored_manifest unnumbered = store_manifest(table, "m", 4, &row, 1),
                           overflowing = three_files(table, "m", 4, INT64_MAX);
    struct manifest_builder builder = builder_for(table);
    struct error err;
    assert_refused(take(&builder, &unnumbered, "k", &err), err, ERR_BAD_REQUEST, "a has no sequence number");
    assert_refused(take(&builder, &overflowing, "kk", &err), err, ERR_BAD_REQUEST, "row ids of b");
    assert_int_equal(rewrite(table, &unnumbered, "d").entries->status, ENTRY_DELETED);
    assert_int_equal(rewrite(table, &overflowing, "ddd").manifest.listed.entry_counts[ENTRY_DELETED], 3);
}

static void a_partition_value_of_unknown_type_is_not_kept_as_null(void **state)
{
    struct test_table *table = partitioned_table(*state, 3);
    struct stored_manifest source = three_files(table, "m", 4, 0);
    struct manifest_builder builder = builder_for(table);
    struct error err;
    table->partitioning.columns->type = (struct type){TYPE_UNKNOWN};
    table->partitioning.columns->is_shown = false;
    assert_refused(take(&builder, &source, "k", &err), err, ERR_BAD_REQUEST, "'id' of a has an unknown type");
}

static void manifests_without_live_files_leave_the_list(void **state)
{
    struct test_table *table = partitioned_table(*state, 3);
    struct manifest_row row = data_row(table, "a", 1, 10);
    row.entry.status = ENTRY_DELETED;
    struct stored_manifest source = store_manifest(table, "m", 4, &row, 1),
                           other = store_manifest(table, "other", 4, &row, 1);
    struct snapshot_builder builder = {*state};
    add_to_parent(&builder, &source);
    add_to_parent(&builder, &other);
    assert_int_equal(must_snapshot(&builder, rewrite(table, &source, "d")).list.files.count, 0);
}

/* Commits a snapshot that adds 10 rows, and updates the builder's parent for the next one. */
static void append(struct test_table *table, struct snapshot_builder *builder, int64_t id)
{
    struct arena *arena = table->arena;
    struct manifest_builder entries = {arena, arena, &table->format, id};
    struct manifest_row row = data_row(table, "a", 1, 10);
    struct new_snapshot snapshot = {id, MAIN_BRANCH, "append", .origin = {"by", "test"}};
    struct slice bytes;
    struct error err;
    assert_ok(manifest_builder_add(&entries, &row, &err), err);
    struct built built = finish(&entries);
    assert_ok(snapshot_builder_add(builder, &built.manifest, &err), err);
    const json_t *request =
        new_snapshot_request(&snapshot, builder, table->metadata, "list", NOW_MS, &bytes, &err);
    assert_ok(request, err);
    table->metadata = must_commit(arena, table->metadata, slice_of(json_to_text(arena, request, &err)));

    const struct manifest_list *list = manifest_list_read(arena, arena, bytes, SIZE_MAX, &err);
    assert_ok(list, err);
    *builder = (struct snapshot_builder){arena, *list};
    assert_ok(totals_read(arena, table->metadata, id, &builder->parent_totals, &err), err);
    assert_true(totals_agree(&builder->parent_totals, list));
}

static void appends_commit_in_every_version(void **state)
{
    for (int version = 1; version <= 3; version++) {
        struct test_table *table = partitioned_table(*state, version);
        struct snapshot_builder builder = {*state};
        struct snapshot_outline second;
        struct error err;
        append(table, &builder, 11);
        append(table, &builder, 12);
        assert_ok(table_read_snapshot(*state, table->metadata, 1, &second, &err), err);
        assert_int_equal(second.parent_id, 11);
        assert_int_equal(table_current_snapshot_id(table->metadata), 12);
        assert_int_equal(builder.parent_totals.of[MEASURE_RECORDS], 20);
        assert_int_equal(builder.parent.files.items->min_sequence_number, version >= 2 ? 2 : 0);
        assert_int_equal(builder.parent.files.items->first_row_id, version >= 3 ? 10 : NO_ROW_ID);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(moved_entries_state_what_they_inherited),
        arena_test(stated_numbers_stay_and_old_deletions_go),
        arena_test(files_from_v1_keep_sequence_number_0_and_get_row_ids),
        arena_test(a_rewritten_manifest_takes_the_place_of_its_source),
        arena_test(a_merge_of_all_manifests_needs_no_earlier_totals),
        arena_test(each_live_entry_of_a_source_must_be_taken_once),
        arena_test(a_source_that_another_commit_changed_is_a_conflict),
        arena_test(a_damaged_entry_can_be_deleted_but_not_kept),
        arena_test(a_partition_value_of_unknown_type_is_not_kept_as_null),
        arena_test(manifests_without_live_files_leave_the_list),
        arena_test(appends_commit_in_every_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
