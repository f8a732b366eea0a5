#include "rows/deletes.h"

#include "base/threads/parallel.h"
#include "formats/deletion_vector.h"

#include <inttypes.h>

#define DELETED_POSITION_FIELD_ID 2147483545

typedef ARRAY(struct field) field_list;

/* The delete files that find rows in the same way. A file's number is its position in the scan. */
struct family {
    struct numbers ids; /* of the keys; none for position deletes */
    bool is_global;     /* they apply to every partition */
    struct type type;
    ARRAY(const struct field *) keys;
    struct file_set *files;
};

struct deletes {
    struct arena *arena;
    const struct table_files *files;
    const struct table_metadata *table;
    const struct schema *schema;
    const struct scan *scan;

    ARRAY(struct family *) families;
    struct family **family_of; /* for each of the scan's files; NULL until it is staged, and for a vector */
    const char **faults;       /* likewise: why it cannot be read, or NULL */
    field_list columns;
    struct type needed;

    /* Of the latest joins. */
    bool has_positions;
    const char *key_matches; /* a UNION ALL for the rows that each family of equality deletes finds */
};

static const struct scanned_file *file_at(const struct deletes *deletes, size_t position)
{
    return scan_delete_file(deletes->scan, position);
}

struct deletes *deletes_new(struct arena *arena, const struct table_files *files,
                            const struct table_metadata *table, const struct schema *schema,
                            const struct scan *scan, struct error *err)
{
    struct deletes *deletes = arena_make(arena, struct deletes, err);
    if (!deletes)
        return NULL;
    *deletes = (struct deletes){arena,
                                files,
                                table,
                                schema,
                                scan,
                                .columns = {schema->root.fields, schema->root.field_count},
                                .needed = schema->root};
    deletes->family_of = arena_array(arena, struct family *, scan_delete_file_count(scan), err);
    deletes->faults = arena_array(arena, const char *, scan_delete_file_count(scan), err);
    return deletes->family_of && deletes->faults ? deletes : NULL;
}

/* A delete still applies after its column was dropped. */
static const struct field *find_key(const struct deletes *deletes, int32_t id, struct error *err)
{
    const struct section *schemas = &deletes->table->sections[SECTION_SCHEMAS];
    const struct field *field = schema_find_field(deletes->schema, id);
    for (size_t i = schemas->count; !field && i--;) {
        const struct schema *schema =
            table_read_schema(deletes->arena, deletes->table, (int32_t)schemas->entries[i].id, err);
        if (!schema)
            return NULL;
        field = schema_find_field(schema, id);
        field = field && !field->parent ? field : NULL;
    }
    if (!field)
        error_set(err, ERR_BAD_REQUEST, "it deletes rows by field %d, which the table lacks; use an engine",
                  id);
    return field;
}

static bool include_column(struct arena *arena, field_list *columns, const struct field *field,
                           struct error *err)
{
    while (field->parent)
        field = field->parent;
    for (size_t i = 0; i < columns->count; i++)
        if (columns->items[i].id == field->id)
            return true;
    return array_append(arena, columns, *field, err);
}

static bool find_columns(struct deletes *deletes, struct family *family, struct error *err)
{
    static struct field of_positions[] = {{DELETED_PATH_FIELD_ID, "file_path", .type = {TYPE_STRING}},
                                          {DELETED_POSITION_FIELD_ID, "pos", .type = {TYPE_LONG}}};
    struct arena *arena = deletes->arena;
    field_list columns = {0};
    if (!family->ids.count)
        columns = (field_list){of_positions, COUNT_OF(of_positions)};
    for (size_t i = 0; i < family->ids.count; i++) {
        const struct field *key = find_key(deletes, (int32_t)family->ids.items[i], err);
        if (!key || !array_append(arena, &family->keys, key, err) ||
            !include_column(arena, &columns, key, err) || !include_column(arena, &deletes->columns, key, err))
            return false;
    }
    family->type = (struct type){TYPE_STRUCT, .fields = columns.items, .field_count = columns.count};
    deletes->needed.fields = deletes->columns.items;
    deletes->needed.field_count = deletes->columns.count;
    return true;
}

