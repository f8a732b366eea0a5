#include "formats/avro/records.h"

#include "formats/avro/receiver.h"

#include <setjmp.h>
#include <stdio.h>

enum {
    MOST_GARBAGE = 256 * 1024
};

struct records {
    struct arena *arena;
    struct container *container;
    const struct shape *shape;
    size_t allowance; /* of bytes that the remaining blocks may expand to */
    struct buf block; /* with the marker after it, to show where its records end */
    int64_t left_in_block;

    avro_schema_t schema;
    avro_reader_t reader;
    struct datum value;
    struct arena *value_arena; /* replaced now and then, since Avro C's frees do nothing */
};

/* One stay in Avro C, which takes its memory from here. */
struct visit {
    struct arena *arena;
    size_t longest; /* that a new allocation can honestly be */
    struct error *err;
    jmp_buf escape;
};

static _Thread_local struct visit *current_visit;

static bool fail_damaged(struct error *err)
{
    return fail(err, ERR_BAD_REQUEST, "a block does not hold the records that it claims");
}

static void *allocate(void *unused, void *memory, size_t old_size, size_t new_size)
{
    (void)unused;
    struct visit *visit = current_visit;
    if (memory && new_size <= old_size)
        return new_size ? memory : NULL;
    void *fresh = memory || new_size <= visit->longest || fail_damaged(visit->err)
                      ? arena_grow(visit->arena, NULL, 0, new_size, visit->err)
                      : NULL;
    if (!fresh)
        longjmp(visit->escape, 1);
    return memory ? memcpy(fresh, memory, old_size) : fresh;
}

__attribute__((constructor)) static void install_allocator(void)
{
    avro_set_allocator(allocate, NULL);
}

static bool visit_avro(struct records *records, bool (*work)(struct records *), struct visit *visit)
{
    current_visit = visit;
    if (setjmp(visit->escape)) {
        current_visit = NULL;
        return false;
    }
    bool ok = work(records);
    current_visit = NULL;
    return ok || fail_damaged(visit->err);
}

static avro_schema_t translate(const struct shape *shape)
{
    static avro_schema_t (*const primitives[])(void) = {
        [SHAPE_NULL] = avro_schema_null,   [SHAPE_BOOLEAN] = avro_schema_boolean,
        [SHAPE_INT] = avro_schema_int,     [SHAPE_LONG] = avro_schema_long,
        [SHAPE_FLOAT] = avro_schema_float, [SHAPE_DOUBLE] = avro_schema_double,
        [SHAPE_BYTES] = avro_schema_bytes,
    };
    if (shape->kind < COUNT_OF(primitives))
        return primitives[shape->kind]();
    if (shape->kind == SHAPE_FIXED)
        return avro_schema_fixed("f", (int64_t)shape->size);
    if (shape->kind == SHAPE_ARRAY)
        return avro_schema_array(translate(shape->parts.items[0].shape));

    avro_schema_t whole = shape->kind == SHAPE_UNION ? avro_schema_union() : avro_schema_record("r", NULL);
    for (size_t i = 0; i < shape->parts.count; i++) {
        char name[24];
        snprintf(name, sizeof name, "f%zu", i);
        avro_schema_t part = translate(shape->parts.items[i].shape);
        if (shape->kind == SHAPE_UNION)
            avro_schema_union_append(whole, part);
        else
            avro_schema_record_field_append(whole, name, part);
    }
    return whole;
}

static bool prepare_decoder(struct records *records)
{
    records->reader = avro_reader_memory("", 0);
    records->schema = translate(records->shape);
    return true;
}

static void free_value(void *object)
{
    const struct records *records = object;
    arena_free(records->value_arena);
}

struct records *records_open(struct arena *arena, struct container *container, size_t max_len,
                             enum fixed_form form, struct error *err)
{
    struct records *records = arena_make(arena, struct records, err);
    if (!records || !arena_defer(arena, free_value, records, err))
        return NULL;
    *records = (struct records){arena, container, .allowance = max_len, .block = buf_start(arena, err)};
    bool ok =
        (records->shape = shape_parse(arena, container_property(container, "avro.schema"), form, err)) &&
        visit_avro(records, prepare_decoder, &(struct visit){arena, SIZE_MAX, err});
    return ok ? records : NULL;
}

static bool begin_block(struct records *records, struct error *err)
{
    struct buf *block = &records->block;
    struct slice compressed;
    block->len = 0;
    block->err = err;
    if (!container_take_block(records->container, &compressed, &records->left_in_block, err) ||
        !codec_expand(records->container->codec, compressed, records->allowance, block))
        return false;
    if (!records->left_in_block && block->len)
        return fail_damaged(err);
    records->allowance -= block->len;
    buf_append_slice(block, records->container->marker);
    avro_reader_memory_set_source(records->reader, block->data, (int64_t)block->len);
    return !block->failed;
}

static bool decode_record(struct records *records)
{
    char marker[CONTAINER_MARKER_LEN];
    if (!records->value.shape)
        receiver_prepare(&records->value, records->shape, records->schema);
    avro_value_t receiver = receiver_of(&records->value);
    if (avro_value_read(records->reader, &receiver) != 0)
        return false;
    return --records->left_in_block ||
           (avro_read(records->reader, marker, sizeof marker) == 0 &&
            slice_equals((struct slice){marker, sizeof marker}, records->container->marker));
}

bool records_next(struct records *records, struct datum *record, struct error *err)
{
    *record = (struct datum){0};
    while (!records->left_in_block) {
        if (!records->container->rest.len)
            return true;
        if (!begin_block(records, err))
            return false;
    }
    if (!records->value_arena || arena_size(records->value_arena) > MOST_GARBAGE) {
        arena_free(records->value_arena);
        records->value.shape = NULL;
        if (!(records->value_arena = arena_new_scratch(records->arena, err)))
            return false;
    }

    /* A string is no longer than its block, and an empty value has some pointers for each part. */
    size_t longest = records->block.len + 64 * sizeof(void *) * records->shape->weight;
    if (!visit_avro(records, decode_record, &(struct visit){records->value_arena, longest, err}))
        return false;
    *record = records->value;
    return true;
}
