#include "rows/file_set.h"

#include <stdlib.h>

struct member {
    size_t number;
    size_t layout; /* its position */
    struct scratch_name name;
};

struct file_set {
    struct arena *arena;
    const struct table_files *files;
    const struct type *type;

    pthread_mutex_t mutex;
    ARRAY(struct member) members;
    ARRAY(const char *) layout_rows;
    struct map layout_positions;
};

static void remove_files(void *object)
{
    const struct file_set *set = object;
    for (size_t i = 0; i < set->members.count; i++)
        workspace_remove(set->files->engine->workspace, set->members.items[i].name.text);
    arena_free(set->arena);
}

struct file_set *file_set_new(struct arena *arena, const struct table_files *files, const struct type *type,
                              struct error *err)
{
    struct file_set *set = arena_make(arena, struct file_set, err);
    if (!set)
        return NULL;
    /* An arena of its own, since other threads will use it. */
    *set = (struct file_set){arena_new_scratch(arena, err), files, type, PTHREAD_MUTEX_INITIALIZER};
    return set->arena && arena_defer(arena, remove_files, set, err) ? set : NULL;
}

/* `key` begins with the layout's row, which a NUL ends. */
static bool enrol(struct file_set *set, struct member member, struct slice key, struct error *err)
{
    LOCK(&set->mutex);
    member.layout = map_get(&set->layout_positions, (struct key){.name = key});
    if (member.layout == NOWHERE) {
        member.layout = set->layout_rows.count;
        key.data = arena_copy(set->arena, key.data, key.len, err);
        if (!key.data || !array_append(set->arena, &set->layout_rows, key.data, err))
            return false;
        size_t *position = map_place(set->arena, &set->layout_positions, (struct key){.name = key}, err);
        if (!position)
            return false;
        *position = member.layout;
    }
    return array_append(set->arena, &set->members, member, err);
}

static bool stage(struct file_set *set, const struct table_file *file, struct group_range groups,
                  struct member member, struct error *err)
{
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(set->arena, err);
    struct sql sql = {scratch, err};
    struct file_layout layout;
    if (!scratch || !table_file_stage(file, &sql, groups, member.name.text, set->type, &layout))
        return false;
    struct buf joined = sql_start(&sql);
    struct slice key;
    buf_append(&joined, layout.row, strlen(layout.row) + 1);
    buf_append_slice(&joined, layout.columns);
    return buf_finish_slice(&joined, &key) && enrol(set, member, key, err);
}

bool file_set_add(struct file_set *set, const struct table_file *file, struct group_range groups,
                  size_t number, struct error *err)
{
    struct workspace *workspace = set->files->engine->workspace;
    struct member member = {number, .name = workspace_new_name(workspace)};
    if (stage(set, file, groups, member, err))
        return true;
    workspace_remove(workspace, member.name.text);
    return false;
}

static int by_number(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

/* The scan of the chosen files that have the same layout as the first one. */
static void append_scan(const struct file_set *set, struct sql *sql, const struct member *first,
                        const bool *chosen, struct buf *query)
{
    struct buf names = sql_start(sql), numbers = sql_start(sql);
    for (const struct member *member = first; member < set->members.items + set->members.count; member++) {
        if (member->layout != first->layout || !chosen[member->number])
            continue;
        buf_printf(&names, "%s'%s'", member == first ? "" : ", ", member->name.text);
        buf_printf(&numbers, "%s%zu", member == first ? "" : ", ", member->number);
    }
    buf_printf(query,
               "%sSELECT unnest(%s), [%s][file_index::BIGINT + 1] AS file, file_row_number AS line"
               " FROM read_parquet([%s], hive_partitioning = false, file_row_number = true)",
               query->len ? " UNION ALL " : "", set->layout_rows.items[first->layout],
               sql_finish(sql, &numbers), sql_finish(sql, &names));
}

const char *file_set_rows(struct file_set *set, struct sql *sql, const bool *chosen)
{
    struct buf query = sql_start(sql);
    bool *is_scanned = arena_array(sql->arena, bool, set->layout_rows.count, sql->err);
    sql->failed |= !is_scanned;
    if (set->members.count)
        qsort(set->members.items, set->members.count, sizeof *set->members.items, by_number);
    for (size_t i = 0; is_scanned && i < set->members.count; i++) {
        const struct member *member = &set->members.items[i];
        if (!chosen[member->number] || is_scanned[member->layout])
            continue;
        is_scanned[member->layout] = true;
        append_scan(set, sql, member, chosen, &query);
    }
    return sql_finish(sql, &query);
}

bool file_set_read_through(struct file_set *set, size_t number, size_t count, struct error *err)
{
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(set->arena, err);
    bool *chosen = scratch ? arena_array(scratch, bool, count, err) : NULL;
    struct sql sql = {scratch, err};
    if (!chosen)
        return false;
    chosen[number] = true;
    const char *rows = file_set_rows(set, &sql, chosen);
    if (sql.failed)
        return false;
    /* DuckDB's words may quote a value, which those who see a job need not be allowed to read. */
    return engine_execute(set->files->engine, err, "SELECT max(hash(rows)) FROM (%s) AS rows", rows) ||
           (error_is_engines(err) &&
            fail(err, ERR_BAD_REQUEST, "it is damaged, or has a value that its column's type cannot hold"));
}