static bool is_same_family(const struct family *a, const struct family *b)
{
    return a->is_global == b->is_global && a->ids.count == b->ids.count &&
           (!a->ids.count || memcmp(a->ids.items, b->ids.items, a->ids.count * sizeof *a->ids.items) == 0);
}

static struct family *find_family(struct deletes *deletes, const struct scanned_file *file, struct error *err)
{
    struct family wanted = {0};
    if (file->entry->content == CONTENT_EQUALITY_DELETES)
        wanted = (struct family){file->entry->equality_ids, file->partitioning->is_unpartitioned};
    if (file->entry->content == CONTENT_EQUALITY_DELETES && !wanted.ids.count) {
        error_set(err, ERR_BAD_REQUEST, "its manifest does not say by which columns it deletes rows");
        return NULL;
    }
    for (size_t i = 0; i < deletes->families.count; i++)
        if (is_same_family(deletes->families.items[i], &wanted))
            return deletes->families.items[i];

    struct family *family = arena_copy(deletes->arena, &wanted, sizeof wanted, err);
    if (!family || !find_columns(deletes, family, err))
        return NULL;
    family->files = file_set_new(deletes->arena, deletes->files, &family->type, err);
    return family->files && array_append(deletes->arena, &deletes->families, family, err) ? family : NULL;
}

static bool has_field(const struct parquet_node *group, int32_t id)
{
    bool has = false;
    for (size_t i = 0; !has && i < group->child_count; i++)
        has = group->children[i].field_id == id || has_field(&group->children[i], id);
    return has;
}

/* A column that a data file lacks is null. In a delete file, that would delete no rows, or the wrong ones. */
static bool check_columns(const struct family *family, const struct table_file *file, struct error *err)
{
    size_t count = family->ids.count ? family->ids.count : family->type.field_count;
    for (size_t i = 0; i < count; i++) {
        const struct field *field = family->ids.count ? family->keys.items[i] : &family->type.fields[i];
        if (!has_field(&file->footer->root, field->id))
            return fail(err, ERR_BAD_REQUEST, "it has no column with the field id of %.100s", field->name);
    }
    return true;
}

struct staging {
    struct deletes *deletes;
    struct positions positions;
    pthread_mutex_t mutex; /* for the arena */
};

static bool note_fault(struct staging *staging, size_t position, struct error *err)
{
    struct deletes *deletes = staging->deletes;
    (void)fail_in_table_file(file_at(deletes, position), err);
    if (!error_is_files_fault(err))
        return false;
    LOCK(&staging->mutex);
    deletes->family_of[position] = NULL;
    return (deletes->faults[position] = arena_strdup(deletes->arena, err->message, err)) != NULL;
}

static bool stage_one(void *context, size_t index, struct error *err)
{
    struct staging *staging = context;
    const struct deletes *deletes = staging->deletes;
    size_t position = staging->positions.items[index];
    const struct family *family = deletes->family_of[position];
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(deletes->arena, err);
    struct table_file file;
    return (scratch && table_file_open(deletes->files, scratch, file_at(deletes, position), &file, err) &&
            check_columns(family, &file, err) &&
            file_set_add(family->files, &file, (struct group_range){0, file.footer->groups.count}, position,
                         err)) ||
           note_fault(staging, position, err);
}

bool deletes_stage(struct deletes *deletes, const struct task_part *parts, size_t count, struct error *err)
{
    struct staging staging = {deletes, .mutex = PTHREAD_MUTEX_INITIALIZER};
    for (const struct task_part *part = parts; part < parts + count; part++) {
        for (size_t i = 0; i < part->task->deletes.count; i++) {
            size_t position = part->task->deletes.items[i];
            const struct scanned_file *file = file_at(deletes, position);
            if (deletes->family_of[position] || deletes->faults[position] ||
                entry_is_deletion_vector(file->entry))
                continue;
            deletes->family_of[position] = find_family(deletes, file, err);
            if (deletes->family_of[position]
                    ? !array_append(deletes->arena, &staging.positions, position, err)
                    : !note_fault(&staging, position, err))
                return false;
        }
    }
    return parallel_run(stage_one, &staging, staging.positions.count, PRIORITY_LOW, err);
}

