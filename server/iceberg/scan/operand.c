#include "iceberg/scan/operand.h"

#include "base/encoding.h"
#include "base/json/write.h"
#include "base/uuid.h"
#include "iceberg/types/datetime.h"
#include "iceberg/types/spelling.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    MAX_INSTANT_LEN = 64,
    DATE_LEN = sizeof "2017-11-16" - 1,
    OFFSET_LEN = sizeof "+01:00" - 1,
};

static enum operand_fit beyond_range(bool is_negative)
{
    return is_negative ? OPERAND_BELOW_ALL : OPERAND_ABOVE_ALL;
}

/* Also for an int or a long, whose scale is 0. */
static bool read_decimal(const char *text, const struct type *type, struct value *value,
                         enum operand_fit *fit)
{
    bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    struct slice mantissa = {text, strspn(text, "0123456789.")};
    const char *point = memchr(text, '.', mantissa.len), *end = text + mantissa.len;
    int64_t exponent = 0;
    if (mantissa.len == (point != NULL) || (point && memchr(point + 1, '.', (size_t)(end - point - 1))) ||
        (*end && (tolower((unsigned char)*end) != 'e' ||
                  !slice_to_int64(slice_of(end + 1 + (end[1] == '+' && end[2] != '-')), &exponent))))
        return false;

    /* How many of its digits lie before the point of the unscaled value. */
    wide_int whole_digits = (wide_int)exponent + type->scale + (point ? point - text : end - text);
    for (const char *digit = text; (digit < end || (whole_digits > 0 && value->integer)) && !*fit;
         whole_digits--) {
        digit += digit == point;
        int next = digit < end ? *digit++ - '0' : 0;
        if (whole_digits <= 0)
            *fit = next ? OPERAND_BETWEEN : OPERAND_EXACT;
        else if (__builtin_mul_overflow(value->integer, 10, &value->integer) ||
                 __builtin_add_overflow(value->integer, is_negative ? -next : next, &value->integer) ||
                 !value_fits(type, value->integer))
            *fit = beyond_range(is_negative);
    }
    if (*fit == OPERAND_BETWEEN && is_negative)
        value->integer--;
    return true;
}

/* Cuts "Z" or an offset off the end, and gives it in seconds. */
static int64_t take_offset(char *text)
{
    size_t len = strlen(text);
    int64_t microseconds;
    if (len && text[len - 1] == 'Z') {
        text[len - 1] = '\0';
        return 0;
    }
    char *sign = len > DATE_LEN + OFFSET_LEN ? text + len - OFFSET_LEN : NULL;
    if (!sign || (*sign != '+' && *sign != '-') || !datetime_parse_time(sign + 1, &microseconds))
        return 0;
    int64_t seconds = microseconds / MICROSECONDS * (*sign == '-' ? -1 : 1);
    *sign = '\0';
    return seconds;
}

/* Without an offset it is in UTC: PyIceberg sends none even for a column with a zone. */
static bool read_timestamp(const char *given, const struct type *type, struct value *value)
{
    char text[MAX_INSTANT_LEN];
    int64_t unit = type_units_per_second(type), count;
    if (datetime_parse_date(given, &count)) {
        value->integer = (wide_int)count * SECONDS_PER_DAY * unit;
        return true;
    }
    if (strlen(given) >= sizeof text)
        return false;
    int64_t offset = take_offset(memcpy(text, given, strlen(given) + 1));
    if (!datetime_parse_timestamp(text, (enum time_unit)unit, WITHOUT_ZONE, &count))
        return false;
    value->integer = count - (wide_int)offset * unit;
    return true;
}

/* PyIceberg sends a datetime as it is, even for a column of dates. */
static bool read_date(const char *text, struct value *value, enum operand_fit *fit)
{
    const int64_t day = (int64_t)SECONDS_PER_DAY * MICROSECONDS;
    if (!read_timestamp(text, &(struct type){TYPE_TIMESTAMP}, value))
        return false;
    *fit = value->integer % day ? OPERAND_BETWEEN : OPERAND_EXACT;
    value->integer = divide_down(value->integer, day);
    return true;
}

static bool read_time(const char *text, struct value *value)
{
    int64_t microseconds;
    if (!datetime_parse_time(text, &microseconds))
        return false;
    value->integer = microseconds;
    return true;
}

static void take_real(double real, const struct type *type, struct value *value, enum operand_fit *fit)
{
    value->real = real;
    if (type->kind == TYPE_FLOAT && fabs(real) > FLT_MAX)
        *fit = OPERAND_UNCERTAIN;
    else if (type->kind == TYPE_FLOAT)
        value->real = (float)real;
}

/* strtod also takes hexadecimal numbers and NaN, which no filter may have. */
static bool read_real(const char *text, const struct type *type, struct value *value, enum operand_fit *fit)
{
    char *end;
    double real = strtod(text, &end);
    take_real(real, type, value, fit);
    return *text && !*end && !isnan(real) && !strpbrk(text, "xX");
}

