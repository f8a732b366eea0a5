#include "rows/writer.h"

#include "iceberg/types/datetime.h"
#include "iceberg/types/transform_apply.h"
#include "rows/values.h"

#include <inttypes.h>

enum {
    USUAL_FILE_SIZE = 512 * 1024 * 1024,
    FILES_PER_QUERY = 200,

    USUAL_ZSTD_LEVEL = 3,
    LOWEST_ZSTD_LEVEL = -131072,
    HIGHEST_ZSTD_LEVEL = 22,

    /* A file ends only between row groups, so a small one needs small groups. */
    USUAL_GROUP_ROWS = 122880,
    LEAST_GROUP_ROWS = 2048,
    FILE_BYTES_PER_GROUP_ROW = 256,
};

static const char *bucket_key(struct sql *sql, const struct type *type, const char *value, int32_t count)
{
    const char *hash = type->kind == TYPE_DECIMAL ? sql_format(sql, "hash_hex(decimal_hex(%s))", value)
                       : value_form_of(type) == VALUE_BYTES
                           ? sql_format(sql, "hash_hex(%s)", value_as_text(sql, type, value))
                       : type_units_per_second(type) == NANOSECONDS
                           ? sql_format(sql, "hash_long(floor_divide(%s::HUGEINT, 1000))", value)
                           : sql_format(sql, "hash_long(%s)", value);
    return sql_format(sql, "bucket_of(%s, %d)", hash, count);
}

/* Equal where the transform's results are, and in their order. NULL if all rows have the same. */
static const char *transform_key(struct sql *sql, const struct schema *schema, int32_t source_id,
                                 const struct transform *transform)
{
    const struct field *source = schema_find_field(schema, source_id);
    if (!source || !sql_has_type(&source->type) || transform->kind == TRANSFORM_VOID)
        return NULL;
    const struct type *type = &source->type;
    const char *value = sql_path(sql, source);
    int64_t per_hour = type_units_per_second(type) * 60 * 60;
    const char *days = type->kind == TYPE_DATE
                           ? value
                           : sql_format(sql, "floor_divide(%s, %" PRId64 ")", value, per_hour * 24);
    switch (transform->kind) {
    case TRANSFORM_BUCKET:
        return bucket_key(sql, type, value, transform->width);
    case TRANSFORM_TRUNCATE:
        if (value_form_of(type) == VALUE_BYTES)
            return sql_format(sql, "%s[1:%d]", value, transform->width);
        return sql_format(sql, "floor_divide(%s(%s), %d)",
                          type->kind == TYPE_DECIMAL ? "unscaled" : "widened", value, transform->width);
    case TRANSFORM_YEAR:
        return sql_format(sql, "floor_divide(month_of(%s), 12)", days);
    case TRANSFORM_MONTH:
        return sql_format(sql, "month_of(%s)", days);
    case TRANSFORM_DAY:
        return days;
    case TRANSFORM_HOUR:
        return sql_format(sql, "floor_divide(%s, %" PRId64 ")", value, per_hour);
    default:
        sql->failed |= !transform_check_known(transform, sql->err);
        return value;
    }
}

/* Each becomes a folder's name, so text is replaced by its digest. Returns how many there are. */
static size_t append_partition_keys(const struct writer *writer, struct sql *sql, struct buf *columns)
{
    const struct partitioning *partitioning = writer->format->partitioning;
    size_t count = 0;
    for (size_t i = 0; i < partitioning->spec.field_count; i++) {
        const struct partition_field *field = &partitioning->spec.fields[i];
        const char *key = transform_key(sql, writer->format->schema, field->source_id, &field->transform);
        if (key)
            buf_printf(columns,
                       value_form_of(&partitioning->columns[i].type) == VALUE_INTEGER
                           ? ", %s AS p%zu"
                           : ", sha256((%s)::VARCHAR) AS p%zu",
                       key, count++);
    }
    return count;
}

static void append_order(const struct writer *writer, struct sql *sql, struct buf *options)
{
    size_t count = 0;
    for (size_t i = 0; i < writer->order.field_count; i++) {
        const struct sort_field *field = &writer->order.fields[i];
        const char *key = transform_key(sql, writer->format->schema, field->source_id, &field->transform);
        if (key)
            buf_printf(options, "%s%s %s NULLS %s", count++ ? ", " : ", ORDER_BY (", key,
                       field->direction == ASCENDING ? "ASC" : "DESC",
                       field->null_order == NULLS_FIRST ? "FIRST" : "LAST");
    }
    buf_append_text(options, count ? ")" : "");
}

