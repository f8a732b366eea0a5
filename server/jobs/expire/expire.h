/* Snapshot expiry. */
#pragma once

#include "jobs/kind.h"

extern const struct job_kind expire_job;
