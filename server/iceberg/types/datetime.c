#include "iceberg/types/datetime.h"

#include "base/text.h"

#include <ctype.h>

enum {
    DAYS_BEFORE_1970 = 719528 /* from 0000-01-01 */
};

/* Each of these reads from `*text`, and moves it on. */

static bool take(const char **text, char expected)
{
    if (**text != expected)
        return false;
    (*text)++;
    return true;
}

static bool take_number(const char **text, int digits, int lowest, int highest, int *number)
{
    for (*number = 0; digits > 0; digits--) {
        if (!isdigit((unsigned char)**text))
            return false;
        *number = *number * 10 + *(*text)++ - '0';
    }
    return *number >= lowest && *number <= highest;
}

static int days_in_month(int year, int month)
{
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return days[month - 1] + (month == 2 && leap);
}

static bool take_date(const char **text, int64_t *days)
{
    int year, month, day;
    if (!take_number(text, 4, 0, 9999, &year) || !take(text, '-') || !take_number(text, 2, 1, 12, &month) ||
        !take(text, '-') || !take_number(text, 2, 1, days_in_month(year, month), &day))
        return false;

    int earlier_leap_years = (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400;
    *days = year * 365 + earlier_leap_years + day - 1 - DAYS_BEFORE_1970;
    while (--month)
        *days += days_in_month(year, month);
    return true;
}

/* Digits that are finer than the unit are dropped, as Java drops them. */
static bool take_time(const char **text, enum time_unit unit, int64_t *since_midnight)
{
    int hour, minute, second = 0;
    int64_t nanoseconds = 0;
    if (!take_number(text, 2, 0, 23, &hour) || !take(text, ':') || !take_number(text, 2, 0, 59, &minute))
        return false;
    if (take(text, ':')) {
        if (!take_number(text, 2, 0, 59, &second))
            return false;
        if (take(text, '.'))
            for (int64_t weight = NANOSECONDS / 10; weight && isdigit((unsigned char)**text); weight /= 10)
                nanoseconds += weight * (*(*text)++ - '0');
    }
    *since_midnight =
        (int64_t)(hour * 3600 + minute * 60 + second) * unit + nanoseconds / (NANOSECONDS / unit);
    return true;
}

bool datetime_parse_date(const char *text, int64_t *days)
{
    return take_date(&text, days) && !*text;
}

bool datetime_parse_time(const char *text, int64_t *microseconds)
{
    return take_time(&text, MICROSECONDS, microseconds) && !*text;
}

bool datetime_parse_timestamp(const char *text, enum time_unit unit, enum time_zone zone, int64_t *value)
{
    int64_t days, time;
    if (!take_date(&text, &days) || !take(&text, 'T') || !take_time(&text, unit, &time))
        return false;
    if (zone == IN_UTC ? !text_equals(text, "+00:00") && !text_equals(text, "Z") : *text != '\0')
        return false;
    return !__builtin_mul_overflow(days * SECONDS_PER_DAY, (int64_t)unit, value) &&
           !__builtin_add_overflow(*value, time, value);
}
