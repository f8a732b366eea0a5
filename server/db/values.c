#include "db/values.h"

void text_array_add(struct buf *array, const char *item)
{
    buf_append_char(array, array->len ? ',' : '{');
    if (!item) {
        buf_append_text(array, "NULL");
        return;
    }
    buf_append_char(array, '"');
    for (size_t plain; item[plain = strcspn(item, "\"\\")]; item += plain + 1)
        buf_printf(array, "%.*s\\%c", (int)plain, item, item[plain]);
    buf_append_text(array, item);
    buf_append_char(array, '"');
}

const char *text_array_finish(struct buf *array)
{
    buf_append_text(array, array->len ? "}" : "{}");
    return buf_finish(array);
}

const char *text_array(struct arena *arena, const struct listing *texts, struct error *err)
{
    struct buf array = buf_start(arena, err);
    for (size_t i = 0; i < texts->count; i++)
        text_array_add(&array, texts->names[i]);
    return text_array_finish(&array);
}

const char *number_array(struct arena *arena, const int64_t *numbers, size_t count, struct error *err)
{
    struct buf array = buf_start(arena, err);
    for (size_t i = 0; i < count; i++)
        text_array_add(&array, NUMBER(numbers[i]));
    return text_array_finish(&array);
}

const char *cell_text(const PGresult *rows, int row, int column)
{
    return PQgetisnull(rows, row, column) ? NULL : PQgetvalue(rows, row, column);
}

int64_t cell_int(const PGresult *rows, int row, int column)
{
    int64_t value;
    return slice_to_int64(slice_of(PQgetvalue(rows, row, column)), &value) ? value : 0;
}

bool cell_bool(const PGresult *rows, int row, int column)
{
    return *PQgetvalue(rows, row, column) == 't';
}

struct uuid cell_uuid(const PGresult *rows, int row, int column)
{
    struct uuid uuid = {0};
    const char *text = PQgetvalue(rows, row, column);
    memcpy(uuid.text, text, strnlen(text, sizeof uuid.text - 1));
    return uuid;
}

struct audience cells_audience(const PGresult *rows, int row, int first_column)
{
    return (struct audience){cell_text(rows, row, first_column), cell_text(rows, row, first_column + 1),
                             cell_text(rows, row, first_column + 2)};
}

const char *only_cell(const PGresult *rows)
{
    return rows ? cell_text(rows, 0, 0) : NULL;
}

bool listing_from_rows(struct arena *arena, const PGresult *rows, struct listing *listing, struct error *err)
{
    if (!rows)
        return false;
    listing->count = (size_t)PQntuples(rows);
    if (!(listing->names = arena_array(arena, const char *, listing->count, err)))
        return false;
    for (int row = 0; row < PQntuples(rows); row++)
        listing->names[row] = cell_text(rows, row, 0);
    return true;
}

bool timeline_from_rows(struct arena *arena, const PGresult *rows, item_reader *read_item, size_t item_size,
                        struct timeline *timeline, struct error *err)
{
    if (!rows)
        return false;
    size_t count = (size_t)PQntuples(rows);
    char *item = arena_calloc(arena, count, item_size, err);
    *timeline = (struct timeline){arena_array(arena, struct timeline_row, count, err),
                                  arena_array(arena, struct audience, count, err), count};
    if (!item || !timeline->rows || !timeline->audiences)
        return false;
    for (int row = 0; row < PQntuples(rows); row++, item += item_size) {
        read_item(rows, row, FIRST_ITEM_COLUMN, item);
        timeline->rows[row] = (struct timeline_row){
            {cell_int(rows, row, 0), cell_uuid(rows, row, 1), cell_int(rows, row, 2)}, item};
        timeline->audiences[row] = cells_audience(rows, row, FIRST_ITEM_COLUMN - AUDIENCE_COLUMNS);
    }
    return true;
}
