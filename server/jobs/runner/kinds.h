/* Every kind of job. */
#pragma once

#include "jobs/kind.h"

extern const struct job_kind *const job_kinds[];
extern const size_t job_kind_count;

/* Its place in job_kinds, or job_kind_count if this release does not know it. */
size_t job_kind_find(const char *name);

/* What a caller needs on a table to see its jobs of that kind. An unknown kind is for administrators. */
enum privilege job_kind_privilege(const char *name);
