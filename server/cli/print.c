#include "cli/print.h"

#include "base/json/write.h"

#include <ctype.h>
#include <stdio.h>

enum {
    MAX_COLUMNS = 8,
    MAX_CELL_LEN = 4096,
    MAX_LINE_LEN = 8192,
    COLUMN_GAP = 2,
};

static void append_cell(struct buf *out, const json_t *value)
{
    size_t index;
    json_t *item;
    if (json_is_string(value))
        buf_append(out, json_string_value(value), MIN(json_string_length(value), MAX_CELL_LEN / 2));
    else if (json_is_integer(value))
        buf_append_int(out, json_integer_value(value));
    else if (json_is_boolean(value))
        buf_append_text(out, json_is_true(value) ? "yes" : "no");
    json_array_foreach (value, index, item) {
        buf_append_text(out, index ? ", " : "");
        append_cell(out, item);
    }
}

/* Prints a text unless `out` is NULL, and returns its width in characters. */
static int show_text(FILE *out, struct slice text)
{
    int width = 0;
    for (size_t i = 0; i < text.len; i++) {
        /* Terminals also obey U+0080 to U+009F. */
        bool is_wide_control =
            text.data[i] == '\xc2' && i + 1 < text.len && (text.data[i + 1] & 0xe0) == 0x80;
        width += (text.data[i] & 0xc0) != 0x80;
        if (out)
            fputc(is_wide_control || is_control_character(text.data[i]) ? '?' : text.data[i], out);
        i += is_wide_control;
    }
    return width;
}

void print_line(FILE *out, const char *text)
{
    show_text(out, slice_of(text ? text : ""));
    fputc('\n', out);
}

void print_vformat(FILE *out, const char *format, va_list arguments)
{
    char line[MAX_LINE_LEN];
    vsnprintf(line, sizeof line, format, arguments);
    print_line(out, line);
}

void print_format(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_vformat(out, format, arguments);
    va_end(arguments);
}

static int show_cell(FILE *out, const json_t *value)
{
    char storage[MAX_CELL_LEN];
    struct error overflow;
    struct buf cell = buf_over(storage, sizeof storage, &overflow);
    append_cell(&cell, value);
    return show_text(out, (struct slice){cell.data, cell.len});
}

static void print_indented(const json_t *object, int indent)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value) {
        if (!json_object_size(value) && !show_cell(NULL, value))
            continue;
        printf("%*s", indent, "");
        show_text(stdout, slice_of(key));
        fputs(json_is_object(value) ? ":" : ": ", stdout);
        show_cell(stdout, value);
        putchar('\n');
        print_indented(value, indent + 2);
    }
}

void print_details(const json_t *object)
{
    print_indented(object, 0);
}

/* `row` is NULL for the headings. */
static void print_row(const json_t *row, const char *const *keys, const int *widths)
{
    int padding = 0;
    for (size_t column = 0; keys[column]; column++) {
        const json_t *value = json_object_get(row, keys[column]);
        int width = row ? show_cell(NULL, value) : (int)strlen(keys[column]);
        if (width) {
            printf("%*s", padding, "");
            padding = 0;
        }
        show_cell(stdout, value);
        for (const char *c = keys[column]; !row && *c; c++)
            putchar(toupper((unsigned char)*c));
        padding += widths[column] - width + COLUMN_GAP;
    }
    putchar('\n');
}

void print_table(const json_t *rows, const char *const *keys)
{
    int widths[MAX_COLUMNS] = {0};
    size_t index;
    json_t *row;
    for (size_t column = 0; keys[column]; column++) {
        widths[column] = (int)strlen(keys[column]);
        json_array_foreach (rows, index, row) {
            int width = show_cell(NULL, json_object_get(row, keys[column]));
            widths[column] = MAX(widths[column], width);
        }
    }
    print_row(NULL, keys, widths);
    json_array_foreach (rows, index, row)
        print_row(row, keys, widths);
}
