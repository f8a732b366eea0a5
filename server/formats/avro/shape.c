#include "formats/avro/shape.h"

#include "base/json/read.h"

enum {
    MAX_WEIGHT = 256 * 1024,
    MAX_HEIGHT = 32,
};

struct parser {
    struct arena *arena;
    json_t *names; /* of the types that are complete, with their positions in `named` */
    ARRAY(const struct shape *) named;
    enum fixed_form fixed_form;
    struct error *err;
};

static const struct shape *parse(struct parser *parser, const json_t *json, struct slice namespace);

static struct shape *start(const struct parser *parser, enum shape_kind kind)
{
    struct shape shape = {kind, .weight = 1, .takes_bytes = kind != SHAPE_NULL && kind != SHAPE_RECORD};
    return arena_copy(parser->arena, &shape, sizeof shape, parser->err);
}

/* A NULL part, from a failed call, is passed on as failure. */
static bool add_part(const struct parser *parser, struct shape *whole, int32_t field_id,
                     const struct shape *part)
{
    if (!part)
        return false;
    whole->weight += part->weight;
    whole->height = MAX(whole->height, part->height + 1);
    whole->takes_bytes |= part->takes_bytes;
    if (whole->weight > MAX_WEIGHT || whole->height > MAX_HEIGHT)
        return fail(parser->err, ERR_BAD_REQUEST, "it is too large or too deeply nested");
    if (whole->kind == SHAPE_ARRAY && !part->takes_bytes)
        return fail(parser->err, ERR_BAD_REQUEST, "an array's items are empty");
    return array_append(parser->arena, &whole->parts, ((struct shape_part){field_id, part}), parser->err);
}

static const char *qualify(const struct parser *parser, const char *name, struct slice namespace)
{
    return strchr(name, '.') || !namespace.len
               ? name
               : arena_printf(parser->arena, parser->err, "%.*s.%s", SLICE_ARGS(namespace), name);
}

static const struct shape *find_named(const struct parser *parser, const char *name, struct slice namespace)
{
    static const struct {
        const char *name;
        enum shape_kind kind;
    } primitives[] = {
        {"null", SHAPE_NULL},   {"boolean", SHAPE_BOOLEAN}, {"int", SHAPE_INT},     {"long", SHAPE_LONG},
        {"float", SHAPE_FLOAT}, {"double", SHAPE_DOUBLE},   {"bytes", SHAPE_BYTES}, {"string", SHAPE_BYTES},
    };
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        if (text_equals(name, primitives[i].name))
            return start(parser, primitives[i].kind);

    const char *full_name = qualify(parser, name, namespace);
    if (!full_name)
        return NULL;
    const json_t *position = json_object_get(parser->names, full_name);
    if (position || (position = json_object_get(parser->names, name)))
        return parser->named.items[json_integer_value(position)];
    error_set(parser->err, ERR_BAD_REQUEST, "the type '%.100s' is unknown, or holds itself", name);
    return NULL;
}

static bool add_fields(struct parser *parser, struct shape *record, const json_t *json,
                       struct slice namespace)
{
    json_t *fields, *field;
    size_t index;
    if (!json_get_array(json, "fields", REQUIRED, &fields, parser->err))
        return false;
    json_array_foreach (fields, index, field) {
        int32_t id = NO_FIELD_ID;
        if (!json_get_int32(field, "field-id", OPTIONAL, &id, parser->err) ||
            !add_part(parser, record, id, parse(parser, json_member(field, "type"), namespace)))
            return false;
    }
    return true;
}

static bool set_size(const struct parser *parser, struct shape *fixed, const json_t *json)
{
    int32_t size;
    if (!json_get_int32(json, "size", REQUIRED, &size, parser->err))
        return false;
    fixed->weight = fixed->size = (size_t)size;
    return size > 0 || fail(parser->err, ERR_BAD_REQUEST, "the 'size' of fixed must be positive");
}

