#include "cli/table/replacement.h"

#include "base/json/write.h"
#include "cli/table/schema_change.h"
#include "iceberg/metadata/snapshot_ref.h"

static struct partition_field *find_equivalent(const struct partition_spec *spec,
                                               const struct partition_field *like)
{
    for (struct partition_field *field = spec->fields; field < spec->fields + spec->field_count; field++)
        if (field->source_id == like->source_id && text_equals(field->transform.name, like->transform.name))
            return field;
    return NULL;
}

static bool has_name(const struct partition_spec *spec, const char *name)
{
    for (size_t i = 0; i < spec->field_count; i++)
        if (text_equals(spec->fields[i].name, name))
            return true;
    return false;
}

/* A partition field that any earlier spec has keeps its id. */
static bool number_fields(const struct remote_table *table, struct partition_spec *spec, struct error *err)
{
    size_t index;
    json_t *json;
    for (size_t i = 0; i < spec->field_count; i++)
        spec->fields[i].id = 0;
    json_array_foreach (json_object_get(table->metadata, "partition-specs"), index, json) {
        struct partition_spec earlier;
        if (!partition_spec_parse(table->client->arena, json, REQUIRED, &earlier, err))
            return false;
        for (size_t i = 0; i < earlier.field_count; i++) {
            struct partition_field *field = find_equivalent(spec, &earlier.fields[i]);
            if (field)
                field->id = earlier.fields[i].id;
        }
    }
    int64_t last_id = remote_table_number(table, "last-partition-id");
    for (size_t i = 0; i < spec->field_count; i++)
        if (!spec->fields[i].id)
            spec->fields[i].id = (int32_t)++last_id;
    return true;
}

/* In version 1 a field's position is its id, so one that goes leaves a void field in its place. */
static bool place_fields(const struct remote_table *table, const struct schema *schema,
                         struct partition_spec *spec, struct error *err)
{
    struct arena *arena = table->client->arena;
    struct partition_spec current;
    if (!remote_table_spec(table, &current, err))
        return false;

    for (struct partition_field *field = current.fields; field < current.fields + current.field_count;
         field++) {
        const struct partition_field *wanted = find_equivalent(spec, field);
        if (wanted) {
            field->name = wanted->name;
            continue;
        }
        field->transform = (struct transform){TRANSFORM_VOID, .name = "void"};
        if ((has_name(spec, field->name) || schema_find_name(schema, field->name)) &&
            !(field->name = arena_printf(arena, err, "%s_%d", field->name, field->id)))
            return false;
    }
    ARRAY(struct partition_field) fields = {current.fields, current.field_count};
    for (size_t i = 0; i < spec->field_count; i++) {
        spec->fields[i].id = FIRST_PARTITION_FIELD_ID + (int32_t)fields.count;
        if (!find_equivalent(&current, &spec->fields[i]) &&
            !array_append(arena, &fields, spec->fields[i], err))
            return false;
    }
    *spec = (struct partition_spec){.fields = fields.items, .field_count = fields.count};
    return true;
}

static bool change_layout(struct remote_table *table, const struct table_definition *definition,
                          struct error *err)
{
    struct partition_spec spec = definition->spec;
    bool is_version_1 = MAX(definition->format_version, remote_table_number(table, "format-version")) == 1;
    if (!(is_version_1 ? place_fields(table, definition->schema, &spec, err)
                       : number_fields(table, &spec, err)))
        return false;
    struct buf text = buf_start(table->client->arena, err);
    partition_spec_write(&text, &spec, 0);
    if (!buf_finish(&text))
        return false;

    remote_table_require(table, "last-assigned-partition-id", "last-partition-id");
    remote_table_update(table, "add-spec", "spec", text.data);
    remote_table_update(table, "set-default-spec", "spec-id", LAST_ADDED);
    remote_table_update(table, "add-sort-order", "sort-order", "{\"order-id\":0,\"fields\":[]}");
    remote_table_update(table, "set-default-sort-order", "sort-order-id", LAST_ADDED);
    return true;
}

bool replacement_commit(struct remote_table *table, const struct table_definition *definition,
                        struct error *err)
{
    if (definition->format_version) {
        json_write_int(remote_table_open_update(table, "upgrade-format-version"), "format-version",
                       definition->format_version);
        json_close_object(&table->updates);
    }
    if (!schema_change(table, definition->schema, err) || !change_layout(table, definition, err))
        return false;
    if (definition->location) {
        json_write_string(remote_table_open_update(table, "set-location"), "location", definition->location);
        json_close_object(&table->updates);
    }
    remote_table_update_tree(table, "set-properties", "updates", definition->properties);
    remote_table_update(table, "remove-snapshot-ref", "ref-name", "\"" MAIN_BRANCH "\"");
    return remote_table_commit(table, err);
}
