/* A scan's delete files in the engine, and the SQL that leaves out the rows which they delete. */
#pragma once

#include "iceberg/scan/scan.h"
#include "rows/file_set.h"

/* Some rows of a task's data file: those from `first` up to `end`. */
struct task_part {
    const struct scan_task *task;
    int64_t first, end;
};

struct deletes;

/* It lasts as long as the arena, and borrows the rest. A file is staged once, however many tasks it has. */
struct deletes *deletes_new(struct arena *arena, const struct table_files *files,
                            const struct table_metadata *table, const struct schema *schema,
                            const struct scan *scan, struct error *err) MUST_CHECK;

/* Stages what applies to the parts. A fault in a file is only noted. */
bool deletes_stage(struct deletes *deletes, const struct task_part *parts, size_t count, struct error *err)
    MUST_CHECK;

/* Reads each of those by itself, to note the faults that only its values show. */
bool deletes_read_through(struct deletes *deletes, const struct task_part *parts, size_t count,
                          struct error *err) MUST_CHECK;

/* ERR_BAD_REQUEST if one of a staged task's delete files has a fault. Such a task must not be read. */
bool deletes_check(const struct deletes *deletes, const struct scan_task *task, struct error *err) MUST_CHECK;

/* The schema's columns, and the dropped ones by which some staged delete finds rows. */
const struct type *deletes_needed_columns(const struct deletes *deletes);

/*
 * Joins that are to follow `FROM rows`. Those have the needed columns, the index of their part as `file`, and
 * their `position` in the data file. A part without a task is passed over. The joins hold until the next
 * call.
 */
const char *deletes_joins(struct deletes *deletes, struct sql *sql, const struct task_part *parts,
                          size_t count) MUST_CHECK;

/* How many rows the latest joins remove from the query `rows`. It is counted in another way than they work.
 */
bool deletes_count(const struct deletes *deletes, struct sql *sql, const char *rows, int64_t *count)
    MUST_CHECK;

/* Sets the item of `is_used` for each position delete file of the scan that may delete a row of the parts. */
bool deletes_find_used(struct deletes *deletes, struct sql *sql, const struct task_part *parts, size_t count,
                       bool *is_used) MUST_CHECK;
