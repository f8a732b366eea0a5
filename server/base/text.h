/* Looking at text: slices, comparisons, UTF-8 and integers. Nothing here allocates. */
#pragma once

#include "base/macros.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Bytes that someone else owns. They need not end in NUL. */
struct slice {
    const char *data;
    size_t len;
};

/* For "%.*s". */
#define SLICE_ARGS(slice) (int)(slice).len, (slice).data

static inline struct slice slice_of(const char *text)
{
    return (struct slice){text, strlen(text)};
}

static inline bool slice_equals(struct slice a, struct slice b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.data, b.data, a.len) == 0);
}

static inline bool slice_is(struct slice slice, const char *text)
{
    return slice_equals(slice, slice_of(text));
}

/* Compares without regard to ASCII letter case. */
bool slice_is_nocase(struct slice slice, const char *text);

/* Without leading and trailing spaces, tabs and line ends. */
struct slice slice_trim(struct slice slice);

/* Without the UTF-8 byte-order mark that some editors put first. */
struct slice slice_without_bom(struct slice slice);

/*
 * Cuts the next field off `rest`. False when none is left; text without a separator, even empty text,
 * is one field.
 */
bool slice_split(struct slice *rest, char separator, struct slice *field);

/* Cuts `len` bytes off the front, if there are that many. */
static inline bool slice_take(struct slice *rest, uint64_t len, struct slice *taken)
{
    if (len > rest->len)
        return false;
    *taken = (struct slice){rest->data, (size_t)len};
    *rest = (struct slice){rest->data + len, rest->len - (size_t)len};
    return true;
}

/* A whole decimal integer, with an optional minus sign, that fits. */
bool slice_to_int64(struct slice slice, int64_t *value);

/* An integer as text that lives until the end of the enclosing block. */
#define NUMBER(value) number_text((char[24]){0}, (int64_t)(value))
const char *number_text(char *storage, int64_t value);

/* Formatted text that lives as long, and is cut at SHORT_TEXT_SIZE. For words of our own, never a user's. */
#define SHORT_TEXT(...) short_text((char[SHORT_TEXT_SIZE]){0}, __VA_ARGS__)
enum {
    SHORT_TEXT_SIZE = 128
};
const char *short_text(char *storage, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool text_equals(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static inline bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix);

/* By their bytes. `texts` may be NULL if there are none. */
void texts_sort(const char **texts, size_t count);

static inline bool is_control_character(char c)
{
    return (unsigned char)c < 0x20 || c == 0x7f;
}

/* The length of the well-formed UTF-8 character that begins `text`, which is not empty; or 0. */
size_t utf8_character_length(struct slice text);
bool utf8_is_valid(struct slice text);

/* A quick hash for tables in memory, continuing from `seed`. It does not resist an adversary. */
uint64_t slice_hash(struct slice slice, uint64_t seed);
