/*
 * Staged files of a table, which one query reads together. DuckDB spends milliseconds on each scan that it
 * plans, so files with the same layout share one.
 */
#pragma once

#include "rows/table_file.h"

/* The files are removed with the arena that it was made in. */
struct file_set;

/* Its rows will have the fields of `type`, which it borrows. */
struct file_set *file_set_new(struct arena *arena, const struct table_files *files, const struct type *type,
                              struct error *err) MUST_CHECK;

/* Stages some row groups, under a number of the caller's choice. Threads may add side by side. */
bool file_set_add(struct file_set *set, const struct table_file *file, struct group_range groups,
                  size_t number, struct error *err) MUST_CHECK;

/*
 * A query of the rows of the files whose numbers are true in `chosen`. Beside the fields, a row has its
 * file's number as `file`, and a `line` that counts what was staged of it from 0. It is "" if no file is
 * chosen.
 */
const char *file_set_rows(struct file_set *set, struct sql *sql, const bool *chosen);

/* Reads every value of one file, whose number is below `count`. ERR_BAD_REQUEST if that shows it damaged. */
bool file_set_read_through(struct file_set *set, size_t number, size_t count, struct error *err) MUST_CHECK;
