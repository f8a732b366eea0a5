/*
 * The file that bringing a table or view back leaves in its metadata folder. After a restore to a time when
 * it was still dropped, only this tells its purge that it is in use again.
 */
#pragma once

#include "catalog/document.h"
#include "catalog/env.h"
#include "db/dropped.h"

/* Both are called before the change. The second is for a register, and does nothing unless it ends a drop. */
bool undrop_trace_write(struct env *env, struct arena *scratch, const struct document *document,
                        const struct drop_id *drop, struct error *err) MUST_CHECK;
bool undrop_trace_write_if_dropped(struct env *env, struct arena *scratch, const struct document *registered,
                                   struct error *err) MUST_CHECK;

/* Both take a file's last name. */
bool is_undrop_trace(const char *name);
bool undrop_trace_is_of(const char *name, int64_t dropped_us);
