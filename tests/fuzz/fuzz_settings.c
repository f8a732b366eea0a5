/* What an operator writes: flags, a warehouse's settings, AWS's shared files, names, columns, filters, loads.
 */
#include "base/json/read.h"
#include "base/json/write.h"
#include "base/yaml/yaml.h"
#include "catalog/warehouse_settings.h"
#include "cli/daemon/settings.h"
#include "cli/object.h"
#include "cli/table/column_syntax.h"
#include "cli/table/filter_syntax.h"
#include "cli/table/partition_syntax.h"
#include "cli/table/schema_change.h"
#include "cli/table/sort_syntax.h"
#include "cli/typed.h"
#include "iceberg/rules/row_filter.h"
#include "jobs/ingest/request.h"
#include "storage/s3/profile.h"
#include "storage/storage.h"

#include "fuzz.h"

#include <stdlib.h>

/* An argument a line. */
static char **take_arguments(struct trial *trial)
{
    ARRAY(char *) arguments = {0};
    for (struct slice rest = slice_of(take_text(trial)), line; slice_split(&rest, '\n', &line);)
        REQUIRE(trial,
                array_append(trial->arena, &arguments,
                             arena_strndup(trial->arena, line.data, line.len, trial->err), trial->err));
    REQUIRE(trial, array_append(trial->arena, &arguments, NULL, trial->err));
    return arguments.items;
}

static void fuzz_flags(struct trial *trial)
{
    struct daemon_settings values = {0};
    if (!accepted(trial,
                  settings_parse(trial->arena, serve_settings, take_arguments(trial), &values, trial->err)))
        return;
    REQUIRE(trial, *values.listen && values.catalog.commit_timeout_ms >= 100);
    /* It is 0 while it is left to the memory limit. */
    REQUIRE(trial, !values.catalog.max_workers || values.catalog.max_workers >= 2);
    REQUIRE(trial, values.server.max_body_size >= 1024 && values.server.max_body_size <= 1024 * 1024 * 1024);
    json_t *map = json_adopt(trial->arena, json_object(), trial->err);
    accepted(trial, typed_pairs(trial->arena, "--storage", &values.storage, map, trial->err));
}

static void require_json_for_clients(struct trial *trial, const struct storage *storage)
{
    for (enum location_kind kind = 0; kind < LOCATION_KIND_COUNT; kind++) {
        struct buf out = buf_start(trial->arena, trial->err);
        struct slice text;
        json_open_object(&out, NULL);
        storage_write_client_properties(storage, kind, &out);
        json_close_object(&out);
        REQUIRE(trial, buf_finish_slice(&out, &text) && json_parse(trial->arena, text, trial->err));
    }
}

/* One request after another changes the settings, as they would a warehouse's row. */
static void fuzz_warehouse(struct trial *trial)
{
    struct arena *arena = trial->arena;
    const struct keyring *keyring = keyring_parse(arena, keyring_generate(arena, trial->err), trial->err);
    struct warehouse_row row = {.id = {"9c12d441-03fe-4693-9a96-a0705ddf69c1"}, .name = "lake"};
    while (trial->rest.data) {
        const json_t *request = json_parse(arena, take_part(trial), trial->err);
        if (!accepted(trial, request && warehouse_settings_update(arena, keyring, request, &row, trial->err)))
            return;
        struct warehouse_settings settings;
        REQUIRE(trial, warehouse_settings_read(arena, &row, &settings, trial->err));
        const json_t *opened = warehouse_settings_for_storage(arena, keyring, &row, &settings, trial->err);
        REQUIRE(trial, opened);
        const struct storage *storage = storage_new(arena, opened, trial->err);
        if (accepted(trial, storage))
            require_json_for_clients(trial, storage);
    }
}

/* A profile's name, and then the two files. */
static void fuzz_aws(struct trial *trial)
{
    static const struct aws_files files = {"/", "/"}; /* they need only exist */
    struct aws_profile profile;
    if (!accepted(trial, aws_profile_read(trial->arena, &files, take_text(trial), &profile, trial->err)))
        return;
    const char *values[] = {profile.region, profile.access_key_id, profile.secret_access_key,
                            profile.role_arn};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        REQUIRE(trial, !values[i] || (profile.exists && *values[i] && !strchr(values[i], '\n')));
}

/* What `table show` prints of a column must read back as the same column. */
static void require_same_when_retyped(struct trial *trial, const struct field *column)
{
    struct buf first = buf_start(trial->arena, trial->err), second = first;
    struct field retyped = {0};
    column_append_type(&first, column);
    REQUIRE(trial, buf_finish(&first) && column_parse_type(trial->arena, first.data, &retyped, trial->err));
    column_append_type(&second, &retyped);
    REQUIRE(trial, buf_finish(&second) && text_equals(first.data, second.data));
}

static const struct schema *take_columns(struct trial *trial)
{
    struct schema draft = {0};
    int32_t last_id = 0;
    if (!columns_parse(trial->arena, take_text(trial), &draft.root, trial->err) ||
        !fields_check_names(trial->arena, &draft.root, trial->err))
        return NULL;
    REQUIRE(trial, fields_assign_ids(&draft.root, NULL, &last_id, trial->err));
    return schema_rebuild(trial->arena, &draft, trial->err);
}

