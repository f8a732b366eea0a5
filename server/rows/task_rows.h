/* Scan tasks in, and out come their live rows: in the reader's schema, with every delete applied. */
#pragma once

#include "rows/deletes.h"

/* The columns of version 3's row lineage. A reader whose schema has them fills in what a file inherits. */
enum {
    ROW_ID_FIELD_ID = 2147483540,
    LAST_UPDATED_FIELD_ID = 2147483539,
};

struct task_reader {
    struct table_files files;
    const struct schema *schema;
    struct deletes *deletes;
};

/* For the tasks of one scan. It borrows all but `files`, and the engine must outlast its arena. */
struct task_reader *task_reader_new(struct arena *arena, const struct table_files *files,
                                    const struct table_metadata *table, const struct schema *schema,
                                    const struct scan *scan, struct error *err) MUST_CHECK;

/*
 * Runs a statement on a query of some rows, whose columns are the table's and a `line` that has their order.
 * Sets `*has_enough` if no more are to be read.
 */
typedef bool rows_visitor(void *context, struct sql *sql, const char *query, bool *has_enough);

/* One row group at a time. A fault in a file is ERR_BAD_REQUEST, and names it. */
bool task_read(struct task_reader *reader, const struct scan_task *task, rows_visitor *visit, void *context,
               bool *has_enough, struct error *err) MUST_CHECK;

/* Whole data files, staged together. All of it is in one arena, and the files go with that. */
struct task_batch {
    struct task_reader *reader;
    struct arena *arena;
    size_t count;
    struct task_part *parts; /* the caller may leave one out, by taking its task away */
    const char **faults;     /* why a file cannot be read exactly, in which case its part has no task */
    struct file_set *files;
};

/* It borrows the tasks. A fault in a data file, or in one of its delete files, is only noted. */
bool task_batch_stage(struct task_reader *reader, struct arena *arena, const struct scan_task *tasks,
                      size_t count, struct task_batch *batch, struct error *err) MUST_CHECK;

/* Reads each data and delete file by itself, to note the faults that only their values show. */
bool task_batch_find_faults(struct task_batch *batch, struct error *err) MUST_CHECK;

/* A query with the schema's columns, and how many rows it must give. At least one part has a task. */
const char *task_batch_rows(const struct task_batch *batch, struct sql *sql, int64_t *live_count) MUST_CHECK;