static const struct shape *parse_definition(struct parser *parser, enum shape_kind kind, const json_t *json,
                                            struct slice namespace)
{
    const char *name, *own_namespace = NULL;
    struct shape *shape = start(parser, kind);
    if (!shape || !json_get_string(json, "name", REQUIRED, &name, parser->err) ||
        !json_get_string(json, "namespace", OPTIONAL, &own_namespace, parser->err) ||
        !(name = qualify(parser, name, own_namespace ? slice_of(own_namespace) : namespace)))
        return NULL;
    const char *dot = strrchr(name, '.');
    struct slice inner_namespace = {name, dot ? (size_t)(dot - name) : 0};
    if ((kind == SHAPE_RECORD && !add_fields(parser, shape, json, inner_namespace)) ||
        (kind == SHAPE_FIXED && !set_size(parser, shape, json)))
        return NULL;

    if (json_object_set_new(parser->names, name, json_integer((json_int_t)parser->named.count)) != 0) {
        (void)fail_out_of_memory(parser->err);
        return NULL;
    }
    return array_append(parser->arena, &parser->named, shape, parser->err) ? shape : NULL;
}

static const struct shape *array_of(const struct parser *parser, const struct shape *item)
{
    struct shape *array = item ? start(parser, SHAPE_ARRAY) : NULL;
    return array && add_part(parser, array, NO_FIELD_ID, item) ? array : NULL;
}

static const struct shape *pair_with(const struct parser *parser, const struct shape *value)
{
    struct shape *pair = value ? start(parser, SHAPE_RECORD) : NULL;
    bool ok = pair && add_part(parser, pair, NO_FIELD_ID, start(parser, SHAPE_BYTES)) &&
              add_part(parser, pair, NO_FIELD_ID, value);
    return ok ? pair : NULL;
}

static const struct shape *parse_union(struct parser *parser, const json_t *branches, struct slice namespace)
{
    struct shape *shape = start(parser, SHAPE_UNION);
    for (size_t i = 0; shape && i < json_array_size(branches); i++)
        if (!add_part(parser, shape, NO_FIELD_ID, parse(parser, json_array_get(branches, i), namespace)))
            return NULL;
    return shape;
}

static const struct shape *parse(struct parser *parser, const json_t *json, struct slice namespace)
{
    if (json_is_array(json))
        return parse_union(parser, json, namespace);
    if (json_is_string(json))
        return find_named(parser, json_string_value(json), namespace);

    const char *type;
    if (!json_get_string(json, "type", REQUIRED, &type, parser->err))
        return NULL;
    if (text_equals(type, "record"))
        return parse_definition(parser, SHAPE_RECORD, json, namespace);
    bool has_length = parser->fixed_form == FIXED_WITH_LENGTH && !json_member(json, "logicalType");
    if (text_equals(type, "fixed"))
        return parse_definition(parser, has_length ? SHAPE_BYTES : SHAPE_FIXED, json, namespace);
    if (text_equals(type, "enum"))
        return parse_definition(parser, SHAPE_INT, json, namespace);
    if (text_equals(type, "array"))
        return array_of(parser, parse(parser, json_member(json, "items"), namespace));
    if (text_equals(type, "map"))
        return array_of(parser, pair_with(parser, parse(parser, json_member(json, "values"), namespace)));
    return find_named(parser, type, namespace);
}

const struct shape *shape_parse(struct arena *arena, struct slice schema, enum fixed_form form,
                                struct error *err)
{
    struct parser parser = {arena, json_adopt(arena, json_object(), err), .fixed_form = form, .err = err};
    const json_t *json = parser.names ? json_parse(arena, schema, err) : NULL;
    const struct shape *shape = json ? parse(&parser, json, slice_of("")) : NULL;
    if (shape && shape->kind == SHAPE_RECORD && shape->takes_bytes)
        return shape;
    if (shape)
        error_set(err, ERR_BAD_REQUEST, "it is not a record with content");
    error_prefix(err, "its Avro schema");
    return NULL;
}
