#include "base/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

bool slice_is_nocase(struct slice slice, const char *text)
{
    return slice.len == strlen(text) && (slice.len == 0 || strncasecmp(slice.data, text, slice.len) == 0);
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

struct slice slice_trim(struct slice slice)
{
    while (slice.len && is_blank(slice.data[0])) {
        slice.data++;
        slice.len--;
    }
    while (slice.len && is_blank(slice.data[slice.len - 1]))
        slice.len--;
    return slice;
}

struct slice slice_without_bom(struct slice slice)
{
    bool has_mark = slice.len >= 3 && memcmp(slice.data, "\xef\xbb\xbf", 3) == 0;
    return has_mark ? (struct slice){slice.data + 3, slice.len - 3} : slice;
}

bool slice_split(struct slice *rest, char separator, struct slice *field)
{
    if (!rest->data)
        return false;
    const char *end = memchr(rest->data, separator, rest->len);
    *field = (struct slice){rest->data, end ? (size_t)(end - rest->data) : rest->len};
    *rest = end ? (struct slice){end + 1, rest->len - field->len - 1} : (struct slice){0};
    return true;
}

bool slice_to_int64(struct slice slice, int64_t *value)
{
    bool negative = slice.len && slice.data[0] == '-';
    size_t first_digit = negative ? 1 : 0;
    if (first_digit == slice.len)
        return false;

    int64_t sum = 0;
    for (size_t i = first_digit; i < slice.len; i++) {
        int digit = slice.data[i] - '0';
        if (digit < 0 || digit > 9 || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, negative ? -digit : digit, &sum))
            return false;
    }
    *value = sum;
    return true;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t len = strlen(text), suffix_len = strlen(suffix);
    return len >= suffix_len && text_equals(text + len - suffix_len, suffix);
}

size_t utf8_character_length(struct slice text)
{
    const unsigned char *bytes = (const unsigned char *)text.data;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
        return 0;

    size_t len = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    if (len > text.len)
        return 0;
    uint32_t code = bytes[0] & (0x7fU >> len);
    for (size_t i = 1; i < len; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < smallest[len] || code > 0x10ffff || is_surrogate ? 0 : len;
}

bool utf8_is_valid(struct slice text)
{
    while (text.len) {
        size_t len = utf8_character_length(text);
        if (!len)
            return false;
        text = (struct slice){text.data + len, text.len - len};
    }
    return true;
}

uint64_t slice_hash(struct slice slice, uint64_t seed)
{
    /* FNV-1a */
    uint64_t hash = seed ^ 0xcbf29ce484222325;
    for (size_t i = 0; i < slice.len; i++)
        hash = (hash ^ (unsigned char)slice.data[i]) * 0x100000001b3;
    return hash;
}

const char *number_text(char *storage, int64_t value)
{
    sprintf(storage, "%" PRId64, value);
    return storage;
}

const char *short_text(char *storage, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(storage, SHORT_TEXT_SIZE, format, arguments);
    va_end(arguments);
    return storage;
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void texts_sort(const char **texts, size_t count)
{
    if (count)
        qsort(texts, count, sizeof *texts, compare_texts);
}
