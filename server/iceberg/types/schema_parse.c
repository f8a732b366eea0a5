/* Schemas from JSON. */
#include "iceberg/members.h"
#include "iceberg/types/schema.h"

struct reader {
    struct arena *arena;
    struct error *err;
    size_t depth;
    size_t field_count;
    bool error_located;
};

/* How a list or a map spells one of its fields. */
struct implicit_field {
    const char *name;
    const char *id_key;
    const char *required_key; /* NULL if it always is */
};

static const struct implicit_field list_fields[] = {{"element", "element-id", "element-required"}};
static const struct implicit_field map_fields[] = {
    {"key", "key-id", NULL},
    {"value", "value-id", "value-required"},
};

static const char *const schema_members[] = {"type", "fields", "schema-id", "identifier-field-ids", NULL};
static const char *const struct_members[] = {"type", "fields", NULL};
static const char *const list_members[] = {"type", "element-id", "element", "element-required", NULL};
static const char *const map_members[] = {"type",  "key-id",         "key", "value-id",
                                          "value", "value-required", NULL};
static const char *const field_members[] = {
    "id", "name", "required", "type", "doc", "initial-default", "write-default", NULL,
};

static bool read_type(struct reader *reader, const json_t *json, const char *key, struct field *field);

static bool make_fields(struct reader *reader, struct type *type, const struct field *parent, size_t count)
{
    reader->field_count += count;
    if (reader->field_count > SCHEMA_MAX_FIELDS)
        return fail(reader->err, ERR_BAD_REQUEST, "the schema has more fields than the limit of %d",
                    SCHEMA_MAX_FIELDS);
    if (count && reader->depth == SCHEMA_MAX_DEPTH)
        return fail(reader->err, ERR_BAD_REQUEST, "the schema is nested deeper than the limit of %d levels",
                    SCHEMA_MAX_DEPTH);

    type->fields = arena_array(reader->arena, struct field, count, reader->err);
    if (!type->fields)
        return false;
    type->field_count = count;
    for (size_t i = 0; i < count; i++)
        type->fields[i].parent = parent;
    return true;
}

static bool read_default(struct reader *reader, const json_t *json, const char *key, const struct type *type,
                         const struct literal **literal)
{
    const json_t *value = json_member(json, key);
    if (!value)
        return true;
    *literal = literal_parse(reader->arena, value, type, reader->err);
    return *literal || fail_within(reader->err, "%s", key);
}

static bool read_field(struct reader *reader, const json_t *json, struct field *field)
{
    struct error *err = reader->err;
    return json_expect_object(json, "a field", err) &&
           json_get_string(json, "name", REQUIRED, &field->name, err) &&
           json_get_int32(json, "id", REQUIRED, &field->id, err) &&
           json_get_bool(json, "required", REQUIRED, &field->required, err) &&
           json_get_string(json, "doc", OPTIONAL, &field->doc, err) &&
           read_type(reader, json, "type", field) &&
           read_default(reader, json, "initial-default", &field->type, &field->initial_default) &&
           read_default(reader, json, "write-default", &field->type, &field->write_default) &&
           members_get_unknown(reader->arena, json, field_members, &field->unknown, err);
}

/* Names the innermost field alone: a whole path could crowd the cause out of the message. */
static bool fail_in_field(struct reader *reader, const struct field *field, size_t index)
{
    if (reader->error_located)
        return false;
    if (!field->name)
        return fail_within(reader->err, "fields[%zu]", index);
    reader->error_located = true;
    return fail_within(reader->err, "field '%.200s'", field->name);
}

static bool read_struct(struct reader *reader, const json_t *json, const struct field *owner,
                        struct type *type)
{
    json_t *fields;
    type->kind = TYPE_STRUCT;
    if (!json_get_array(json, "fields", REQUIRED, &fields, reader->err) ||
        !make_fields(reader, type, owner, json_array_size(fields)))
        return false;
    for (size_t i = 0; i < type->field_count; i++)
        if (!read_field(reader, json_array_get(fields, i), &type->fields[i]))
            return fail_in_field(reader, &type->fields[i], i);
    return members_get_unknown(reader->arena, json, owner ? struct_members : schema_members, &type->unknown,
                               reader->err);
}

static bool read_collection(struct reader *reader, const json_t *json, enum type_kind kind,
                            struct field *owner)
{
    struct type *type = &owner->type;
    bool is_list = kind == TYPE_LIST;
    type->kind = kind;
    if (!make_fields(reader, type, owner, is_list ? COUNT_OF(list_fields) : COUNT_OF(map_fields)))
        return false;

