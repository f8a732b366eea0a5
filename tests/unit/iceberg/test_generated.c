/* Properties that hold for generated inputs. GROWLER_SEED repeats a run. */
#include "updates.h"

#include "iceberg/types/schema.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static uint64_t seed;
static unsigned short generator[3];

static int start_generator(void **state)
{
    memcpy(generator, &seed, sizeof generator);
    return arena_setup(state);
}

static size_t below(size_t bound)
{
    return (size_t)nrand48(generator) % bound;
}

#define ONE_OF(array) ((array)[below(COUNT_OF(array))])

static void write_type(struct buf *out, int depth, int *last_id);

static void write_struct(struct buf *out, int depth, int *last_id)
{
    buf_append_text(out, "{'type':'struct','fields':[");
    for (size_t i = 0, count = 1 + below(3); i < count; i++) {
        *last_id += 1 + (int)below(2);
        buf_printf(out, "%s{'id':%d,'name':'c%zu','required':false,'type':", i ? "," : "", *last_id, i);
        write_type(out, depth, last_id);
        buf_append_char(out, '}');
    }
    buf_append_text(out, "]}");
}

static void write_type(struct buf *out, int depth, int *last_id)
{
    static const char *const names[] = {"int",       "long",         "string", "date",
                                        "timestamp", "decimal(9,2)", "double", "uuid"};
    switch (depth ? below(8) : 3) {
    case 0:
        write_struct(out, depth - 1, last_id);
        return;
    case 1:
        buf_printf(out, "{'type':'list','element-id':%d,'element-required':false,'element':", ++*last_id);
        break;
    case 2:
        *last_id += 2;
        buf_printf(out, "{'type':'map','key-id':%d,'key':'int','value-id':%d,'value-required':true,'value':",
                   *last_id, *last_id - 1);
        break;
    default:
        buf_printf(out, "'%s'", ONE_OF(names));
        return;
    }
    write_type(out, depth - 1, last_id);
    buf_append_char(out, '}');
}

/*
 * In these, '#' becomes a small number, so that updates often meet. '~' becomes a schema, '^' a transform,
 * and '+' and '*' about the next sequence number and row id.
 */
static const char *const update_patterns[] = {
    UPDATE("upgrade-format-version", "'format-version':#"),
    UPDATE("set-location", "'location':'file:/#'"),
    SET_PROPERTIES("'k#':'#','write.metadata.previous-versions-max':'#'"),
    UPDATE("remove-properties", "'removals':['k#']"),
    UPDATE("add-schema", "'schema':~"),
    UPDATE("add-schema", "'schema':~") USE_SCHEMA(-1),
    UPDATE("set-current-schema", "'schema-id':#"),
    UPDATE("remove-schemas", "'schema-ids':[#,#]"),
    ADD_SPEC("{'name':'c#','transform':'^','source-id':#}") USE_SPEC(-1),
    ADD_SPEC("") USE_SPEC(-1),
    UPDATE("remove-partition-specs", "'spec-ids':[#]"),
    ADD_ORDER("{'transform':'^','source-id':#,'direction':'desc','null-order':'nulls-first'}") USE_ORDER(-1),
    ADD_ORDER("") USE_ORDER(-1),
    UPDATE("add-snapshot",
           "'snapshot':{'snapshot-id':#,'timestamp-ms':9#0000,'manifest-list':'m','sequence-number':+,"
           "'first-row-id':*,'added-rows':#}"),
    UPDATE("add-snapshot",
           "'snapshot':{'snapshot-id':#,'parent-snapshot-id':#,'timestamp-ms':1000000,'manifest-list':'m',"
           "'sequence-number':+,'first-row-id':*,'added-rows':#,'summary':{'operation':'append'}}"),
    UPDATE("set-snapshot-ref", "'ref-name':'main','type':'branch','snapshot-id':#"),
    UPDATE("set-snapshot-ref", "'ref-name':'r#','type':'tag','snapshot-id':#"),
    UPDATE("remove-snapshot-ref", "'ref-name':'r#'"),
    UPDATE("remove-snapshot-ref", "'ref-name':'main'"),
    REMOVE_SNAPSHOTS("#"),
    UPDATE("set-partition-statistics",
           "'partition-statistics':{'snapshot-id':#,'statistics-path':'p','file-size-in-bytes':#}"),
    UPDATE("remove-partition-statistics", "'snapshot-id':#"),
    ADD_KEY("k#", "AAAA"),
    UPDATE("remove-encryption-key", "'key-id':'k#'"),
};

