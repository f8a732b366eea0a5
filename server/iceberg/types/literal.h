/* Single values in Iceberg's JSON form, such as the default of a column. */
#pragma once

#include "iceberg/types/type.h"

#include <jansson.h>

/* The type says which of the three members holds the value. The others are zero. */
struct literal {
    int64_t integer;    /* boolean, int, long; date in days; time and timestamps in their type's unit */
    double real;        /* float, double */
    struct slice bytes; /* string, uuid, fixed, binary; for a decimal, its unscaled value in digits */

    struct slice json; /* the value as it is written */
};

/*
 * The result is in the arena, and borrows nothing. ERR_BAD_REQUEST for what is not a value of the type, and
 * for any value of a type that Java gives no literals.
 */
const struct literal *literal_parse(struct arena *arena, const json_t *json, const struct type *type,
                                    struct error *err) MUST_CHECK;
