/* Running a job that has been taken, and recording how that went. */
#pragma once

#include "catalog/call.h"
#include "db/leases.h"

/* If the outcome cannot be recorded, the lease runs out and the job is taken again. */
void attempt_job(struct catalog *catalog, struct db *db, struct arena *arena, const struct lease *lease,
                 const atomic_bool *must_stop);
