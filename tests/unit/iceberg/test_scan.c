/* The tasks that a scan yields, and the pages that are written from them. */
#include "iceberg/scan/task_page.h"

#include "manifests.h"

#define LONG_BYTES(low_byte) ((struct slice){low_byte "\0\0\0\0\0\0\0", 8})

struct test_scan {
    struct test_table *table;
    struct scan_request request;
    struct scan *scan;
    struct scan_source source;
};

static struct test_scan *start_scan(struct test_table *table, const char *filter)
{
    struct arena *arena = table->arena;
    struct error err;
    struct test_scan *test = arena_make(arena, struct test_scan, &err);
    const json_t *json = tree_of(arena, text_of(arena, "{'filter':%s}", filter));
    assert_ok(test && scan_request_parse(arena, json, table->metadata, NULL, &test->request, &err), err);
    test->table = table;
    test->scan = scan_new(arena, table->metadata, &test->request, &err);
    assert_ok(test->scan, err);
    return test;
}

static void add_deletes(struct test_scan *test, int64_t sequence_number, const struct manifest_row *rows,
                        size_t count)
{
    struct error err;
    struct stored_manifest stored = store_manifest(test->table, "deletes", sequence_number, rows, count);
    assert_ok(scan_add_deletes(test->scan, &(struct scan_source){stored.listed}, stored.content, &err), err);
}

static bool try_open(struct test_scan *test, struct stored_manifest stored, size_t position,
                     struct error *err)
{
    test->source = (struct scan_source){stored.listed, stored.listed.added_snapshot_id};
    return scan_open_manifest(test->scan, &test->source, stored.content, position, err);
}

static void open_data(struct test_scan *test, struct stored_manifest stored, size_t position)
{
    struct error err;
    assert_ok(try_open(test, stored, position, &err), err);
}

static const struct scan_task *next_task(struct test_scan *test)
{
    struct error err;
    const struct scan_task *task;
    assert_ok(scan_next_task(test->scan, &task, &err), err);
    return task;
}

/* Each task's path, with "-" and the path of each of its delete files, and then ";". */
static void assert_tasks(struct test_scan *test, struct stored_manifest stored, const char *expected)
{
    struct error err;
    struct buf out = buf_start(test->table->arena, &err);
    open_data(test, stored, 0);
    for (const struct scan_task *task = next_task(test); task; task = next_task(test)) {
        buf_append_text(&out, task->file.entry->path);
        for (size_t i = 0; i < task->deletes.count; i++)
            buf_printf(&out, "-%s", scan_delete_file(test->scan, task->deletes.items[i])->entry->path);
        buf_append_char(&out, ';');
    }
    assert_string_equal(buf_finish(&out), expected);
}

/* With sequence number 2: a and b in partition 1, and c in partition 2. Their `at` is 1, 2 and 3. */
static struct stored_manifest usual_data(const struct test_table *table)
{
    struct manifest_row rows[] = {data_row(table, "a", 1, 10), data_row(table, "deleted", 1, 5),
                                  data_row(table, "b", 1, 20), data_row(table, "c", 2, 30)};
    rows[1].entry.status = ENTRY_DELETED;
    set_bounds(table, &rows[0], 2, LONG_BYTES("\1"), LONG_BYTES("\1"));
    set_bounds(table, &rows[2], 2, LONG_BYTES("\2"), LONG_BYTES("\2"));
    set_bounds(table, &rows[3], 2, LONG_BYTES("\3"), LONG_BYTES("\3"));
    return store_manifest(table, "data", 2, rows, COUNT_OF(rows));
}

static struct manifest_row position_deletes(const struct test_table *table, const char *path, int64_t id)
{
    struct manifest_row row = data_row(table, path, id, 1);
    row.entry.content = CONTENT_POSITION_DELETES;
    return row;
}

static struct manifest_row deletion_vector(const struct test_table *table, const char *path,
                                           const char *about)
{
    struct manifest_row row = position_deletes(table, path, 1);
    row.entry.format = "puffin";
    row.entry.referenced_path = about;
    return row;
}

static void tasks_have_what_their_entries_inherit(void **state)
{
    struct test_scan *test = start_scan(partitioned_table(*state, 3), "true");
    struct stored_manifest data = usual_data(test->table);
    data.listed.first_row_id = 100;
    open_data(test, data, 1);

    const struct scan_task *task = next_task(test);
    assert_string_equal(task->file.entry->path, "b");
    assert_int_equal(task->position, 2);
    assert_int_equal(task->file.sequence_number, 2);
    assert_int_equal(task->file.first_row_id, 110);
    task = next_task(test);
    assert_int_equal(task->file.first_row_id, 130);
    assert_true(task->file.cells->value.integer == 2);
    assert_null(next_task(test));
}

static void filters_rule_out_manifests_partitions_and_files(void **state)
{
    static const struct {
        const char *filter, *tasks;
        bool admits_manifest;
    } rows[] = {
        {"true", "a;b;c;", true},
        {"false", "", false},
        {"{'type':'eq','term':'id','value':2}", "c;", true},
        {"{'type':'gt','term':'id','value':2}", "", false},
        {"{'type':'gt','term':'at','value':'1970-01-01T00:00:00.000001'}", "b;c;", true},
        {"{'type':'is-null','term':'at'}", "", true},
    };
    struct test_table *table = partitioned_table(*state, 2);
    struct stored_manifest data = usual_data(table);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct test_scan *test = start_scan(table, rows[i].filter);
        struct error err;
        bool admits;
        assert_ok(scan_admits(test->scan, &data.listed, &admits, &err), err);
        assert_int_equal(admits, rows[i].admits_manifest);
        assert_tasks(test, data, rows[i].tasks);
    }
}