static void write_update(struct buf *out, const struct table_metadata *base)
{
    static const char *const transforms[] = {"identity", "bucket[4]", "truncate[2]", "day", "void"};
    int last_id = 0;
    for (const char *c = ONE_OF(update_patterns); *c; c++) {
        if (*c == '#')
            buf_append_int(out, (int64_t)below(6));
        else if (*c == '~')
            write_struct(out, 2, &last_id);
        else if (*c == '^')
            buf_append_text(out, ONE_OF(transforms));
        else if (*c == '+')
            buf_append_int(out, base->format_version == 1
                                    ? 0
                                    : base->state.last_sequence_number + (int64_t)below(4) - 1);
        else if (*c == '*')
            buf_append_int(out, base->state.next_row_id + (int64_t)below(4) - 1);
        else
            buf_append_char(out, *c);
    }
}

static const struct schema *schema_at(struct arena *arena, const struct table_metadata *table,
                                      size_t position)
{
    struct error err;
    const struct schema *schema = schema_parse(
        arena, tree_of(arena, section_text_at(&table->sections[SECTION_SCHEMAS], position)), &err);
    assert_ok(schema, err);
    return schema;
}

/* Clients take new ids from these counters, so no id is reused while they cover all that was ever given out.
 */
static void assert_no_id_can_be_reused(struct arena *arena, const struct table_metadata *base,
                                       const struct table_metadata *table)
{
    assert_true(table->state.last_column_id >= base->state.last_column_id);
    assert_true(table->state.last_partition_id >= base->state.last_partition_id);
    assert_true(table->state.last_sequence_number >= base->state.last_sequence_number);
    assert_true(table->state.next_row_id >= base->state.next_row_id);
    for (size_t i = 0; i < table->sections[SECTION_SCHEMAS].count; i++)
        assert_true(schema_at(arena, table, i)->highest_field_id <= table->state.last_column_id);
}

static void any_updates_give_valid_metadata_or_an_error(void **state)
{
    (void)state;
    size_t accepted = 0, refused = 0;
    for (int history = 0; history < 30; history++) {
        struct error err;
        struct arena *owner = arena_new(NULL, &err);
        const struct table_metadata *base = usual_table(owner, 1 + history % 3);

        for (int step = 0; step < 80; step++) {
            SCOPED(arena_free) struct arena *arena = arena_new(NULL, &err);
            struct buf updates = buf_start(arena, &err);
            for (size_t count = 1 + below(3); count > 0; count--)
                write_update(&updates, base);

            const struct table_metadata *table =
                try_commit(arena, base, request_of(arena, "", buf_finish(&updates)), &err);
            if (!table) {
                assert_true(err.kind == ERR_BAD_REQUEST || err.kind == ERR_COMMIT_FAILED);
                refused++;
            } else if (table != base) {
                assert_no_id_can_be_reused(arena, base, table);
                assert_table_reads_back(table, base);
                arena_free(owner); /* the result must stand without its base */
                owner = TAKE(arena);
                assert_table_reads_back(table, NULL);
                base = table;
                accepted++;
            }
        }
        arena_free(owner);
    }
    assert_true(accepted > 200 && refused > 200);
}

