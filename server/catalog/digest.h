/* The digests by which the database records files. They are stored, so they never change. */
#pragma once

#include "base/crypto.h"
#include "db/digests.h"

enum digest_kind {
    DIGEST_FILE = 'k',      /* of a location's key */
    DIGEST_FOLDER = 'd',    /* likewise */
    DIGEST_LAST_NAME = 'n', /* of a file, whichever folder it is in */
    DIGEST_MANIFEST = 'm',  /* of a path as it is spelt, or of a snapshot's text */
};

bool digest_of(enum digest_kind kind, struct slice text, int64_t *digest, struct error *err) MUST_CHECK;

struct arena;

bool digests_add(struct arena *arena, struct digests *digests, enum digest_kind kind, struct slice text,
                 struct error *err) MUST_CHECK;
