/* What a job that deletes says of its work. */
#pragma once

#include "jobs/run.h"

bool path_list_add(struct run *run, struct path_list *list, const char *path, struct error *err) MUST_CHECK;

/* A job_kind's write_progress. */
void deletion_write_progress(struct buf *out, const struct run *run);

/* The entries of a stored progress that name other tables, or NULL. Each must be redacted before it is shown.
 */
json_t *progress_borrowers(const json_t *progress);
const char *borrower_id(const json_t *borrower);

/* Removes the id. For a caller who may not see that table, it leaves only the number of files. */
void borrower_redact(json_t *borrower, bool is_visible);
