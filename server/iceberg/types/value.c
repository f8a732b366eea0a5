#include "iceberg/types/value.h"

#include "base/encoding.h"
#include "base/json/write.h"
#include "iceberg/types/datetime.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

enum {
    UUID_LEN = 16
};

enum value_form value_form_of(const struct type *type)
{
    if (type->kind == TYPE_FLOAT || type->kind == TYPE_DOUBLE)
        return VALUE_REAL;
    if (type->kind >= TYPE_BOOLEAN && type->kind <= TYPE_TIMESTAMPTZ_NS)
        return VALUE_INTEGER;
    return type->kind >= TYPE_STRING && type->kind <= TYPE_BINARY ? VALUE_BYTES : VALUE_NONE;
}

int64_t type_units_per_second(const struct type *type)
{
    if (type->kind == TYPE_TIMESTAMP_NS || type->kind == TYPE_TIMESTAMPTZ_NS)
        return NANOSECONDS;
    return type->kind >= TYPE_TIME && type->kind <= TYPE_TIMESTAMPTZ ? MICROSECONDS : 0;
}

bool value_fits(const struct type *type, wide_int integer)
{
    const wide_int ten_to_19 = UINT64_C(10000000000000000000), ten_to_38 = ten_to_19 * ten_to_19;
    if (type->kind == TYPE_DECIMAL)
        return integer > -ten_to_38 && integer < ten_to_38;
    return type->kind == TYPE_INT || type->kind == TYPE_DATE ? integer == (int32_t)integer
                                                             : integer == (int64_t)integer;
}

/* Two's complement, of 1 to 16 bytes. */
static wide_int read_integer(struct slice bytes, bool is_big_endian)
{
    wide_int sum = 0;
    for (size_t i = 0; i < bytes.len; i++) {
        unsigned char byte = (unsigned char)bytes.data[is_big_endian ? i : bytes.len - 1 - i];
        sum = sum * 256 + (i == 0 && byte >= 0x80 ? byte - 256 : byte);
    }
    return sum;
}

static double read_real(struct slice bytes)
{
    int64_t wide_bits = (int64_t)read_integer(bytes, false);
    int32_t narrow_bits = (int32_t)wide_bits;
    double wide;
    float narrow;
    memcpy(&wide, &wide_bits, sizeof wide);
    memcpy(&narrow, &narrow_bits, sizeof narrow);
    return bytes.len == sizeof narrow ? narrow : wide;
}

bool value_from_bytes(const struct type *type, struct slice bytes, struct value *value)
{
    enum value_form form = value_form_of(type);
    *value = (struct value){.bytes = bytes};
    if (!bytes.data || form == VALUE_NONE)
        return false;
    if (form == VALUE_BYTES)
        return type->kind != TYPE_UUID || bytes.len == UUID_LEN;

    if (type->kind == TYPE_DECIMAL   ? !bytes.len || bytes.len > sizeof(wide_int)
        : type->kind == TYPE_BOOLEAN ? bytes.len != 1
                                     : bytes.len != sizeof(int32_t) && bytes.len != sizeof(int64_t))
        return false;
    if (form == VALUE_REAL) {
        value->real = read_real(bytes);
        return true;
    }
    value->integer = read_integer(bytes, type->kind == TYPE_DECIMAL);
    if (type->kind == TYPE_BOOLEAN)
        value->integer = value->integer != 0;
    if (bytes.len == sizeof(int32_t) && type_units_per_second(type)) /* it was a date */
        value->integer *= SECONDS_PER_DAY * type_units_per_second(type);
    return value_fits(type, value->integer);
}

/* As few bytes as hold it, with its sign. */
static size_t shortest_length(wide_int integer)
{
    size_t len = 1;
    while ((integer < 0 ? ~integer : integer) >> (8 * len - 1))
        len++;
    return len;
}

struct slice value_to_bytes(const struct type *type, const struct value *value, struct value_room *room)
{
    if (value_form_of(type) == VALUE_BYTES)
        return value->bytes;
    wide_int integer = value->integer;
    if (type->kind == TYPE_FLOAT) {
        int32_t bits;
        memcpy(&bits, &(float){(float)value->real}, sizeof bits);
        integer = bits;
    } else if (type->kind == TYPE_DOUBLE) {
        int64_t bits;
        memcpy(&bits, &value->real, sizeof bits);
        integer = bits;
    }
    bool is_narrow = type->kind == TYPE_INT || type->kind == TYPE_DATE || type->kind == TYPE_FLOAT;
    size_t len = type->kind == TYPE_DECIMAL   ? shortest_length(integer)
                 : type->kind == TYPE_BOOLEAN ? 1
                 : is_narrow                  ? sizeof(int32_t)
                                              : sizeof(int64_t);
    for (size_t i = 0; i < len; i++)
        room->bytes[type->kind == TYPE_DECIMAL ? len - 1 - i : i] = (char)(integer >> 8 * i);
    return (struct slice){room->bytes, len};
}

size_t type_fixed_length(const struct type *type)
{
    if (type->kind != TYPE_DECIMAL)
        return type->kind == TYPE_UUID ? UUID_LEN : (size_t)type->length;
    wide_int largest = 0;
    for (int32_t digits = 0; digits < type->precision; digits++)
        largest = largest * 10 + 9;
    return shortest_length(largest);
}

