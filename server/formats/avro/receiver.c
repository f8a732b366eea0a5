#include "formats/avro/receiver.h"

#include <errno.h>

typedef const avro_value_iface_t methods;

/* Unused room is zeroed, and what is there stays prepared. */
static void make_room(struct datum_parts *parts, size_t count)
{
    size_t size = sizeof(struct datum), had = parts->values.capacity;
    struct datum *items = avro_realloc(parts->values.items, had * size, count * size);
    memset(items + had, 0, (count - had) * size);
    parts->values.items = items;
    parts->values.capacity = count;
}

void receiver_prepare(struct datum *datum, const struct shape *shape, avro_schema_t schema)
{
    *datum = (struct datum){shape};
    if (shape->kind < SHAPE_RECORD)
        return;
    struct datum_parts *parts = datum->parts = avro_new(struct datum_parts);
    *parts = (struct datum_parts){.schema = schema};
    if (shape->kind == SHAPE_ARRAY)
        return;
    parts->values.count = shape->kind == SHAPE_RECORD ? shape->parts.count : 1;
    make_room(parts, MAX(parts->values.count, 1));
    for (size_t i = 0; shape->kind == SHAPE_RECORD && i < shape->parts.count; i++)
        receiver_prepare(&parts->values.items[i], shape->parts.items[i].shape,
                         avro_schema_record_field_get_by_index(schema, (int)i));
}

static avro_type_t get_type(methods *unused, const void *self)
{
    static const avro_type_t types[] = {
        [SHAPE_NULL] = AVRO_NULL,   [SHAPE_BOOLEAN] = AVRO_BOOLEAN, [SHAPE_INT] = AVRO_INT32,
        [SHAPE_LONG] = AVRO_INT64,  [SHAPE_FLOAT] = AVRO_FLOAT,     [SHAPE_DOUBLE] = AVRO_DOUBLE,
        [SHAPE_BYTES] = AVRO_BYTES, [SHAPE_FIXED] = AVRO_FIXED,     [SHAPE_RECORD] = AVRO_RECORD,
        [SHAPE_ARRAY] = AVRO_ARRAY, [SHAPE_UNION] = AVRO_UNION,
    };
    (void)unused;
    return types[((const struct datum *)self)->shape->kind];
}

/* The reader asks only those with parts, and fixed for its size. */
static avro_schema_t get_schema(methods *unused, const void *self)
{
    (void)unused;
    const struct datum *datum = self;
    return datum->shape->kind == SHAPE_FIXED ? avro_schema_fixed("f", (int64_t)datum->shape->size)
                                             : datum->parts->schema;
}

/* Arrays are emptied when the reader comes to them instead. */
static int do_nothing(methods *unused, void *self)
{
    (void)unused, (void)self;
    return 0;
}

#define DEFINE_SETTER(name, type, member)                    \
    static int name(methods *unused, void *self, type value) \
    {                                                        \
        (void)unused;                                        \
        ((struct datum *)self)->member = value;              \
        return 0;                                            \
    }
DEFINE_SETTER(set_int, int32_t, integer)
DEFINE_SETTER(set_long, int64_t, integer)
DEFINE_SETTER(set_float, float, real)
DEFINE_SETTER(set_double, double, real)

static int give_bytes(methods *unused, void *self, avro_wrapped_buffer_t *bytes)
{
    (void)unused;
    ((struct datum *)self)->bytes = (struct slice){bytes->size ? bytes->buf : "", bytes->size};
    return 0;
}

static int get_size(methods *unused, const void *self, size_t *size)
{
    (void)unused;
    *size = ((const struct datum *)self)->parts->values.count;
    return 0;
}

static int get_field(methods *unused, const void *self, size_t index, avro_value_t *field, const char **name)
{
    (void)unused, (void)name;
    *field = receiver_of(&((const struct datum *)self)->parts->values.items[index]);
    return 0;
}

static int append(methods *unused, void *self, avro_value_t *item, size_t *index)
{
    (void)unused, (void)index;
    const struct datum *array = self;
    struct datum_parts *parts = array->parts;
    if (parts->values.count == parts->values.capacity)
        make_room(parts, 2 * parts->values.count + 4);
    struct datum *next = &parts->values.items[parts->values.count++];
    if (!next->shape)
        receiver_prepare(next, array->shape->parts.items[0].shape, avro_schema_array_items(parts->schema));
    *item = receiver_of(next);
    return 0;
}

static int set_branch(methods *unused, void *self, int index, avro_value_t *branch)
{
    (void)unused;
    const struct datum *choice = self;
    if (index < 0 || (size_t)index >= choice->shape->parts.count)
        return EINVAL;
    struct datum *chosen = choice->parts->values.items;
    const struct shape *shape = choice->shape->parts.items[index].shape;
    if (chosen->shape != shape)
        receiver_prepare(chosen, shape, avro_schema_union_branch(choice->parts->schema, index));
    *branch = receiver_of(chosen);
    return 0;
}

avro_value_t receiver_of(struct datum *datum)
{
    static avro_value_iface_t receiver = {
        .reset = do_nothing,
        .get_type = get_type,
        .get_schema = get_schema,
        .set_null = do_nothing,
        .set_boolean = set_int,
        .set_int = set_int,
        .set_long = set_long,
        .set_float = set_float,
        .set_double = set_double,
        .give_bytes = give_bytes,
        .give_fixed = give_bytes,
        .get_size = get_size,
        .get_by_index = get_field,
        .append = append,
        .set_branch = set_branch,
    };
    if (datum->shape->kind == SHAPE_ARRAY)
        datum->parts->values.count = 0;
    return (avro_value_t){&receiver, datum};
}