/* Only codecs that every engine reads. DuckDB has levels for zstd alone. */
static bool append_compression(const struct properties *properties, struct buf *options, struct error *err)
{
    static const char *const codecs[] = {"snappy", "gzip", "uncompressed"};
    const char *wanted = properties_get(properties, "write.parquet.compression-codec");
    for (size_t i = 0; wanted && i < COUNT_OF(codecs); i++) {
        if (strcasecmp(wanted, codecs[i]) == 0) {
            buf_printf(options, ", COMPRESSION %s", codecs[i]);
            return true;
        }
    }
    int64_t level = USUAL_ZSTD_LEVEL;
    if (!properties_get_int64(properties, "write.parquet.compression-level", &level, err))
        return false;
    buf_printf(options, ", COMPRESSION zstd, COMPRESSION_LEVEL %" PRId64,
               MAX(MIN(level, HIGHEST_ZSTD_LEVEL), LOWEST_ZSTD_LEVEL));
    return true;
}

bool properties_target_file_size(const struct properties *properties, int64_t *size, struct error *err)
{
    int64_t wanted = USUAL_FILE_SIZE;
    if (!properties_get_int64(properties, "write.target-file-size-bytes", &wanted, err))
        return false;
    *size = MAX(wanted, 1);
    return true;
}

static const json_t *copy_to(const struct writer *writer, struct arena *arena, const char *query,
                             const char *folder, struct error *err)
{
    struct sql sql = {arena, err};
    struct buf statement = sql_start(&sql);
    int64_t size = INT64_MAX;
    if (!writer->writes_one_file && !properties_target_file_size(writer->properties, &size, err))
        return NULL;
    buf_append_text(&statement, "COPY (SELECT *");
    size_t key_count = append_partition_keys(writer, &sql, &statement);
    buf_printf(&statement,
               " FROM (%s)) TO '%s' (FORMAT parquet, WRITE_BLOOM_FILTER false, RETURN_FILES,"
               " FILE_SIZE_BYTES %" PRId64 ", ROW_GROUP_SIZE %" PRId64,
               query, folder, size,
               MAX(MIN(size / FILE_BYTES_PER_GROUP_ROW, USUAL_GROUP_ROWS), LEAST_GROUP_ROWS));
    if (!append_compression(writer->properties, &statement, err))
        return NULL;
    for (size_t i = 0; i < key_count; i++)
        buf_printf(&statement, "%sp%zu%s", i ? ", " : ", PARTITION_BY (", i, i + 1 == key_count ? ")" : "");
    append_order(writer, &sql, &statement);
    buf_append_char(&statement, ')');
    return engine_run(writer->engine, sql_statement(&sql, &statement), err);
}

/* A row for each file, with its position among them as `file`. */
static const json_t *ask_files(const struct writer *writer, struct sql *sql, const struct output *outputs,
                               size_t count, struct buf *columns, const char *ending)
{
    struct buf statement = sql_start(sql);
    buf_printf(&statement, "SELECT file_index AS file%s FROM read_parquet([", sql_finish(sql, columns));
    for (size_t i = 0, listed = 0; i < count; i++) {
        sql_separate(&statement, &listed);
        buf_append_text(&statement, sql_text(sql, outputs[i].name));
    }
    buf_printf(&statement, "], hive_partitioning = false, file_row_number = true) %s", ending);
    return engine_run(writer->engine, sql_statement(sql, &statement), sql->err);
}

static bool read_cell(struct arena *arena, const struct field *source, const struct transform *transform,
                      const json_t *text, struct cell *cell, struct error *err)
{
    struct value value;
    *cell = (struct cell){.is_null = true};
    if (!json_is_string(text))
        return true;
    *cell = (struct cell){.is_known = true};
    if (!value_from_text(arena, &source->type, json_string_value(text), &value, err))
        return false;
    return transform_apply(transform, &source->type, &value, &cell->value) ||
           fail(err, ERR_BAD_REQUEST, "column %s: a value is too large for %s", source->name,
                transform->name);
}

/* All rows of a file are in one partition, so its first row tells which. */
static bool find_cells(const struct writer *writer, struct arena *arena, struct output *outputs, size_t count,
                       struct error *err)
{
    const struct partition_spec *spec = &writer->format->partitioning->spec;
    const struct schema *schema = writer->format->schema;
    struct sql sql = {arena, err};
    struct buf columns = sql_start(&sql);
    for (size_t i = 0; i < spec->field_count; i++) {
        const struct field *source = schema_find_field(schema, spec->fields[i].source_id);
        if (transform_key(&sql, schema, spec->fields[i].source_id, &spec->fields[i].transform))
            buf_printf(&columns, ", %s AS p%zu", value_as_text(&sql, &source->type, sql_path(&sql, source)),
                       i);
    }
    const json_t *rows = ask_files(writer, &sql, outputs, count, &columns, "WHERE file_row_number = 0");
    for (size_t r = 0; r < json_array_size(rows); r++) {
        const json_t *row = json_array_get(rows, r);
        struct output *output = &outputs[(size_t)row_integer(row, "file") % count];
        if (!(output->cells = arena_array(arena, struct cell, spec->field_count, err)))
            return false;
        for (size_t i = 0; i < spec->field_count; i++)
            if (!read_cell(arena, schema_find_field(schema, spec->fields[i].source_id),
                           &spec->fields[i].transform, json_object_get(row, SHORT_TEXT("p%zu", i)),
                           &output->cells[i], err))
                return false;
    }
    return rows != NULL;
}

