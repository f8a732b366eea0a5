/* What an expiry's commit leaves to do, as the JSON that is stored with its job. */
#pragma once

#include "jobs/deletion/walk.h"

const char *remainder_write(struct arena *arena, const struct roots *roots, struct error *err) MUST_CHECK;

/* Of a snapshot, only what leads to its files comes back. */
bool remainder_read(struct arena *arena, const char *text, struct roots *roots, struct error *err) MUST_CHECK;
