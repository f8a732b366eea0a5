#include "rows/task_rows.h"

#include "base/threads/parallel.h"

#include <inttypes.h>

struct task_reader *task_reader_new(struct arena *arena, const struct table_files *files,
                                    const struct table_metadata *table, const struct schema *schema,
                                    const struct scan *scan, struct error *err)
{
    struct task_reader *reader = arena_make(arena, struct task_reader, err);
    if (!reader)
        return NULL;
    *reader =
        (struct task_reader){*files, schema, deletes_new(arena, &reader->files, table, schema, scan, err)};
    return reader->deletes ? reader : NULL;
}

/* Every staged row of the parts, deleted or not. */
static const char *stored_rows(struct sql *sql, struct file_set *files, const struct task_part *parts,
                               size_t count)
{
    bool *chosen = arena_array(sql->arena, bool, count, sql->err);
    sql->failed |= !chosen;
    for (size_t i = 0; chosen && i < count; i++)
        chosen[i] = parts[i].task != NULL;
    /* Only a single part can begin within its file. */
    return sql_format(sql, "SELECT *, line + %" PRId64 " AS position FROM (%s)", parts->first,
                      chosen ? file_set_rows(files, sql, chosen) : "");
}

/* For a row whose lineage column is null. */
static const char *inherited_lineage(struct sql *sql, const struct task_part *parts, size_t count, int32_t id)
{
    struct buf list = sql_start(sql);
    for (size_t i = 0; i < count; i++) {
        const struct scanned_file *file = parts[i].task ? &parts[i].task->file : NULL;
        int64_t value = !file ? -1 : id == ROW_ID_FIELD_ID ? file->first_row_id : file->sequence_number;
        buf_printf(&list, "%s%s::BIGINT", i ? ", " : "", value < 0 ? "NULL" : NUMBER(value));
    }
    return sql_format(sql, "[%s][rows.file + 1]%s", sql_finish(sql, &list),
                      id == ROW_ID_FIELD_ID ? " + position" : "");
}

/* What follows SELECT in a query of the live rows. */
static const char *live_rows(const struct task_reader *reader, struct sql *sql, const char *stored,
                             const struct task_part *parts, size_t count)
{
    const struct type *root = &reader->schema->root;
    const char *joins = deletes_joins(reader->deletes, sql, parts, count);
    struct buf text = sql_start(sql);
    size_t listed = 0;
    for (const struct field *field = root->fields; joins && field < root->fields + root->field_count;
         field++) {
        if (!sql_has_type(&field->type))
            continue;
        sql_separate(&text, &listed);
        if (field->id == ROW_ID_FIELD_ID || field->id == LAST_UPDATED_FIELD_ID)
            buf_printf(&text, "coalesce(rows.f%d, %s) AS f%d", field->id,
                       inherited_lineage(sql, parts, count, field->id), field->id);
        else
            buf_printf(&text, "rows.f%d", field->id);
    }
    sql->failed |= !joins;
    return sql_format(sql, "%s FROM (%s) AS rows%s", sql_finish(sql, &text), stored, joins ? joins : "");
}

struct visit {
    rows_visitor *visit;
    void *context;
    bool *has_enough;
};

static bool read_group(const struct task_reader *reader, const struct table_file *file, size_t group,
                       const struct task_part *part, struct visit visit, struct error *err)
{
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(reader->files.engine->workspace->arena, err);
    struct sql sql = {scratch, err};
    struct file_set *files =
        scratch ? file_set_new(scratch, &reader->files, deletes_needed_columns(reader->deletes), err) : NULL;
    if (!files || !file_set_add(files, file, (struct group_range){group, 1}, 0, err))
        return fail_in_table_file(file->scanned, err);
    const char *query = sql_format(&sql, "SELECT rows.line, %s",
                                   live_rows(reader, &sql, stored_rows(&sql, files, part, 1), part, 1));
    if (sql.failed)
        return fail_unreadable(err);
    return visit.visit(visit.context, &sql, query, visit.has_enough) ||
           fail_in_table_file(file->scanned, err);
}