static bool visit_vector(const struct deletes *deletes, const struct manifest_entry *entry,
                         const struct task_part *part, void (*visit)(void *context, int64_t position),
                         void *context, struct error *err)
{
    const struct table_files *files = deletes->files;
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(deletes->arena, err);
    struct location location;
    struct slice blob;
    if (entry->content_offset < 0 || entry->content_size <= 0)
        return fail(err, ERR_BAD_REQUEST, "its manifest does not say where the deletion vector is");
    return scratch && workspace_carry_on(files->engine->workspace, err) &&
           files->locate(files->context, scratch, entry->path, &location, err) &&
           storage_read_range(files->storage, scratch, &location,
                              (struct byte_range){entry->content_offset, (size_t)entry->content_size}, &blob,
                              NULL, err) &&
           deletion_vector_visit(blob, part->first, part->end, visit, context, err);
}

static void ignore_position(void *context, int64_t position)
{
    (void)context;
    (void)position;
}

static bool read_through(const struct deletes *deletes, const struct task_part *part, size_t position,
                         struct error *err)
{
    const struct manifest_entry *entry = file_at(deletes, position)->entry;
    return entry_is_deletion_vector(entry)
               ? visit_vector(deletes, entry, part, ignore_position, NULL, err)
               : file_set_read_through(deletes->family_of[position]->files, position,
                                       scan_delete_file_count(deletes->scan), err);
}

bool deletes_read_through(struct deletes *deletes, const struct task_part *parts, size_t count,
                          struct error *err)
{
    struct staging staging = {deletes, .mutex = PTHREAD_MUTEX_INITIALIZER};
    bool *is_read = arena_array(deletes->arena, bool, scan_delete_file_count(deletes->scan), err);
    for (const struct task_part *part = parts; is_read && part < parts + count; part++) {
        for (size_t i = 0; part->task && i < part->task->deletes.count; i++) {
            size_t position = part->task->deletes.items[i];
            if (is_read[position] || deletes->faults[position])
                continue;
            is_read[position] = true;
            if (!read_through(deletes, part, position, err) && !note_fault(&staging, position, err))
                return false;
        }
    }
    return is_read != NULL;
}

bool deletes_check(const struct deletes *deletes, const struct scan_task *task, struct error *err)
{
    for (size_t i = 0; i < task->deletes.count; i++)
        if (deletes->faults[task->deletes.items[i]])
            return fail(err, ERR_BAD_REQUEST, "%s", deletes->faults[task->deletes.items[i]]);
    return true;
}

const struct type *deletes_needed_columns(const struct deletes *deletes)
{
    return &deletes->needed;
}

/* The parts that some SQL is being written for. */
struct subject {
    struct deletes *deletes;
    struct sql *sql;
    const struct task_part *parts;
    size_t count;
    bool *applies; /* for each of the scan's delete files */
    struct map partitions;
};

static bool subject_start(struct subject *subject)
{
    size_t file_count = scan_delete_file_count(subject->deletes->scan);
    subject->applies = arena_array(subject->sql->arena, bool, file_count, subject->sql->err);
    for (size_t i = 0; subject->applies && i < subject->count; i++) {
        for (size_t d = 0; subject->parts[i].task && d < subject->parts[i].task->deletes.count; d++) {
            size_t position = subject->parts[i].task->deletes.items[d];
            subject->applies[position] = !subject->deletes->faults[position];
        }
    }
    return subject->applies != NULL;
}

static bool is_of_positions(const struct deletes *deletes, size_t position)
{
    return deletes->family_of[position] && !deletes->family_of[position]->ids.count;
}