static void append_nan_counts(struct sql *sql, const struct type *type, struct buf *columns)
{
    for (const struct field *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->type.kind == TYPE_STRUCT)
            append_nan_counts(sql, &field->type, columns);
        else if (value_form_of(&field->type) == VALUE_REAL)
            buf_printf(columns, ", count(*) FILTER (isnan(rows.%s)) AS f%d", sql_path(sql, field), field->id);
    }
}

static bool count_nans(const struct writer *writer, struct arena *arena, struct output *outputs, size_t count,
                       struct error *err)
{
    struct sql sql = {arena, err};
    struct buf columns = sql_start(&sql);
    append_nan_counts(&sql, &writer->format->schema->root, &columns);
    if (!columns.len)
        return !columns.failed;
    const json_t *rows = ask_files(writer, &sql, outputs, count, &columns, "AS rows GROUP BY 1");
    for (size_t i = 0; i < json_array_size(rows); i++)
        outputs[(size_t)row_integer(json_array_get(rows, i), "file") % count].nan_counts =
            json_array_get(rows, i);
    return rows != NULL;
}

struct output_folder {
    const struct workspace *workspace;
    struct scratch_name name;
};

static void remove_folder(void *object)
{
    const struct output_folder *folder = object;
    workspace_remove(folder->workspace, folder->name.text);
}

bool writer_write(struct writer *writer, struct arena *arena, const char *query, struct outputs *outputs,
                  struct error *err)
{
    struct workspace *workspace = writer->engine->workspace;
    struct output_folder *folder = arena_make(arena, struct output_folder, err);
    if (!folder)
        return false;
    *folder = (struct output_folder){workspace, workspace_new_name(workspace)};
    if (!arena_defer(arena, remove_folder, folder, err))
        return false;
    const json_t *result = json_array_get(copy_to(writer, arena, query, folder->name.text, err), 0);
    if (!result) {
        remove_folder(folder);
        return false;
    }

    const json_t *names = json_object_get(result, "Files");
    struct outputs all = {0};
    for (size_t i = 0; i < json_array_size(names); i++)
        if (!array_append(arena, &all, (struct output){json_string_value(json_array_get(names, i))}, err))
            return false;
    for (size_t first = 0; first < all.count; first += FILES_PER_QUERY) {
        size_t count = MIN(all.count - first, FILES_PER_QUERY);
        if (!find_cells(writer, arena, all.items + first, count, err) ||
            !count_nans(writer, arena, all.items + first, count, err))
            return false;
    }
    /* A file without a first row has none. */
    *outputs = (struct outputs){.expected_rows = row_integer(result, "Count")};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].cells && !array_append(arena, outputs, all.items[i], err))
            return false;
    return true;
}

bool writer_gather(struct writer *writer, const char *query, int64_t *row_count, struct error *err)
{
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(writer->engine->workspace->arena, err);
    struct sql sql = {scratch, err};
    struct buf statement = sql_start(&sql);
    if (!scratch ||
        (!writer->has_gathered &&
         !engine_execute(writer->engine, err, "CREATE TABLE gathered AS SELECT unnest(NULL::%s) LIMIT 0",
                         sql_type(&sql, &writer->format->schema->root))))
        return false;
    writer->has_gathered = true;
    const json_t *rows = NULL;
    buf_append_text(&statement, "SELECT count(*) AS count FROM gathered");
    if (engine_execute(writer->engine, err, "INSERT INTO gathered %s", query))
        rows = engine_run(writer->engine, &statement, err);
    *row_count = row_integer(json_array_get(rows, 0), "count");
    return rows != NULL;
}

bool writer_write_gathered(struct writer *writer, struct arena *arena, struct outputs *outputs,
                           struct error *err)
{
    *outputs = (struct outputs){0};
    if (!writer->has_gathered)
        return true;
    writer->has_gathered = false;
    return writer_write(writer, arena, "FROM gathered", outputs, err) &&
           engine_execute(writer->engine, err, "DROP TABLE gathered");
}