bool task_read(struct task_reader *reader, const struct scan_task *task, rows_visitor *visit, void *context,
               bool *has_enough, struct error *err)
{
    SCOPED(arena_free) struct arena *arena = arena_new_scratch(reader->files.engine->workspace->arena, err);
    struct task_part part = {task};
    struct table_file file;
    if (!arena || !deletes_stage(reader->deletes, &part, 1, err) ||
        !deletes_check(reader->deletes, task, err))
        return false;
    if (!table_file_open(&reader->files, arena, &task->file, &file, err))
        return fail_in_table_file(&task->file, err);
    for (size_t group = 0; group < file.footer->groups.count && !*has_enough; group++) {
        part = (struct task_part){task, part.end, part.end + file.footer->groups.items[group].row_count};
        if (!read_group(reader, &file, group, &part, (struct visit){visit, context, has_enough}, err))
            return false;
    }
    return true;
}

static bool note_fault(struct task_batch *batch, size_t index, struct error *err)
{
    (void)fail_unreadable(err);
    if (!error_is_files_fault(err))
        return fail_in_table_file(&batch->parts[index].task->file, err);
    batch->parts[index].task = NULL;
    return (batch->faults[index] = arena_strdup(batch->arena, err->message, err)) != NULL;
}

struct staging {
    struct task_batch *batch;
    pthread_mutex_t mutex; /* for the batch's arena */
};

static bool stage_whole(struct task_batch *batch, size_t index, struct error *err)
{
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(batch->arena, err);
    struct task_part *part = &batch->parts[index];
    struct table_file file;
    if (!scratch || !deletes_check(batch->reader->deletes, part->task, err) ||
        !table_file_open(&batch->reader->files, scratch, &part->task->file, &file, err))
        return false;
    part->end = file.footer->row_count;
    if (part->end != part->task->file.entry->record_count)
        return fail(err, ERR_BAD_REQUEST, "it has %" PRId64 " rows, but its manifest counts %" PRId64,
                    part->end, part->task->file.entry->record_count);
    return file_set_add(batch->files, &file, (struct group_range){0, file.footer->groups.count}, index, err);
}

static bool stage_one(void *context, size_t index, struct error *err)
{
    struct staging *staging = context;
    if (stage_whole(staging->batch, index, err))
        return true;
    LOCK(&staging->mutex);
    return note_fault(staging->batch, index, err);
}

bool task_batch_stage(struct task_reader *reader, struct arena *arena, const struct scan_task *tasks,
                      size_t count, struct task_batch *batch, struct error *err)
{
    *batch = (struct task_batch){reader, arena, count, arena_array(arena, struct task_part, count, err),
                                 arena_array(arena, const char *, count, err)};
    if (!batch->parts || !batch->faults)
        return false;
    for (size_t i = 0; i < count; i++)
        batch->parts[i].task = &tasks[i];
    if (!deletes_stage(reader->deletes, batch->parts, count, err))
        return false;
    batch->files = file_set_new(arena, &reader->files, deletes_needed_columns(reader->deletes), err);
    return batch->files && parallel_run(stage_one, &(struct staging){batch, PTHREAD_MUTEX_INITIALIZER}, count,
                                        PRIORITY_LOW, err);
}

bool task_batch_find_faults(struct task_batch *batch, struct error *err)
{
    if (!deletes_read_through(batch->reader->deletes, batch->parts, batch->count, err))
        return false;
    for (size_t i = 0; i < batch->count; i++) {
        const struct scan_task *task = batch->parts[i].task;
        if (task &&
            !(deletes_check(batch->reader->deletes, task, err) &&
              file_set_read_through(batch->files, i, batch->count, err)) &&
            !note_fault(batch, i, err))
            return false;
    }
    return true;
}

const char *task_batch_rows(const struct task_batch *batch, struct sql *sql, int64_t *live_count)
{
    const char *stored = stored_rows(sql, batch->files, batch->parts, batch->count);
    const char *query =
        sql_format(sql, "SELECT %s", live_rows(batch->reader, sql, stored, batch->parts, batch->count));
    int64_t deleted;
    if (sql->failed || !deletes_count(batch->reader->deletes, sql, stored, &deleted))
        return NULL;
    *live_count = -deleted;
    for (size_t i = 0; i < batch->count; i++)
        *live_count += batch->parts[i].task ? batch->parts[i].end : 0;
    return query;
}