/* --columns, and then --partition-by. */
static void fuzz_table(struct trial *trial)
{
    struct arena *arena = trial->arena;
    const struct schema *schema = take_columns(trial);
    if (!accepted(trial, schema))
        return;
    for (size_t i = 0; i < schema->root.field_count; i++)
        require_same_when_retyped(trial, &schema->root.fields[i]);

    struct partition_spec spec, retyped;
    struct buf shown = buf_start(arena, trial->err);
    if (!accepted(trial, partitions_parse(arena, take_text(trial), schema, &spec, trial->err)))
        return;
    partitions_append(&shown, &spec, schema);
    REQUIRE(trial, buf_finish(&shown) && partitions_parse(arena, shown.data, schema, &retyped, trial->err));
    REQUIRE(trial, text_equals(partition_spec_fingerprint(arena, &spec, trial->err),
                               partition_spec_fingerprint(arena, &retyped, trial->err)));
}

/* --columns, and then a sort order. What `table show` prints of it must give the same order. */
static void fuzz_sorting(struct trial *trial)
{
    struct arena *arena = trial->arena;
    struct sort_order order, retyped;
    struct buf shown = buf_start(arena, trial->err);
    const struct schema *schema = take_columns(trial);
    if (!accepted(trial, schema && sorting_parse(arena, take_text(trial), schema, &order, trial->err)))
        return;
    sorting_append(&shown, &order, schema);
    REQUIRE(trial, buf_finish(&shown) && sorting_parse(arena, shown.data, schema, &retyped, trial->err));
    REQUIRE(trial, text_equals(sort_order_fingerprint(arena, &order, trial->err),
                               sort_order_fingerprint(arena, &retyped, trial->err)));
}

/* --columns, and then a row filter. One that is accepted must be stored so that it still binds. */
static void fuzz_filter(struct trial *trial)
{
    struct arena *arena = trial->arena;
    struct rule rule, stored;
    const struct schema *schema = take_columns(trial);
    const json_t *typed = schema ? filter_from_text(arena, take_text(trial), trial->err) : NULL;
    if (!accepted(trial, typed && row_filter_read(arena, typed, schema, &rule, trial->err)))
        return;
    const char *text = rule_to_text(arena, &rule, trial->err);
    REQUIRE(trial, text && rule_parse(arena, text, &stored, trial->err));
    REQUIRE(trial, text_equals(text, rule_to_text(arena, &stored, trial->err)));
    const json_t *applied = row_filters_join(arena, &(struct rules){&stored, 1}, trial->err);
    REQUIRE(trial, applied && row_filter_bind(arena, applied, schema, trial->err));
}

/* What a listing prints of a table's name must lead to that table again. */
static void fuzz_name(struct trial *trial)
{
    struct object object, again;
    json_t *json = json_adopt(trial->arena, json_object(), trial->err);
    if (!accepted(trial, object_parse_table(trial->arena, take_text(trial), NULL, &object, trial->err) &&
                             object_add_members(json, &object, trial->err)))
        return;
    const char *shown =
        object_dotted_name(trial->arena, json_object_get(json, "namespace"), object.name, trial->err);
    REQUIRE(trial, shown && object_parse_table(trial->arena, shown, NULL, &again, trial->err));
    REQUIRE(trial, again.levels.count == object.levels.count && text_equals(again.name, object.name));
}

/* As a job keeps it. */
static void fuzz_load(struct trial *trial)
{
    struct load_request request, again;
    if (!accepted(trial, load_request_read(trial->arena, take_text(trial), &request, trial->err)))
        return;
    const char *text = load_request_write(trial->arena, &request, trial->err);
    REQUIRE(trial, text && load_request_read(trial->arena, text, &again, trial->err));
    REQUIRE(trial, text_equals(text, load_request_write(trial->arena, &again, trial->err)));
}

static const json_t *yaml_from(struct trial *trial, struct slice text)
{
    SCOPED(fclose) FILE *file = fmemopen((void *)text.data, text.len, "r");
    struct yaml yaml;
    REQUIRE(trial, file);
    return yaml_parse(trial->arena, "input", file, &yaml, trial->err) ? yaml.root : NULL;
}

/* What `export` prints, `apply` must read as the same values. */
static void fuzz_yaml(struct trial *trial)
{
    const json_t *tree = yaml_from(trial, slice_of(take_text(trial)));
    if (!accepted(trial, tree) || !json_object_size(tree))
        return;
    char *text;
    size_t len;
    FILE *out = open_memstream(&text, &len);
    REQUIRE(trial, out && yaml_write(out, tree, trial->err) && fclose(out) == 0);
    REQUIRE(trial, json_equal(tree, yaml_from(trial, (struct slice){text, len})));
    free(text);
}

const struct parser parsers[] = {
    {"flags", fuzz_flags},   {"warehouse", fuzz_warehouse},
    {"aws", fuzz_aws},       {"table", fuzz_table},
    {"filter", fuzz_filter}, {"name", fuzz_name},
    {"load", fuzz_load},     {"sorting", fuzz_sorting},
    {"yaml", fuzz_yaml},     {0},
};
