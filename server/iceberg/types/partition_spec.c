#include "iceberg/types/partition_spec.h"

#include "iceberg/fingerprint.h"
#include "iceberg/members.h"
#include "iceberg/scanner.h"

static const char *const spec_members[] = {"spec-id", "fields", NULL};
static const char *const field_members[] = {"name", "transform", "source-id", "source-ids", "field-id", NULL};

static bool read_field(struct arena *arena, const json_t *json, struct map *names,
                       struct partition_field *field, struct error *err)
{
    bool repeated;
    if (!json_expect_object(json, "a partition field", err) ||
        !json_get_string(json, "name", REQUIRED, &field->name, err) ||
        !json_get_int32(json, "field-id", OPTIONAL, &field->id, err) ||
        !transform_parse(arena, json, &field->transform, &field->source_id, err) ||
        !members_get_unknown(arena, json, field_members, &field->unknown, err) ||
        !map_mark(arena, names, key_of_name(field->name), &repeated, err))
        return false;
    if (!*field->name)
        return fail(err, ERR_BAD_REQUEST, "a partition field's 'name' must not be empty");
    if (repeated)
        return fail(err, ERR_BAD_REQUEST, "the partition name '%s' is used more than once", field->name);
    return true;
}

bool partition_spec_parse(struct arena *arena, const json_t *json, enum presence id_presence,
                          struct partition_spec *spec, struct error *err)
{
    json_t *fields;
    *spec = (struct partition_spec){0};
    if (!json_expect_object(json, "the partition spec", err) ||
        !json_get_int32(json, "spec-id", id_presence, &spec->id, err) ||
        !json_get_array(json, "fields", REQUIRED, &fields, err))
        return false;

    spec->field_count = json_array_size(fields);
    if (spec->field_count > SCHEMA_MAX_FIELDS)
        return fail(err, ERR_BAD_REQUEST, "the partition spec has more fields than the limit of %d",
                    SCHEMA_MAX_FIELDS);
    spec->fields = arena_array(arena, struct partition_field, spec->field_count, err);
    if (!spec->fields)
        return false;

    struct map names = {0};
    size_t with_id = 0;
    for (size_t i = 0; i < spec->field_count; i++) {
        const json_t *field = json_array_get(fields, i);
        spec->fields[i].id = FIRST_PARTITION_FIELD_ID + (int32_t)i;
        if (!read_field(arena, field, &names, &spec->fields[i], err))
            return fail_within(err, "fields[%zu]", i);
        with_id += json_member(field, "field-id") != NULL;
    }
    if (with_id && with_id < spec->field_count)
        return fail(err, ERR_BAD_REQUEST,
                    "'field-id' must be on all partition fields or none, but is on %zu of %zu", with_id,
                    spec->field_count);
    return members_get_unknown(arena, json, spec_members, &spec->unknown, err);
}

void partition_spec_write(struct buf *out, const struct partition_spec *spec, int32_t id)
{
    json_open_object(out, NULL);
    json_write_int(out, "spec-id", id);
    json_open_array(out, "fields");
    for (size_t i = 0; i < spec->field_count; i++) {
        const struct partition_field *field = &spec->fields[i];
        json_open_object(out, NULL);
        json_write_string(out, "name", field->name);
        json_write_string(out, "transform", field->transform.name);
        json_write_int(out, "source-id", field->source_id);
        json_write_int(out, "field-id", field->id);
        members_write_unknown(out, field->unknown);
        json_close_object(out);
    }
    json_close_array(out);
    members_write_unknown(out, spec->unknown);
    json_close_object(out);
}

struct slice partition_spec_fields_text(struct slice text)
{
    struct scanner scanner = scanner_start(text);
    scanner.at = memchr(text.data, '[', text.len);
    return scanner_take_value(&scanner);
}

const char *partition_spec_fingerprint(struct arena *arena, const struct partition_spec *spec,
                                       struct error *err)
{
    struct buf description = buf_start(arena, err);
    for (size_t i = 0; i < spec->field_count; i++) {
        json_write_int(&description, spec->fields[i].name, spec->fields[i].source_id);
        json_write_string(&description, NULL, spec->fields[i].transform.name);
    }
    return fingerprint_finish(&description);
}

int32_t partition_spec_last_field_id(const struct partition_spec *spec)
{
    int32_t last = FIRST_PARTITION_FIELD_ID - 1;
    for (size_t i = 0; i < spec->field_count; i++)
        last = MAX(last, spec->fields[i].id);
    return last;
}

static bool fail_in_field(const struct partition_field *field, struct error *err)
{
    return fail_within(err, "partition field '%.200s'", field->name);
}

bool partition_spec_check_new(struct arena *arena, const struct partition_spec *spec, int32_t format_version,
                              struct error *err)
{
    struct map ids = {0};
    for (size_t i = 0; i < spec->field_count; i++) {
        const struct partition_field *field = &spec->fields[i];
        bool repeated;
        if (!transform_check_known(&field->transform, err) ||
            !map_mark(arena, &ids, key_of_id(field->id), &repeated, err))
            return fail_in_field(field, err);
        if (repeated)
            return fail(err, ERR_BAD_REQUEST, "the partition 'field-id' %d is used more than once",
                        field->id);
        if (format_version == 1 && field->id != FIRST_PARTITION_FIELD_ID + (int32_t)i)
            return fail(err, ERR_BAD_REQUEST,
                        "v1 needs sequential partition field ids from %d, but '%s' has %d",
                        FIRST_PARTITION_FIELD_ID, field->name, field->id);
    }
    return true;
}

static bool check_field(const struct partition_field *field, const struct schema *schema, enum spec_role role,
                        struct error *err)
{
    const struct field *source = schema_find_field(schema, field->source_id);
    const struct field *namesake = schema_find_name(schema, field->name);
    if (source && namesake && namesake != source)
        return fail(err, ERR_BAD_REQUEST, "column %d has the same name, but the source is column %d",
                    namesake->id, source->id);

    /* A void field is what remains of a dropped one in v1, and reads nothing. */
    if (field->transform.kind == TRANSFORM_VOID || (role == SPEC_RETIRED && !source))
        return true;
    if (!transform_check_source(&field->transform, schema, field->source_id, err))
        return false;
    for (const struct field *outer = source; role == SPEC_IN_USE && outer; outer = outer->parent)
        if (outer->type.kind == TYPE_LIST || outer->type.kind == TYPE_MAP)
            return fail(err, ERR_BAD_REQUEST, "its source is inside the %s '%s'",
                        type_kind_name(outer->type.kind), outer->name);
    return true;
}

bool partition_spec_check_schema(const struct partition_spec *spec, const struct schema *schema,
                                 enum spec_role role, struct error *err)
{
    for (size_t i = 0; i < spec->field_count; i++)
        if (!check_field(&spec->fields[i], schema, role, err))
            return fail_in_field(&spec->fields[i], err);
    return true;
}
