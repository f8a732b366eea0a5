#include "iceberg/table/table_create.h"

#include "iceberg/members.h"
#include "iceberg/table/table_update.h"

static const char *const retry_settings[] = {
    "commit.retry.num-retries",
    "commit.retry.min-wait-ms",
    "commit.retry.max-wait-ms",
    "commit.retry.total-timeout-ms",
};

static const char *const encryption_settings[] = {"encryption.key-id", "encryption.data-key-length"};

static bool check_properties(const struct properties *properties, const struct schema *schema,
                             int32_t format_version, struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(retry_settings); i++) {
        int32_t value = 0;
        if (!properties_get_int32(properties, retry_settings[i], &value, err))
            return false;
        if (value < 0)
            return fail(err, ERR_BAD_REQUEST, "Property %s must not be negative, but is %d",
                        retry_settings[i], value);
    }
    for (size_t i = 0; i < COUNT_OF(encryption_settings); i++)
        if (format_version < 3 && properties_get(properties, encryption_settings[i]))
            return fail(err, ERR_BAD_REQUEST, "Property %s is not supported until v3",
                        encryption_settings[i]);
    for (size_t i = 0; i < properties->count; i++) {
        const char *key = properties->items[i].key;
        if (text_starts_with(key, METRICS_COLUMN_PREFIX) &&
            !schema_find_name(schema, key + strlen(METRICS_COLUMN_PREFIX)))
            return fail(err, ERR_BAD_REQUEST, "Property %s names no column of the schema", key);
    }
    return true;
}

static bool take_properties(struct table_draft *table, const json_t *request, const struct schema *schema,
                            struct error *err)
{
    struct draft *draft = &table->common;
    json_t *object = NULL;
    struct properties sent;
    return json_get_string_map(request, "properties", OPTIONAL, &object, err) &&
           properties_from_json(draft->arena, object, &sent, err) &&
           properties_get_int32(&sent, "format-version", &table->format_version, err) &&
           table_check_format_version(table->format_version, err) &&
           check_properties(&sent, schema, table->format_version, err) &&
           properties_draft_set(draft->arena, &draft->properties, "write.parquet.compression-codec", "zstd",
                                err) &&
           table_set_properties(table, object, err);
}

/* `sent` is the schema after schema_renumber, which still finds fields by the ids in the request. */
static bool translate_source_id(const struct schema *sent, int32_t *source_id, struct error *err)
{
    const struct field *source = schema_find_field(sent, *source_id);
    if (!source)
        return fail(err, ERR_BAD_REQUEST, "'source-id' %d is not a column of the schema", *source_id);
    *source_id = source->id;
    return true;
}

static bool take_spec(struct table_draft *table, const json_t *json, const struct schema *sent,
                      struct error *err)
{
    struct partition_spec spec = {0};
    if (json && !partition_spec_parse(table->common.arena, json, OPTIONAL, &spec, err))
        return false;
    for (size_t i = 0; i < spec.field_count; i++) {
        spec.fields[i].id = FIRST_PARTITION_FIELD_ID + (int32_t)i;
        if (!translate_source_id(sent, &spec.fields[i].source_id, err))
            return fail_within(err, "fields[%zu]", i);
    }
    return table_add_spec(table, &spec, err);
}

static bool take_sort_order(struct table_draft *table, const json_t *json, const struct schema *sent,
                            struct error *err)
{
    struct sort_order order = {0};
    if (json && !sort_order_parse(table->common.arena, json, OPTIONAL, &order, err))
        return false;
    for (size_t i = 0; i < order.field_count; i++)
        if (!translate_source_id(sent, &order.fields[i].source_id, err))
            return fail_within(err, "fields[%zu]", i);
    if (!table_add_sort_order(table, &order, err))
        return false;
    table->state.default_sort_order_id = table->common.last_added[SECTION_SORT_ORDERS].id;
    return true;
}

/* The first schema and the first spec get id 0, which an empty draft already points at. */
static bool take_request(struct table_draft *table, const json_t *request, struct error *err)
{
    struct arena *arena = table->common.arena;
    json_t *json;
    if (!json_expect_object(request, "the request", err) || !members_check_lengths(request, err) ||
        !json_get_object(request, "schema", REQUIRED, &json, err))
        return false;

    struct schema *sent = schema_parse(arena, json, err);
    const struct schema *schema = sent ? schema_renumber(arena, sent, err) : NULL;
    if (!schema)
        return fail_within(err, "schema");
    return take_properties(table, request, schema, err) &&
           (table_add_schema(table, schema, err) || fail_within(err, "schema")) &&
           (take_spec(table, json_member(request, "partition-spec"), sent, err) ||
            fail_within(err, "partition-spec")) &&
           (take_sort_order(table, json_member(request, "write-order"), sent, err) ||
            fail_within(err, "write-order"));
}

const struct table_metadata *table_create(struct arena *arena, struct arena *scratch, const json_t *request,
                                          const char *location, const struct stamp *stamp, struct error *err)
{
    SCOPED(arena_free) struct arena *work = arena_new_scratch(scratch, err);
    if (!work)
        return NULL;

    struct table_draft table;
    table_draft_start(&table, work, NULL, stamp);
    table.common.location = location_strip_slashes(work, location, err);
    if (!table.common.location || !take_request(&table, request, err))
        return NULL;
    table.layout_changed = false; /* the spec and the order were checked against this very schema */
    return table_draft_finish(&table, arena, err);
}
