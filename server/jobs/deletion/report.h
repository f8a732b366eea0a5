/* What a job that deletes says of its work. */
#pragma once

#include "jobs/run.h"

bool path_list_add(struct run *run, struct path_list *list, const char *path, struct error *err) MUST_CHECK;

/* A job_kind's write_progress. */
void deletion_write_progress(struct buf *out, const struct run *run);
