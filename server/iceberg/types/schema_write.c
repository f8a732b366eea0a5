/* Schemas as JSON, and their fingerprints. */
#include "base/encoding.h"
#include "iceberg/fingerprint.h"
#include "iceberg/members.h"
#include "iceberg/types/schema.h"

#include <ctype.h>

static void write_type(struct buf *out, const char *key, const struct type *type);

static void write_fields(struct buf *out, const struct type *type)
{
    json_open_array(out, "fields");
    for (size_t i = 0; i < type->field_count; i++) {
        const struct field *field = &type->fields[i];
        json_open_object(out, NULL);
        json_write_int(out, "id", field->id);
        json_write_string(out, "name", field->name);
        json_write_bool(out, "required", field->required);
        write_type(out, "type", &field->type);
        if (field->doc)
            json_write_string(out, "doc", field->doc);
        if (field->initial_default)
            json_write_raw(out, "initial-default", field->initial_default->json);
        if (field->write_default)
            json_write_raw(out, "write-default", field->write_default->json);
        members_write_unknown(out, field->unknown);
        json_close_object(out);
    }
    json_close_array(out);
}

static void write_type(struct buf *out, const char *key, const struct type *type)
{
    if (!type_is_nested(type)) {
        type_write_name(out, key, type);
        return;
    }

    json_open_object(out, key);
    json_write_string(out, "type", type_kind_name(type->kind));
    if (type->kind == TYPE_LIST) {
        json_write_int(out, "element-id", type->fields[0].id);
        write_type(out, "element", &type->fields[0].type);
        json_write_bool(out, "element-required", type->fields[0].required);
    } else if (type->kind == TYPE_MAP) {
        json_write_int(out, "key-id", type->fields[0].id);
        write_type(out, "key", &type->fields[0].type);
        json_write_int(out, "value-id", type->fields[1].id);
        write_type(out, "value", &type->fields[1].type);
        json_write_bool(out, "value-required", type->fields[1].required);
    } else {
        write_fields(out, type);
    }
    members_write_unknown(out, type->unknown);
    json_close_object(out);
}

void schema_write(struct buf *out, const struct schema *schema, int32_t id)
{
    json_open_object(out, NULL);
    json_write_string(out, "type", "struct");
    json_write_int(out, "schema-id", id);
    if (schema->identifiers.count) {
        json_open_array(out, "identifier-field-ids");
        for (size_t i = 0; i < schema->identifiers.count; i++)
            json_write_int(out, NULL, schema->identifiers.items[i]->id);
        json_close_array(out);
    }
    write_fields(out, &schema->root);
    members_write_unknown(out, schema->root.unknown);
    json_close_object(out);
}

static void describe_literal(struct buf *out, const struct literal *literal)
{
    json_open_array(out, NULL);
    if (literal) {
        json_write_int(out, NULL, literal->integer);
        json_write_real(out, NULL, literal->real);
        buf_append_char(out, ' ');
        buf_append_hex(out, literal->bytes.data, literal->bytes.len);
    }
    json_close_array(out);
}

static void describe_field(struct buf *out, const struct field *field)
{
    const struct type *type = &field->type;
    const int64_t numbers[] = {
        field->id,
        field->required,
        field->is_identifier,
        type->kind,
        type->length,
        type->precision,
        type->scale,
        type->algorithm,
        (int64_t)type->field_count,
        (int64_t)type->crs.len,
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        json_write_int(out, NULL, numbers[i]);

    /* Java compares these without regard to letter case. */
    buf_append_char(out, ' ');
    for (size_t i = 0; i < type->crs.len; i++)
        buf_append_char(out, (char)tolower((unsigned char)type->crs.data[i]));

    json_write_string(out, NULL, field->name);
    json_write_string(out, NULL, field->doc);
    describe_literal(out, field->initial_default);
    describe_literal(out, field->write_default);
}

const char *schema_fingerprint(struct arena *arena, const struct schema *schema, struct error *err)
{
    /* Parents come first and say how many children they have, which fixes the shape of the tree. */
    struct buf description = buf_start(arena, err);
    for (size_t i = 0; i < schema->fields.count; i++)
        describe_field(&description, schema->fields.items[i]);
    return fingerprint_finish(&description);
}
