/*
 * The commit: new metadata for one or several tables or views, made current all at once or not at all.
 * docs/architecture.md gives the steps, and README.md in this folder the invariants.
 */
#pragma once

#include "base/json/read.h"
#include "catalog/files/claims.h"
#include "iceberg/metadata/stamp.h"

struct participant;

/*
 * Decides what a participant becomes, from the target as it was just found. Fills `next`, an empty document,
 * or leaves it empty to change nothing. It is called again whenever a race is lost.
 */
typedef bool proposer(struct call *call, struct arena *scratch, struct participant *participant,
                      struct error *err);

struct participant {
    struct target target;
    proposer *propose;
    const void *request; /* for the proposer */
    /* Adds statements to the swap that changes it. May be NULL. */
    void (*add_to_swap)(struct change *change, const struct participant *participant);

    /* One attempt's state. */
    struct document *base; /* NULL for a new relation */
    struct document *next;
    struct claims claims;
    bool file_written;
};

/* The participant's current document becomes the call's result. */
bool commit_one(struct call *call, struct participant *participant, struct error *err) MUST_CHECK;

/* At least one participant, and no name twice. The call has no result. */
bool commit_together(struct call *call, struct participant *participants, size_t count, struct error *err)
    MUST_CHECK;

/* For proposers. The first requires that the target exists, and the second that it could be created. */
bool participant_load_base(struct call *call, struct arena *scratch, struct participant *participant,
                           struct error *err) MUST_CHECK;
bool participant_place_anew(struct call *call, struct arena *scratch, struct participant *participant,
                            const json_t *request, const char **location, struct error *err) MUST_CHECK;

struct stamp participant_stamp(const struct participant *participant);

/* A table after a CommitTableRequest of the daemon's own. NULL, from a failed call, is passed on. */
const struct table_metadata *commit_apply_own(struct arena *arena, struct arena *scratch,
                                              const struct document *base, const json_t *request,
                                              struct error *err) MUST_CHECK;

/* ERR_TOO_LARGE beyond --max-metadata-size: nothing is written that could not be read again. */
bool commit_check_size(const struct call *call, const struct document *document, struct error *err)
    MUST_CHECK;
