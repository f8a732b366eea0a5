#include "iceberg/types/transform.h"

#include "iceberg/members.h"

#define BIT(kind) (1U << (kind))

enum {
    PRIMITIVES = BIT(TYPE_VARIANT) - 1,
    TIMESTAMPS =
        BIT(TYPE_TIMESTAMP) | BIT(TYPE_TIMESTAMPTZ) | BIT(TYPE_TIMESTAMP_NS) | BIT(TYPE_TIMESTAMPTZ_NS),
    DATES = TIMESTAMPS | BIT(TYPE_DATE),
    TRUNCATABLE = BIT(TYPE_INT) | BIT(TYPE_LONG) | BIT(TYPE_DECIMAL) | BIT(TYPE_STRING) | BIT(TYPE_BINARY),
    HASHABLE = TRUNCATABLE | DATES | BIT(TYPE_TIME) | BIT(TYPE_UUID) | BIT(TYPE_FIXED),
};

static const struct {
    const char *name;
    unsigned source_types;
    bool has_width;
} kinds[] = {
    [TRANSFORM_IDENTITY] = {"identity", PRIMITIVES & ~(BIT(TYPE_GEOMETRY) | BIT(TYPE_GEOGRAPHY))},
    [TRANSFORM_BUCKET] = {"bucket", HASHABLE, true},
    [TRANSFORM_TRUNCATE] = {"truncate", TRUNCATABLE, true},
    [TRANSFORM_YEAR] = {"year", DATES},
    [TRANSFORM_MONTH] = {"month", DATES},
    [TRANSFORM_DAY] = {"day", DATES},
    [TRANSFORM_HOUR] = {"hour", TIMESTAMPS},
    [TRANSFORM_VOID] = {"void", PRIMITIVES},
    [TRANSFORM_UNKNOWN] = {NULL, PRIMITIVES},
};

bool transform_from_name(struct arena *arena, const char *name, struct transform *transform,
                         struct error *err)
{
    struct slice word = {name, strcspn(name, "[")};
    struct slice digits = {0};
    if (name[word.len])
        digits = (struct slice){name + word.len + 1, strspn(name + word.len + 1, "0123456789")};
    bool has_width = digits.len && text_equals(digits.data + digits.len, "]");

    int64_t width = 0;
    if (has_width && (!slice_to_int64(digits, &width) || width > INT32_MAX))
        return fail(err, ERR_BAD_REQUEST, "the number in transform '%s' must fit in 32 bits", name);

    enum transform_kind kind = TRANSFORM_IDENTITY;
    while (kind < TRANSFORM_UNKNOWN && !slice_is_nocase(has_width ? word : slice_of(name), kinds[kind].name))
        kind++;
    if (kind == TRANSFORM_UNKNOWN || kinds[kind].has_width != has_width) {
        *transform = (struct transform){.kind = TRANSFORM_UNKNOWN, .name = name};
        return true;
    }
    if (has_width && width == 0)
        return fail(err, ERR_BAD_REQUEST, "the number in transform '%s' must be positive", name);

    *transform = (struct transform){kind, (int32_t)width, kinds[kind].name};
    if (has_width)
        transform->name = arena_printf(arena, err, "%s[%d]", kinds[kind].name, transform->width);
    return transform->name;
}

/* Version 3 adds "source-ids", for transforms of several columns. None is defined, and Java reads none. */
static bool read_source_id(const json_t *field, int32_t *source_id, struct error *err)
{
    json_t *ids = NULL;
    if (!members_get_integers(field, "source-ids", OPTIONAL, 32, &ids, err))
        return false;
    if (ids && json_array_size(ids) != 1)
        return fail(err, ERR_BAD_REQUEST, "'source-ids' must hold one id: no transform takes %zu columns",
                    json_array_size(ids));
    *source_id = (int32_t)json_integer_value(json_array_get(ids, 0));
    return json_get_int32(field, "source-id", ids ? OPTIONAL : REQUIRED, source_id, err);
}

bool transform_parse(struct arena *arena, const json_t *field, struct transform *transform,
                     int32_t *source_id, struct error *err)
{
    const char *name;
    return json_get_string(field, "transform", REQUIRED, &name, err) &&
           transform_from_name(arena, name, transform, err) && read_source_id(field, source_id, err);
}

bool transform_check_source(const struct transform *transform, const struct schema *schema, int32_t source_id,
                            struct error *err)
{
    const struct field *source = schema_find_field(schema, source_id);
    if (!source)
        return fail(err, ERR_BAD_REQUEST, "'source-id' %d is not a column of the schema", source_id);
    if (!(kinds[transform->kind].source_types & BIT(source->type.kind)))
        return fail(err, ERR_BAD_REQUEST, "transform %s does not apply to column '%s' of type %s",
                    transform->name, source->name, type_kind_name(source->type.kind));
    return true;
}

bool transform_check_known(const struct transform *transform, struct error *err)
{
    return transform->kind != TRANSFORM_UNKNOWN ||
           fail(err, ERR_BAD_REQUEST, "'%s' is not a transform", transform->name);
}
