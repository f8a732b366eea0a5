/* The purge of a dropped table or view. */
#pragma once

#include "jobs/kind.h"

extern const struct job_kind purge_job;
