/* Settles the doubt about a manifest list, for plans and loads, which must not go on with part of a table. */
#pragma once

#include "catalog/files/manifest_batch.h"

/*
 * For a list that has been read. ERR_INTERNAL if its own manifests or its parent's show that it is cut short.
 * Passing does not prove it whole, so deletions must still heed `may_be_cut_short`.
 */
bool audit_list(struct env *env, struct document *table, const struct reading *reading,
                enum batch_source source, struct error *err) MUST_CHECK;

/* Reads a snapshot's list from storage into `holder`, and audits it. */
bool list_read_audited(struct env *env, struct arena *holder, struct document *table, int64_t snapshot_id,
                       struct manifest_list *list, struct error *err) MUST_CHECK;
