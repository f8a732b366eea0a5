/* Whether repeating a branch's appends on main would double rows. ERR_CONFLICT gives the reason alone. */
#pragma once

#include "base/hash_set.h"
#include "catalog/commit/proposal.h"
#include "iceberg/table/divergence.h"

/* Each side skips only the sources that it has itself, so both may have loaded one since they parted. */
bool doubles_check_loads(struct revision *revision, const struct divergence *divergence, struct error *err)
    MUST_CHECK;

/* An engine may have added one data file to both sides. `files` has those of the appends. */
bool doubles_note_file(struct hash_set *files, struct arena *scratch, const char *path, struct error *err)
    MUST_CHECK;
bool doubles_check_files(struct revision *revision, const struct divergence *divergence,
                         const struct manifest_list *of_main, const struct hash_set *files, struct error *err)
    MUST_CHECK;