    for (size_t i = 0; i < type->field_count; i++) {
        const struct implicit_field *keys = is_list ? &list_fields[i] : &map_fields[i];
        struct field *field = &type->fields[i];
        field->name = keys->name;
        field->required = true;
        if (!json_get_int32(json, keys->id_key, REQUIRED, &field->id, reader->err) ||
            (keys->required_key &&
             !json_get_bool(json, keys->required_key, REQUIRED, &field->required, reader->err)) ||
            !read_type(reader, json, keys->name, field))
            return false;
    }
    return members_get_unknown(reader->arena, json, is_list ? list_members : map_members, &type->unknown,
                               reader->err);
}

static bool read_nested_type(struct reader *reader, const json_t *json, struct field *field)
{
    const char *kind;
    if (!json_get_string(json, "type", REQUIRED, &kind, reader->err))
        return false;
    if (text_equals(kind, "struct"))
        return read_struct(reader, json, field, &field->type);
    if (text_equals(kind, "list"))
        return read_collection(reader, json, TYPE_LIST, field);
    if (text_equals(kind, "map"))
        return read_collection(reader, json, TYPE_MAP, field);
    return fail(reader->err, ERR_BAD_REQUEST, "a nested 'type' must be struct, list or map, not '%s'", kind);
}

/* Reads the field's type from the member `key`. */
static bool read_type(struct reader *reader, const json_t *json, const char *key, struct field *field)
{
    if (json_is_object(json_member(json, key))) {
        reader->depth++;
        bool ok = read_nested_type(reader, json_member(json, key), field);
        reader->depth--;
        return ok;
    }

    const char *name;
    if (!json_get_string(json, key, REQUIRED, &name, reader->err) ||
        !type_from_name(name, &field->type, reader->err))
        return false;
    if (field->type.kind == TYPE_UNKNOWN && field->required)
        return fail(reader->err, ERR_BAD_REQUEST, "a field of type unknown cannot be required");
    return true;
}

/* Why the field cannot identify a row, or NULL. */
static const char *identifier_fault(const struct field *field)
{
    if (!type_is_primitive(&field->type))
        return "is not of a primitive type";
    if (field->type.kind == TYPE_FLOAT || field->type.kind == TYPE_DOUBLE)
        return "is a float or a double";
    if (!field->required)
        return "is not required";
    for (const struct field *parent = field->parent; parent; parent = parent->parent) {
        if (parent->type.kind != TYPE_STRUCT)
            return "is inside a list or a map";
        if (!parent->required)
            return "is inside an optional struct";
    }
    return NULL;
}

static bool read_identifiers(struct arena *arena, const json_t *json, struct schema *schema,
                             struct error *err)
{
    json_t *ids = NULL;
    if (!members_get_integers(json, "identifier-field-ids", OPTIONAL, 32, &ids, err))
        return false;

    for (size_t i = 0; i < json_array_size(ids); i++) {
        int32_t id = (int32_t)json_integer_value(json_array_get(ids, i));
        size_t position = map_get(&schema->positions, key_of_id(id));
        if (position == NOWHERE)
            return fail(err, ERR_BAD_REQUEST, "identifier-field-ids: the schema has no field %d", id);

        struct field *field = schema->fields.items[position];
        const char *fault = identifier_fault(field);
        if (fault)
            return fail(err, ERR_BAD_REQUEST, "identifier-field-ids: field '%s' %s", field->name, fault);
        if (!field->is_identifier && !array_append(arena, &schema->identifiers, field, err))
            return false;
        field->is_identifier = true;
    }
    return true;
}

static bool read_schema(struct arena *arena, const json_t *json, struct schema *schema, struct error *err)
{
    const char *kind;
    if (!json_expect_object(json, "the schema", err) || !json_get_string(json, "type", REQUIRED, &kind, err))
        return false;
    if (!text_equals(kind, "struct"))
        return fail(err, ERR_BAD_REQUEST, "a schema's 'type' must be struct, not '%s'", kind);

    struct reader reader = {.arena = arena, .err = err};
    return json_get_int32(json, "schema-id", OPTIONAL, &schema->id, err) &&
           read_struct(&reader, json, NULL, &schema->root) && schema_index(arena, schema, err) &&
           read_identifiers(arena, json, schema, err);
}

struct schema *schema_parse(struct arena *arena, const json_t *json, struct error *err)
{
    struct schema *schema = arena_make(arena, struct schema, err);
    return schema && read_schema(arena, json, schema, err) ? schema : NULL;
}
