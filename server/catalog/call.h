/*
 * One call on the catalog, from its request to its result. Every operation takes one.
 *
 * One thread uses a call at a time. Operations block, unless they say otherwise.
 */
#pragma once

#include "base/clock.h"
#include "catalog/catalog.h"
#include "db/change.h"
#include "db/idempotency.h"

#define OWN_PRINCIPAL "growler" /* in the history, for what the daemon does unasked */

struct document;
struct warehouse;

/* An inherited grant that an attempt's authority rests on. */
struct required_grant {
    const char *namespace; /* NULL for the warehouse */
    enum privilege privilege;
};

struct call {
    struct catalog *catalog;
    struct db *db; /* the catalog's, but jobs have connections of their own */
    struct arena *arena;
    struct deadline deadline;

    /* These are set before the operation. */
    const char *warehouse_name;
    struct visitor visitor;
    enum privilege needs; /* on the operation's subject */
    bool asks_for_credentials, asks_for_signing;
    bool needs_folders_made;      /* the client cannot write into a folder that does not exist */
    bool refuses_null_partitions; /* the client cannot read a plan that has one */
    bool (*is_abandoned)(const struct call *call); /* whether nobody waits for the result; may be NULL */

    /* Kept by access.c. */
    const struct session *caller;
    const char *principal;
    bool is_own;        /* the daemon acts, and no session can run out */
    bool is_confirmed;  /* the session has been found current during this call */
    bool is_authorised; /* without which nothing is applied or answered */
    unsigned rights;    /* on what was last authorised */
    ARRAY(struct required_grant) required_grants;

    /* The result: JSON, or a document, or neither. Both last until call_end. */
    const char *json;
    struct document *document;
    const char *storage_members; /* of the JSON object around a table, if it comes with storage access */
    bool has_secrets;            /* among those */

    struct warehouse *warehouse; /* once it has been looked up */
    unsigned occupancy;          /* how many call_occupy_worker are in force */
    struct idempotency_key key;  /* its UUID is unset if there is none */
    bool applied;                /* a change is durable, so no error may say that nothing happened */
};

struct call call_begin(struct catalog *catalog, struct arena *arena);

/* A call of the daemon's own, which may do anything. Its clock is running. */
struct call call_begin_own(struct catalog *catalog, struct arena *arena);

/* From now, the operation has --commit-timeout for its waits and retries. */
void call_start_clock(struct call *call);

/* Releases what the call holds. */
void call_end(struct call *call);
#define call_end_scoped call_end

/* The rest is for operations. */

/* Makes a document the result, with a reference of its own. */
void call_return_document(struct call *call, struct document *document);

/*
 * A change by the call's principal in its warehouse. It stores `outcome` under the call's idempotency key,
 * and holds only while the call's required_grants do, so it cannot land on a namespace made again under that
 * name.
 */
struct change call_change(const struct call *call, struct arena *arena, const struct record *outcome,
                          struct error *err);

/* ERR_INTERNAL for an operation that has forgotten to ask whether it may. */
bool call_check_authorised(const struct call *call, struct error *err) MUST_CHECK;

/* change_apply, unless the call has run out of time or been abandoned. */
bool call_apply(struct call *call, struct change *change) MUST_CHECK;

/* Authorises, reads, decides and applies. `scratch` is freed after each attempt. */
typedef bool call_attempt(struct call *call, struct arena *scratch, void *context, struct error *err);

/* Repeats an attempt for as long as it fails with ERR_RACE_LOST, until the call's deadline. */
bool call_retry(struct call *call, call_attempt *attempt, void *context, struct error *err) MUST_CHECK;
