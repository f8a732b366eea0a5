#include "iceberg/types/literal.h"

#include "base/encoding.h"
#include "base/json/write.h"
#include "base/uuid.h"
#include "iceberg/types/datetime.h"

#include <math.h>

/* Halfway from the largest float to the next power of two: anything below it rounds to a finite float. */
#define FLOAT_OVERFLOW 0x1.ffffffp127

static const char decimal_digits[] = "0123456789";

/* The digits must be written at the type's own scale, as "14.20" or "1420E-2" are for a scale of 2. */
static bool read_decimal(const char *text, const struct type *type, struct buf *unscaled)
{
    bool negative = *text == '-';
    text += negative || *text == '+';
    struct slice whole = {text, strspn(text, decimal_digits)};
    text += whole.len;
    text += *text == '.';
    struct slice fraction = {text, strspn(text, decimal_digits)};
    text += fraction.len;

    int64_t exponent = 0;
    if (*text == 'e' || *text == 'E') {
        if (!slice_to_int64(slice_of(text + (text[1] == '+' && text[2] != '-' ? 2 : 1)), &exponent))
            return false;
    } else if (*text) {
        return false;
    }
    if (whole.len + fraction.len == 0 || exponent != (int64_t)fraction.len - type->scale)
        return false;

    int64_t significant = 0;
    for (const char *digit = whole.data; digit < fraction.data + fraction.len; digit++) {
        if (*digit == '.' || (*digit == '0' && !significant))
            continue;
        if (significant++ == 0 && negative)
            buf_append_char(unscaled, '-');
        buf_append_char(unscaled, *digit);
    }
    if (!significant)
        buf_append_char(unscaled, '0');
    return significant <= type->precision;
}

static bool read_uuid(const char *text, struct buf *bytes)
{
    struct uuid uuid;
    bool valid = uuid_parse(text, &uuid);
    for (struct slice rest = slice_of(text), group; valid && slice_split(&rest, '-', &group);)
        valid = buf_append_unhexed(bytes, group);
    return valid;
}

static bool read_string(const char *text, const struct type *type, int64_t *integer, struct buf *bytes)
{
    switch (type->kind) {
    case TYPE_DECIMAL:
        return read_decimal(text, type, bytes);
    case TYPE_DATE:
        return datetime_parse_date(text, integer);
    case TYPE_TIME:
        return datetime_parse_time(text, integer);
    case TYPE_TIMESTAMP:
        return datetime_parse_timestamp(text, MICROSECONDS, WITHOUT_ZONE, integer);
    case TYPE_TIMESTAMPTZ:
        return datetime_parse_timestamp(text, MICROSECONDS, IN_UTC, integer);
    case TYPE_TIMESTAMP_NS:
        return datetime_parse_timestamp(text, NANOSECONDS, WITHOUT_ZONE, integer);
    case TYPE_TIMESTAMPTZ_NS:
        return datetime_parse_timestamp(text, NANOSECONDS, IN_UTC, integer);
    case TYPE_STRING:
        buf_append_text(bytes, text);
        return true;
    case TYPE_UUID:
        return read_uuid(text, bytes);
    case TYPE_FIXED:
        return strlen(text) == 2 * (size_t)type->length && buf_append_unhexed(bytes, slice_of(text));
    case TYPE_BINARY:
        return buf_append_unhexed(bytes, slice_of(text));
    default:
        return false;
    }
}

static bool read_value(const json_t *json, const struct type *type, struct literal *literal,
                       struct buf *bytes)
{
    switch (type->kind) {
    case TYPE_BOOLEAN:
        literal->integer = json_is_true(json);
        return json_is_boolean(json);
    case TYPE_INT:
        literal->integer = json_integer_value(json);
        return json_is_integer(json) && literal->integer >= INT32_MIN && literal->integer <= INT32_MAX;
    case TYPE_LONG:
        literal->integer = json_integer_value(json);
        return json_is_integer(json);
    case TYPE_FLOAT:
        if (!json_is_number(json) || fabs(json_number_value(json)) >= FLOAT_OVERFLOW)
            return false;
        literal->real = (float)json_number_value(json);
        return true;
    case TYPE_DOUBLE:
        literal->real = json_number_value(json);
        return json_is_number(json);
    default:
        return json_is_string(json) && read_string(json_string_value(json), type, &literal->integer, bytes);
    }
}

const struct literal *literal_parse(struct arena *arena, const json_t *json, const struct type *type,
                                    struct error *err)
{
    /* Go writes 1.0 as 1, which Java refuses for these types. */
    struct buf text = buf_start(arena, err);
    if (json_is_integer(json) && (type->kind == TYPE_FLOAT || type->kind == TYPE_DOUBLE))
        json_write_real(&text, NULL, json_number_value(json));
    else
        json_write_tree(&text, NULL, json);

    struct literal literal = {0};
    struct buf bytes = buf_start(arena, err);
    bool valid = read_value(json, type, &literal, &bytes);
    if (bytes.failed || !buf_finish_slice(&text, &literal.json))
        return NULL;
    if (!valid) {
        error_set(err, ERR_BAD_REQUEST, "%.200s is not a valid %s value for this column", literal.json.data,
                  type_kind_name(type->kind));
        return NULL;
    }
    literal.bytes = (struct slice){bytes.data, bytes.len};
    return arena_copy(arena, &literal, sizeof literal, err);
}
