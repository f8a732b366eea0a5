/* The steps of a compaction. Private to this folder; its README says how they fit together. */
#pragma once

#include "catalog/commit/summary.h"
#include "jobs/compact/request.h"
#include "jobs/compact/survey.h"
#include "jobs/run.h"

/* Rewrites those of the request's files that the branch still has. ERR_CONFLICT if a writer was quicker. */
bool compact_group(struct run *run, const struct compaction_request *request, struct error *err) MUST_CHECK;

/* Removes the delete files that nothing needs, and merges manifests, in one commit or none. */
bool compact_tidy(struct run *run, const struct compaction_request *request, struct error *err) MUST_CHECK;

/* Whether the warehouse names a Trino, and that can do what is asked. */
bool trino_can_compact(const struct run *run, const struct compaction_request *request);

/* Has it rewrite the files below that size, and waits for the end. */
bool trino_compact(struct run *run, int64_t small_size, struct error *err) MUST_CHECK;

/* Whether reading the files one by one might find its cause. */
bool error_may_be_damage(const struct error *err);

/* Cuts the engine's error down to its kind, since the rest may quote a value, and is logged. Returns false.
 */
bool fail_in_rewrite(struct error *err);

/* Surveys the branch in the run's document, in that arena. */
bool run_survey(struct run *run, struct arena *arena, const char *branch, const json_t *filter,
                struct survey *survey, struct error *err) MUST_CHECK;
