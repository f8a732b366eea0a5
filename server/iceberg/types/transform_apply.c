#include "iceberg/types/transform_apply.h"

#include "iceberg/types/datetime.h"

#include <time.h>

struct type transform_result_type(const struct transform *transform, const struct type *source)
{
    switch (transform->kind) {
    case TRANSFORM_IDENTITY:
    case TRANSFORM_TRUNCATE:
    case TRANSFORM_VOID:
        return *source;
    case TRANSFORM_DAY:
        return (struct type){TYPE_DATE};
    case TRANSFORM_UNKNOWN:
        return (struct type){TYPE_UNKNOWN};
    default:
        return (struct type){TYPE_INT};
    }
}

bool transform_keeps_order(const struct transform *transform)
{
    return transform->kind != TRANSFORM_BUCKET && transform->kind < TRANSFORM_VOID;
}

/* MurmurHash3's arithmetic wraps on purpose, and is done in unsigned words. */
static uint32_t rotate(uint32_t word, unsigned bits)
{
    return word << bits | word >> (32 - bits);
}

/* MurmurHash3 for x86, with 32 bits and a seed of 0, as the specification's appendix B demands. */
static uint32_t murmur3(struct slice bytes)
{
    uint32_t hash = 0;
    for (size_t at = 0; at < bytes.len; at += 4) {
        size_t len = MIN(bytes.len - at, 4);
        uint32_t word = 0;
        for (size_t i = 0; i < len; i++)
            word |= (uint32_t)(unsigned char)bytes.data[at + i] << 8 * i;
        hash ^= rotate(word * 0xcc9e2d51, 15) * 0x1b873593;
        if (len == 4)
            hash = rotate(hash, 13) * 5 + 0xe6546b64;
    }
    hash ^= (uint32_t)bytes.len;
    hash = (hash ^ hash >> 16) * 0x85ebca6b;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35;
    return hash ^ hash >> 16;
}

static uint32_t hash_of(const struct type *type, const struct value *value)
{
    /* Integers of every width hash alike, and so do timestamps of either unit. */
    struct value plain = *value;
    struct value_room room;
    bool is_long = value_form_of(type) == VALUE_INTEGER && type->kind != TYPE_DECIMAL;
    if (type_units_per_second(type) == NANOSECONDS)
        plain.integer = divide_down(plain.integer, NANOSECONDS / MICROSECONDS);
    return murmur3(value_to_bytes(is_long ? &(struct type){TYPE_LONG} : type, &plain, &room));
}

struct slice bytes_truncate(const struct type *type, struct slice bytes, size_t width)
{
    size_t len = 0;
    for (size_t taken = 0; len < bytes.len && taken < width; taken++)
        for (len++; type->kind == TYPE_STRING && len < bytes.len && (bytes.data[len] & 0xc0) == 0x80;)
            len++;
    return (struct slice){bytes.data, len};
}

static wide_int count_periods(enum transform_kind kind, const struct type *source, wide_int instant)
{
    int64_t unit = type_units_per_second(source);
    if (kind == TRANSFORM_HOUR)
        return divide_down(instant, 60 * 60 * unit);
    int64_t days = (int64_t)(unit ? divide_down(instant, SECONDS_PER_DAY * unit) : instant);
    if (kind == TRANSFORM_DAY)
        return days;
    struct tm parts = {0};
    gmtime_r(&(time_t){days * SECONDS_PER_DAY}, &parts);
    int64_t years = parts.tm_year - 70;
    return kind == TRANSFORM_YEAR ? years : years * 12 + parts.tm_mon;
}

bool transform_apply(const struct transform *transform, const struct type *source, const struct value *value,
                     struct value *result)
{
    struct type type = transform_result_type(transform, source);
    *result = *value;
    switch (transform->kind) {
    case TRANSFORM_IDENTITY:
        return true;
    case TRANSFORM_BUCKET:
        result->integer = (hash_of(source, value) & INT32_MAX) % (uint32_t)transform->width;
        return true;
    case TRANSFORM_TRUNCATE:
        if (value_form_of(source) == VALUE_BYTES) {
            result->bytes = bytes_truncate(source, value->bytes, (size_t)transform->width);
            return true;
        }
        result->integer = divide_down(value->integer, transform->width) * transform->width;
        return value_fits(&type, result->integer);
    case TRANSFORM_VOID:
    case TRANSFORM_UNKNOWN:
        return false;
    default:
        result->integer = count_periods(transform->kind, source, value->integer);
        return value_fits(&type, result->integer);
    }
}