static bool read_hex(const char *text, const struct type *type, struct value *value, struct buf *bytes)
{
    return buf_append_unhexed(bytes, slice_of(text)) && buf_finish_slice(bytes, &value->bytes) &&
           (type->kind != TYPE_UUID || value->bytes.len == type_fixed_length(type));
}

static const char *respell(const char *text, const struct type *type, struct buf *out)
{
    struct uuid uuid;
    if (type->kind == TYPE_TIME)
        respell_time(out, text);
    else if (type->kind == TYPE_DATE || type_units_per_second(type))
        respell_date(out, text);
    else if (value_form_of(type) != VALUE_BYTES)
        respell_number(out, text);
    else if (type->kind == TYPE_UUID || uuid_parse(text, &uuid))
        respell_uuid(out, text);
    else
        return text;
    return buf_finish(out);
}

static bool read_text(const char *text, const struct type *type, struct value *value, enum operand_fit *fit,
                      struct buf *storage)
{
    if (type->kind == TYPE_BOOLEAN) {
        value->integer = slice_is_nocase(slice_of(text), "true");
        return value->integer || slice_is_nocase(slice_of(text), "false");
    }
    if (type->kind == TYPE_DATE)
        return read_date(text, value, fit);
    if (type->kind == TYPE_TIME)
        return read_time(text, value);
    if (type_units_per_second(type))
        return read_timestamp(text, type, value);
    if (value_form_of(type) == VALUE_REAL)
        return read_real(text, type, value, fit);
    return value_form_of(type) == VALUE_INTEGER ? read_decimal(text, type, value, fit)
                                                : read_hex(text, type, value, storage);
}

/* A client may round the double that it holds, whose digits beyond the fifteenth are not those that it sent.
 */
static bool read_number_as_decimal(const json_t *json, const struct type *type, struct value *value,
                                   enum operand_fit *fit, struct buf *storage)
{
    const wide_int ten_to_15 = INT64_C(1000000000000000);
    json_write_tree(storage, NULL, json);
    const char *text = buf_finish(storage);
    if (!text || !read_decimal(text, type, value, fit))
        return false;
    if (json_is_real(json) && *fit <= OPERAND_BETWEEN &&
        (value->integer >= ten_to_15 || value->integer <= -ten_to_15))
        *fit = OPERAND_UNCERTAIN;
    return true;
}

static bool read_number(const json_t *json, const struct type *type, struct value *value,
                        enum operand_fit *fit, struct buf *storage)
{
    if (type->kind == TYPE_DECIMAL)
        return read_number_as_decimal(json, type, value, fit, storage);
    if (value_form_of(type) == VALUE_REAL) {
        take_real(json_number_value(json), type, value, fit);
        return true;
    }
    value->integer = json_integer_value(json);
    if (type_units_per_second(type) == NANOSECONDS) {
        /* A number is microseconds, unless it is too large for that. */
        value->integer *= NANOSECONDS / MICROSECONDS;
        *fit = value_fits(type, value->integer) ? OPERAND_EXACT : OPERAND_UNCERTAIN;
    }
    return json_is_integer(json) && value_form_of(type) == VALUE_INTEGER && type->kind != TYPE_BOOLEAN;
}

static bool read_value(const json_t *json, const struct type *type, struct value *value,
                       enum operand_fit *fit, struct buf *spelt, struct buf *storage)
{
    const char *text = json_string_value(json);
    if (value_form_of(type) == VALUE_NONE) {
        *fit = OPERAND_UNCERTAIN;
        return true;
    }
    if (type->kind == TYPE_STRING) {
        value->bytes = (struct slice){text, json_string_length(json)};
        return text;
    }
    if (json_is_boolean(json)) {
        value->integer = json_is_true(json);
        return type->kind == TYPE_BOOLEAN;
    }
    if (!text)
        return read_number(json, type, value, fit, storage);
    text = respell(text, type, spelt);
    return text && read_text(text, type, value, fit, storage);
}

/* The neighbours of a value at the very end of the type's range do not both exist. */
static enum operand_fit check_range(const struct type *type, const struct value *value, enum operand_fit fit)
{
    if (value_form_of(type) != VALUE_INTEGER)
        return fit;
    if (fit == OPERAND_BETWEEN && !(value_fits(type, value->integer) && value_fits(type, value->integer + 1)))
        return OPERAND_UNCERTAIN;
    return fit == OPERAND_EXACT && !value_fits(type, value->integer) ? beyond_range(value->integer < 0) : fit;
}

bool operand_read(struct arena *arena, const json_t *json, const struct type *type, struct value *value,
                  enum operand_fit *fit, struct error *err)
{
    struct buf spelt = buf_start(arena, err), storage = buf_start(arena, err);
    *value = (struct value){0};
    *fit = OPERAND_EXACT;
    if (read_value(json, type, value, fit, &spelt, &storage)) {
        *fit = check_range(type, value, *fit);
        return true;
    }
    if (spelt.failed || storage.failed)
        return false;
    const char *text = json_to_text(arena, json, err);
    return text && fail(err, ERR_BAD_REQUEST, "%.200s is not a value of the type %s", text,
                        type_kind_name(type->kind));
}
