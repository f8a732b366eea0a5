#include "iceberg/manifest/manifest_fields.h"

void reading_reject(struct field_reading *reading, int32_t id)
{
    if (!reading->failed)
        error_set(reading->err, ERR_BAD_REQUEST, "the field with id %d is missing or invalid", id);
    reading->failed = true;
}

int64_t read_optional_number(struct field_reading *reading, struct datum record, int32_t id, int64_t fallback)
{
    struct datum field = datum_field(record, id);
    if (field.shape && !datum_to_integer(field, &fallback))
        reading_reject(reading, id);
    return fallback;
}

int64_t read_number(struct field_reading *reading, struct datum record, int32_t id)
{
    int64_t number = 0;
    if (!datum_to_integer(datum_field(record, id), &number))
        reading_reject(reading, id);
    return number;
}

void *reading_allocate(struct field_reading *reading, size_t count, size_t size)
{
    void *memory = reading->failed ? NULL : arena_calloc(reading->arena, count, size, reading->err);
    reading->failed = !memory;
    return memory;
}

struct slice read_bytes(struct field_reading *reading, struct datum record, int32_t id)
{
    struct datum field = datum_field(record, id);
    struct slice bytes = {0};
    if (field.shape && !datum_to_bytes(field, &bytes))
        reading_reject(reading, id);
    char *copy = bytes.data ? reading_allocate(reading, bytes.len + 1, 1) : NULL;
    return copy ? (struct slice){memcpy(copy, bytes.data, bytes.len), bytes.len} : (struct slice){0};
}

const char *read_text(struct field_reading *reading, struct datum record, int32_t id, enum presence presence)
{
    struct slice text = read_bytes(reading, record, id);
    if (text.data ? strlen(text.data) != text.len || !utf8_is_valid(text) : presence == REQUIRED)
        reading_reject(reading, id);
    return text.data;
}

struct datum read_array(struct field_reading *reading, struct datum record, int32_t id)
{
    struct datum field = datum_field(record, id);
    if (!field.shape || datum_is(field, SHAPE_ARRAY))
        return field;
    reading_reject(reading, id);
    return (struct datum){0};
}