static void deletes_apply_by_partition_sequence_number_and_keys(void **state)
{
    static const struct {
        enum file_content content;
        int64_t sequence_number;
        const char *tasks;
    } rows[] = {
        {CONTENT_POSITION_DELETES, 1, "a;b;c;"},
        {CONTENT_POSITION_DELETES, 2, "a-x;b-x;c;"},
        {CONTENT_EQUALITY_DELETES, 2, "a;b;c;"},
        {CONTENT_EQUALITY_DELETES, 3, "a;b-x;c;"},
    };
    struct test_table *table = partitioned_table(*state, 2);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct test_scan *test = start_scan(table, "true");
        struct manifest_row row = data_row(table, "x", 1, 1);
        row.entry.content = rows[i].content;
        row.entry.equality_ids = (struct numbers){(int64_t[]){2}, 1};
        set_bounds(table, &row, 2, LONG_BYTES("\2"), LONG_BYTES("\3"));
        add_deletes(test, rows[i].sequence_number, &row, 1);
        assert_tasks(test, usual_data(table), rows[i].tasks);
    }
}

static void equal_path_bounds_name_one_data_file(void **state)
{
    enum {
        DUCKDB_PATH_FIELD_ID = 2147483646
    };
    static const struct {
        int32_t field_id;
        const char *lower, *upper, *tasks;
    } rows[] = {
        {DELETED_PATH_FIELD_ID, "b", "b", "a;b-x;c;"}, {DELETED_PATH_FIELD_ID, "a", "b", "a-x;b-x;c;"},
        {DUCKDB_PATH_FIELD_ID, "b", "b", "a;b-x;c;"},  {DUCKDB_PATH_FIELD_ID, "a", "b", "a-x;b-x;c;"},
        {DUCKDB_PATH_FIELD_ID, "", "", "a-x;b-x;c;"},
    };
    struct test_table *table = partitioned_table(*state, 2);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct test_scan *test = start_scan(table, "true");
        struct manifest_row row = position_deletes(table, "x", 1);
        set_bounds(table, &row, rows[i].field_id, slice_of(rows[i].lower), slice_of(rows[i].upper));
        add_deletes(test, 3, &row, 1);
        assert_tasks(test, usual_data(table), rows[i].tasks);
    }
}

static void a_deletion_vector_supersedes_position_deletes(void **state)
{
    struct test_table *table = partitioned_table(*state, 3);
    struct manifest_row rows[] = {position_deletes(table, "x", 1), deletion_vector(table, "v", "b"),
                                  deletion_vector(table, "w", "b")};
    struct test_scan *test = start_scan(table, "true");
    add_deletes(test, 3, rows, 2);
    assert_tasks(test, usual_data(table), "a-x;b-v;c;");

    struct error err;
    test = start_scan(table, "true");
    add_deletes(test, 3, rows, 3);
    assert_refused(try_open(test, usual_data(table), 0, &err), err, ERR_BAD_REQUEST,
                   "b has two deletion vectors");
}

/* Returns where the next page would begin. */
static size_t assert_page(struct test_table *table, size_t position, size_t size, const char *expected)
{
    struct test_scan *test = start_scan(table, "true");
    struct manifest_row deletes[] = {position_deletes(table, "x", 1), position_deletes(table, "y", 2)};
    struct error err;
    struct slice text;
    add_deletes(test, 3, deletes, COUNT_OF(deletes));
    open_data(test, usual_data(table), position);
    struct task_page *page = task_page_new(table->arena, test->scan, &test->request, size, &err);
    assert_ok(page && task_page_fill(page, &position, &err), err);
    struct buf *out = task_page_finish(page);
    json_close_object(out);
    assert_ok(buf_finish_slice(out, &text), err);
    assert_matches(table->arena, "page", text, expected);
    return position;
}

#define FILE_IN(path, id) "{'file-path':'" path "','partition':[" #id "]}"
#define TASK(path, id, reference) \
    "{'data-file':" FILE_IN(path, id) ",'delete-file-references':[" #reference "]}"
#define PAGE(tasks, deletes) "{'file-scan-tasks':[" tasks "],'delete-files':[" deletes "]}"

static void a_page_lists_the_delete_files_of_its_own_tasks_once(void **state)
{
    struct test_table *table = partitioned_table(*state, 2);
    const char *whole =
        PAGE(TASK("a", 1, 0) "," TASK("b", 1, 0) "," TASK("c", 2, 1), FILE_IN("x", 1) "," FILE_IN("y", 2));
    assert_int_equal(assert_page(table, 0, SIZE_MAX, whole), NOWHERE);
    assert_int_equal(assert_page(table, 0, 1, PAGE(TASK("a", 1, 0), FILE_IN("x", 1))), 2);
    assert_int_equal(assert_page(table, 3, 1, PAGE(TASK("c", 2, 0), FILE_IN("y", 2))), NOWHERE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(tasks_have_what_their_entries_inherit),
        arena_test(filters_rule_out_manifests_partitions_and_files),
        arena_test(deletes_apply_by_partition_sequence_number_and_keys),
        arena_test(equal_path_bounds_name_one_data_file),
        arena_test(a_deletion_vector_supersedes_position_deletes),
        arena_test(a_page_lists_the_delete_files_of_its_own_tasks_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