/* A row for each that a position delete file removes: `file`, `position` and `deleted_by`. Or "". */
static const char *listed_positions(const struct subject *subject)
{
    const struct deletes *deletes = subject->deletes;
    struct sql *sql = subject->sql;
    struct buf values = sql_start(sql);
    struct file_set *files = NULL;
    for (size_t i = 0, listed = 0; i < subject->count; i++) {
        const struct task_part *part = &subject->parts[i];
        size_t found = 0;
        for (size_t d = 0; part->task && d < part->task->deletes.count; d++) {
            size_t position = part->task->deletes.items[d];
            if (!is_of_positions(deletes, position))
                continue;
            files = deletes->family_of[position]->files;
            if (!found)
                buf_printf(&values, "%s(%zu, %s, %" PRId64 ", %" PRId64 ", [", listed++ ? ", " : "", i,
                           sql_text(sql, part->task->file.entry->path), part->first, part->end);
            buf_printf(&values, "%s%zu", found++ ? ", " : "", position);
        }
        buf_append_text(&values, found ? "])" : "");
    }
    if (!files)
        return "";
    return sql_format(
        sql,
        "SELECT part AS file, f%d AS position, deleted_by FROM (%s) AS d JOIN (SELECT * EXCLUDE"
        " (files), unnest(files) AS deleted_by FROM (VALUES %s) AS parts (part, path, low, high,"
        " files)) ON f%d = path AND d.file = deleted_by WHERE position >= low AND position < high",
        DELETED_POSITION_FIELD_ID, file_set_rows(files, sql, subject->applies), sql_finish(sql, &values),
        DELETED_PATH_FIELD_ID);
}

struct vector_lines {
    FILE *out;
    size_t part;
};

static void print_position(void *context, int64_t position)
{
    const struct vector_lines *lines = context;
    (void)fprintf(lines->out, "%zu,%" PRId64 "\n", lines->part, position);
}

static bool print_vectors(const struct subject *subject, FILE *out, struct error *err)
{
    for (size_t i = 0; i < subject->count; i++) {
        const struct scan_task *task = subject->parts[i].task;
        for (size_t d = 0; task && d < task->deletes.count; d++) {
            const struct scanned_file *file = file_at(subject->deletes, task->deletes.items[d]);
            if (entry_is_deletion_vector(file->entry) &&
                !visit_vector(subject->deletes, file->entry, &subject->parts[i], print_position,
                              &(struct vector_lines){out, i}, err))
                return fail_in_table_file(file, err);
        }
    }
    return workspace_finish_writing(subject->deletes->files->engine->workspace, out, err);
}

/* Makes the table `deleted`, unless no row is deleted by its position. */
static bool load_positions(const struct subject *subject)
{
    struct engine *engine = subject->deletes->files->engine;
    struct sql *sql = subject->sql;
    struct scratch_name name = workspace_new_name(engine->workspace);
    SCOPED(fclose) FILE *out = workspace_create(engine->workspace, name.text, sql->err);
    bool ok = out && print_vectors(subject, out, sql->err);
    const char *listed = listed_positions(subject);
    subject->deletes->has_positions = ok && (*listed || ftello(out));
    if (subject->deletes->has_positions)
        ok = !sql->failed &&
             engine_execute(engine, sql->err,
                            "CREATE OR REPLACE TABLE deleted AS FROM read_csv('%s', auto_detect = false,"
                            " header = false, columns = {file: 'INTEGER', position: 'BIGINT'})%s",
                            name.text,
                            *listed ? sql_format(sql, " UNION ALL SELECT file, position FROM (%s)", listed)
                                    : "");
    workspace_remove(engine->workspace, name.text);
    return ok;
}

/* A number that files of the same partition share. */
static size_t number_partition(struct subject *subject, const struct scanned_file *file)
{
    struct key key = {file->partitioning->spec.id, file->partition_key};
    size_t *number = map_place(subject->sql->arena, &subject->partitions, key, subject->sql->err);
    subject->sql->failed |= !number;
    if (number && *number == NOWHERE)
        *number = subject->partitions.count;
    return number ? *number : 0;
}

/* Lists in which the data files' or the delete files' numbers find their sequence numbers and partitions. */
struct file_facts {
    const char *sequences, *partitions;
};

static struct file_facts list_facts(struct subject *subject, bool of_deletes)
{
    struct sql *sql = subject->sql;
    struct buf sequences = sql_start(sql), partitions = sql_start(sql);
    size_t count = of_deletes ? scan_delete_file_count(subject->deletes->scan) : subject->count;
    for (size_t i = 0; i < count; i++) {
        const struct scan_task *task = of_deletes ? NULL : subject->parts[i].task;
        const struct scanned_file *file = of_deletes && subject->applies[i] ? file_at(subject->deletes, i)
                                          : task                            ? &task->file
                                                                            : NULL;
        buf_printf(&sequences, "%s%" PRId64, i ? ", " : "", file ? file->sequence_number : 0);
        buf_printf(&partitions, "%s%zu", i ? ", " : "", file ? number_partition(subject, file) : 0);
    }
    return (struct file_facts){sql_finish(sql, &sequences), sql_finish(sql, &partitions)};
}