bool value_is_nan(const struct type *type, const struct value *value)
{
    return value_form_of(type) == VALUE_REAL && isnan(value->real);
}

static int compare_reals(double a, double b)
{
    if (isnan(a) || isnan(b))
        return !!isnan(a) - !!isnan(b);
    return a == b ? !!signbit(b) - !!signbit(a) : (a > b) - (a < b);
}

int value_compare(enum value_form form, const struct value *a, const struct value *b)
{
    if (form == VALUE_INTEGER)
        return (a->integer > b->integer) - (a->integer < b->integer);
    if (form == VALUE_REAL)
        return compare_reals(a->real, b->real);
    size_t common = MIN(a->bytes.len, b->bytes.len);
    int order = common ? memcmp(a->bytes.data, b->bytes.data, common) : 0;
    return order ? order : (a->bytes.len > b->bytes.len) - (a->bytes.len < b->bytes.len);
}

void json_write_hex(struct buf *out, const char *key, struct slice bytes)
{
    json_write_raw(out, key, slice_of("\""));
    for (size_t i = 0; i < bytes.len; i++) {
        buf_append_char(out, "0123456789ABCDEF"[(unsigned char)bytes.data[i] >> 4]);
        buf_append_char(out, "0123456789ABCDEF"[bytes.data[i] & 0xf]);
    }
    buf_append_char(out, '"');
}

static void append_decimal(struct buf *out, wide_int unscaled, int32_t scale)
{
    char digits[MAX_DECIMAL_PRECISION + 2];
    int count = 0;
    if (unscaled < 0)
        buf_append_char(out, '-');
    bool has_point = scale > 0 && scale <= MAX_DECIMAL_PRECISION;
    for (wide_int rest = unscaled < 0 ? -unscaled : unscaled; rest || count <= (has_point ? scale : 0);
         rest /= 10)
        digits[count++] = (char)('0' + rest % 10);
    while (count--) {
        buf_append_char(out, digits[count]);
        if (has_point && count == scale)
            buf_append_char(out, '.');
    }
    if (scale && !has_point)
        buf_printf(out, "E%+" PRId64, -(int64_t)scale);
}

static void append_date(struct buf *out, int64_t days)
{
    struct tm parts = {0};
    gmtime_r(&(time_t){days * SECONDS_PER_DAY}, &parts);
    int year = parts.tm_year + 1900;
    buf_printf(out, year < 0 || year > 9999 ? "%+05d-%02d-%02d" : "%04d-%02d-%02d", year, parts.tm_mon + 1,
               parts.tm_mday);
}

static void append_instant(struct buf *out, const struct type *type, wide_int instant)
{
    int64_t unit = type_units_per_second(type), days = (int64_t)divide_down(instant, SECONDS_PER_DAY * unit);
    int64_t in_day = (int64_t)(instant - (wide_int)days * SECONDS_PER_DAY * unit);
    int seconds = (int)(in_day / unit);
    if (type->kind != TYPE_TIME) {
        append_date(out, days);
        buf_append_char(out, 'T');
    }
    buf_printf(out, "%02d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if (in_day % unit)
        buf_printf(out, ".%0*" PRId64, unit == NANOSECONDS ? 9 : 6, in_day % unit);
    if (type->kind == TYPE_TIMESTAMPTZ || type->kind == TYPE_TIMESTAMPTZ_NS)
        buf_append_text(out, "+00:00");
}

static void write_as_text(struct buf *out, const char *key, const struct type *type,
                          const struct value *value)
{
    json_write_raw(out, key, slice_of("\""));
    if (type->kind == TYPE_DECIMAL) {
        append_decimal(out, value->integer, type->scale);
    } else if (type->kind == TYPE_DATE) {
        append_date(out, (int64_t)value->integer);
    } else if (type->kind == TYPE_UUID) {
        char hex[2 * UUID_LEN + 1];
        hex_encode(value->bytes.data, UUID_LEN, hex);
        buf_printf(out, "%.8s-%.4s-%.4s-%.4s-%s", hex, hex + 8, hex + 12, hex + 16, hex + 20);
    } else if (type_units_per_second(type)) {
        append_instant(out, type, value->integer);
    }
    buf_append_char(out, '"');
}

void value_write(struct buf *out, const char *key, const struct type *type, const struct value *value)
{
    switch (type->kind) {
    case TYPE_BOOLEAN:
        json_write_bool(out, key, value->integer != 0);
        break;
    case TYPE_INT:
    case TYPE_LONG:
        json_write_int(out, key, (int64_t)value->integer);
        break;
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
        if (isfinite(value->real))
            json_write_real(out, key, value->real);
        else
            json_write_string(out, key,
                              isnan(value->real) ? "NaN"
                              : value->real > 0  ? "Infinity"
                                                 : "-Infinity");
        break;
    case TYPE_STRING:
        json_write_slice(out, key, value->bytes);
        break;
    case TYPE_FIXED:
    case TYPE_BINARY:
        json_write_hex(out, key, value->bytes);
        break;
    default:
        write_as_text(out, key, type, value);
    }
}
