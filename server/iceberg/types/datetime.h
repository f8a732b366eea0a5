/* Dates and times in ISO 8601, as Iceberg's JSON spells them. Each function takes the whole text or fails. */
#pragma once

#include "base/macros.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    SECONDS_PER_DAY = 24 * 60 * 60
};

/* The value is the number of units in a second. */
enum time_unit {
    MICROSECONDS = 1000000,
    NANOSECONDS = 1000000000,
};

enum time_zone {
    WITHOUT_ZONE,
    IN_UTC, /* the text ends in Z or +00:00 */
};

/* "2017-11-16", as days since 1970. */
bool datetime_parse_date(const char *text, int64_t *days) MUST_CHECK;

/* "22:31:08.123456", as microseconds since midnight. Seconds and their fraction are optional. */
bool datetime_parse_time(const char *text, int64_t *microseconds) MUST_CHECK;

/* "2017-11-16T22:31:08.123456", as units since 1970. False if that does not fit in 64 bits. */
bool datetime_parse_timestamp(const char *text, enum time_unit unit, enum time_zone zone, int64_t *value)
    MUST_CHECK;