static void a_new_table_numbers_its_fields_from_one(void **state)
{
    struct arena *arena = *state;
    for (int round = 0; round < 300; round++) {
        struct error err;
        struct buf text = buf_start(arena, &err);
        int last_id = (int)below(100);
        write_struct(&text, 4, &last_id);
        const json_t *request = tree_of(arena, text_of(arena, "{'schema':%s}", buf_finish(&text)));
        const struct table_metadata *table =
            table_create(arena, arena, request, "file:/t", &test_stamp, &err);
        check_table(arena, "create", table, NULL, &err, &(struct outcome){0});

        const struct schema *schema = schema_at(arena, table, 0);
        assert_int_equal(schema->fields.count, table->state.last_column_id);
        for (int32_t id = 1; id <= table->state.last_column_id; id++)
            assert_non_null(schema_find_field(schema, id));
    }
}

/* Puts a fragment in place of a few bytes or of a whole value. The result has no terminator to hide an
 * overrun. */
static struct slice mutate(struct arena *arena, struct slice text)
{
    static const char *const fragments[] = {
        "",
        "0",
        "-1",
        "2147483647",
        "9223372036854775807",
        "-9223372036854775808",
        "1e9",
        "null",
        "true",
        "\"\"",
        "[]",
        "{}",
        "\"",
        "\\",
        ",",
        ":",
        "]",
        "}",
        " ",
        "\xff",
        "\\u0000",
    };
    size_t start = below(text.len), len = below(3);
    const char *colon = below(2) ? memchr(text.data + start, ':', text.len - start) : NULL;
    if (colon) {
        start = (size_t)(colon + 1 - text.data);
        len = strcspn(colon + 1, ",}");
    }
    len = MIN(len, text.len - start);

    struct error err;
    struct buf out = buf_start(arena, &err);
    buf_append(&out, text.data, start);
    buf_append_text(&out, ONE_OF(fragments));
    buf_append(&out, text.data + start + len, text.len - start - len);
    return (struct slice){arena_copy(arena, out.data, out.len, &err), out.len};
}

static void mutated_inputs_are_refused_or_sound(void **state)
{
    struct error err;
    const struct table_metadata *empty = usual_table(*state, 3);
    struct slice request = request_to_fill_every_section(*state);
    const struct table_metadata *full = try_commit(*state, empty, request, &err);
    const struct view_metadata *view = usual_view(*state);

    for (int round = 0; round < 3000; round++) {
        SCOPED(arena_free) struct arena *arena = arena_new(NULL, &err);
        struct slice text = mutate(arena, full->text);
        const struct table_metadata *table = table_metadata_parse(arena, arena, text, NULL, &err);
        assert_true(table || err.kind == ERR_BAD_REQUEST);
        assert_int_equal(!table, !table_metadata_parse(arena, arena, text, full, &err));
        if (table) {
            tree_of(arena, text); /* what the scanner accepts, jansson does */
            assert_table_reads_back(table, NULL);
        }

        table = try_commit(arena, empty, mutate(arena, request), &err);
        if (table)
            assert_table_reads_back(table, NULL);
        else
            assert_true(error_blames_request(&err));

        const struct view_metadata *read = view_metadata_parse(arena, arena, mutate(arena, view->text), &err);
        check_view(arena, "view", read, NULL, &err,
                   &(struct outcome){.kind = read ? ERR_NONE : ERR_BAD_REQUEST, .message = ""});
    }
}

int main(void)
{
    const char *given = getenv("GROWLER_SEED");
    seed = given ? strtoull(given, NULL, 10) : (uint64_t)time(NULL);
    printf("GROWLER_SEED=%" PRIu64 "\n", seed);
    fflush(stdout);

    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(any_updates_give_valid_metadata_or_an_error, start_generator,
                                        arena_teardown),
        cmocka_unit_test_setup_teardown(a_new_table_numbers_its_fields_from_one, start_generator,
                                        arena_teardown),
        cmocka_unit_test_setup_teardown(mutated_inputs_are_refused_or_sound, start_generator, arena_teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