/* Only comparisons joined by AND, so that DuckDB can use a hash join. */
static const char *match_condition(struct subject *subject, size_t index)
{
    const struct family *family = subject->deletes->families.items[index];
    struct sql *sql = subject->sql;
    struct file_facts data = list_facts(subject, false), deletes = list_facts(subject, true);
    struct buf condition = sql_start(sql);
    for (size_t i = 0; i < family->keys.count; i++) {
        const char *path = sql_path(sql, family->keys.items[i]);
        buf_printf(&condition, "rows.%s IS NOT DISTINCT FROM d%zu.%s AND ", path, index, path);
    }
    if (!family->is_global)
        buf_printf(&condition, "[%s][rows.file + 1] = [%s][d%zu.file + 1] AND ", data.partitions,
                   deletes.partitions, index);
    buf_printf(&condition, "[%s][rows.file + 1] < [%s][d%zu.file + 1]", data.sequences, deletes.sequences,
               index);
    return sql_finish(sql, &condition);
}

const char *deletes_joins(struct deletes *deletes, struct sql *sql, const struct task_part *parts,
                          size_t count)
{
    struct subject subject = {deletes, sql, parts, count};
    struct buf joins = sql_start(sql), matches = sql_start(sql);
    if (!subject_start(&subject) || !load_positions(&subject))
        return NULL;
    if (deletes->has_positions)
        buf_append_text(&joins, " ANTI JOIN deleted USING (file, position)");
    for (size_t i = 0; i < deletes->families.count; i++) {
        const struct family *family = deletes->families.items[i];
        const char *rows = family->ids.count ? file_set_rows(family->files, sql, subject.applies) : "";
        if (!*rows)
            continue;
        const char *join = sql_format(sql, "JOIN (%s) AS d%zu ON %s", rows, i, match_condition(&subject, i));
        buf_printf(&joins, " ANTI %s", join);
        buf_printf(&matches, " UNION ALL SELECT rows.file, position FROM rows SEMI %s", join);
    }
    deletes->key_matches = sql_finish(sql, &matches);
    const char *text = sql_finish(sql, &joins);
    return sql->failed ? NULL : text;
}

bool deletes_count(const struct deletes *deletes, struct sql *sql, const char *rows, int64_t *count)
{
    struct buf query = sql_start(sql);
    *count = 0;
    if (!deletes->has_positions && !*deletes->key_matches)
        return true;
    buf_printf(
        &query,
        "WITH rows AS NOT MATERIALIZED (%s) SELECT count(*) AS count FROM (SELECT DISTINCT * FROM (%s%s))",
        rows, deletes->has_positions ? "FROM deleted" : "SELECT 0, 0 WHERE false", deletes->key_matches);
    const json_t *result = engine_run(deletes->files->engine, sql_statement(sql, &query), sql->err);
    *count = row_integer(json_array_get(result, 0), "count");
    return result != NULL;
}

bool deletes_find_used(struct deletes *deletes, struct sql *sql, const struct task_part *parts, size_t count,
                       bool *is_used)
{
    struct subject subject = {deletes, sql, parts, count};
    struct buf query = sql_start(sql);
    if (!deletes_stage(deletes, parts, count, sql->err) || !subject_start(&subject))
        return false;
    for (size_t i = 0; i < scan_delete_file_count(deletes->scan); i++)
        is_used[i] |= deletes->faults[i] != NULL;
    const char *listed = listed_positions(&subject);
    if (!*listed)
        return !sql->failed;
    buf_printf(&query, "SELECT DISTINCT deleted_by FROM (%s)", listed);
    const json_t *rows = engine_run(deletes->files->engine, sql_statement(sql, &query), sql->err);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        size_t position = (size_t)row_integer(json_array_get(rows, i), "deleted_by");
        if (position < scan_delete_file_count(deletes->scan))
            is_used[position] = true;
    }
    return rows != NULL;
}
