/* Single values as scans meet them: partition values, bounds, and the literals of filters. */
#pragma once

#include "iceberg/types/type.h"

#include <jansson.h>

/* Holds the 38 digits of a decimal. */
typedef __int128 wide_int;

enum value_form {
    VALUE_NONE, /* nested types, and those without an order */
    VALUE_INTEGER,
    VALUE_REAL,
    VALUE_BYTES,
};

/* The form of its type says which member holds it. It borrows its bytes. */
struct value {
    wide_int integer; /* a decimal without its point; dates and times in their type's unit */
    double real;
    struct slice bytes;
};

enum value_form value_form_of(const struct type *type);

/* Whether an integer lies within what a type of that form can hold. */
bool value_fits(const struct type *type, wide_int integer);

/* From Iceberg's binary form, also that of a type which was promoted to this one. False if it is not one. */
bool value_from_bytes(const struct type *type, struct slice bytes, struct value *value) MUST_CHECK;

struct value_room {
    char bytes[sizeof(wide_int)];
};

/* To that form. The result borrows from the room or from the value. */
struct slice value_to_bytes(const struct type *type, const struct value *value, struct value_room *room);

/* The bytes that Avro and Parquet give each value of a fixed, a UUID or a decimal; 0 for other types. */
size_t type_fixed_length(const struct type *type);

bool value_is_nan(const struct type *type, const struct value *value);

/* In Java's order, where -0.0 is below 0.0 and NaN above all. */
int value_compare(enum value_form form, const struct value *a, const struct value *b);

/* In Iceberg's JSON form. */
void value_write(struct buf *out, const char *key, const struct type *type, const struct value *value);

/* Bytes as upper-case hex, which is all that Java reads in some places. */
void json_write_hex(struct buf *out, const char *key, struct slice bytes);

/* Rounds towards minus infinity. `divisor` is positive. */
static inline wide_int divide_down(wide_int dividend, int64_t divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

/* How many of a timestamp's or time's units make a second; 0 for other types. */
int64_t type_units_per_second(const struct type *type);
