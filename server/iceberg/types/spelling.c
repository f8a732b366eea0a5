#include "iceberg/types/spelling.h"

#include <ctype.h>
#include <stdlib.h>
#include <time.h>

enum {
    DAYS_PER_WEEK = 7
};

void respell_number(struct buf *out, const char *text)
{
    struct slice number = slice_trim(slice_of(text));
    for (size_t i = 0; i < number.len; i++)
        if (number.data[i] != '_')
            buf_append_char(out, number.data[i]);
}

/* Whether the whole text has that form, in which 9 stands for any digit. */
static bool has_form(const char *text, const char *form)
{
    for (; *form; form++, text++)
        if (*form == '9' ? !isdigit((unsigned char)*text) : *text != *form)
            return false;
    return !*text;
}

/* A year's first week is the one that has 4 January, and weeks begin on Monday. */
static void append_week_date(struct buf *out, const char *text)
{
    const char *digits = strchr(text, 'W') + 1;
    int week = (digits[0] - '0') * 10 + digits[1] - '0';
    int weekday = digits[2] ? text[strlen(text) - 1] - '0' : 1;
    if (week < 1 || week > 53 || weekday < 1 || weekday > DAYS_PER_WEEK)
        return;
    struct tm day = {.tm_year = (int)strtol(text, NULL, 10) - 1900, .tm_mday = 4};
    timegm(&day);
    int since_monday = (day.tm_wday + DAYS_PER_WEEK - 1) % DAYS_PER_WEEK;
    day.tm_mday += (week - 1) * DAYS_PER_WEEK + weekday - 1 - since_monday;
    timegm(&day);
    buf_printf(out, "%04d-%02d-%02d", day.tm_year + 1900, day.tm_mon + 1, day.tm_mday);
}

static void append_with_point(struct buf *out, const char *text, size_t len)
{
    for (size_t i = 0; i < len; i++)
        buf_append_char(out, (char)(text[i] == ',' ? '.' : text[i]));
}

void respell_date(struct buf *out, const char *text)
{
    if (has_form(text, "99999999"))
        buf_printf(out, "%.4s-%.2s-%.2s", text, text + 4, text + 6);
    else if (has_form(text, "9999-W99-9") || has_form(text, "9999W999") || has_form(text, "9999-W99") ||
             has_form(text, "9999W99"))
        append_week_date(out, text);
    else
        append_with_point(out, text, strlen(text));
}

void respell_time(struct buf *out, const char *text)
{
    text += *text == 'T';
    size_t len = strcspn(text, "Z+-"), digits = strspn(text, "0123456789");
    if (text[len] && text[len + 1 + strspn(text + len + 1, "0123456789:.")])
        return;
    if (text[digits] == ':' || digits % 2) {
        append_with_point(out, text, len);
        return;
    }
    for (size_t i = 0; i < digits; i += 2)
        buf_printf(out, i ? ":%.2s" : "%.2s", text + i);
    if (digits == 2)
        buf_append_text(out, ":00");
    append_with_point(out, text + digits, len - digits);
}

void respell_uuid(struct buf *out, const char *text)
{
    if (text_starts_with(text, "urn:uuid:"))
        text += strlen("urn:uuid:");
    for (; *text; text++)
        if (!strchr("{}-", *text))
            buf_append_char(out, *text);
}
