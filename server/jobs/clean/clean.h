/* The removal of orphan files. */
#pragma once

#include "jobs/kind.h"

extern const struct job_kind clean_job;
