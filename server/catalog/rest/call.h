/* One request's call on the catalog. An operation takes the whole of it only if it has a result. */
#pragma once

#include "catalog/access/actor.h"

struct document;
struct proposal;

/* What a client asks for in its headers, or is known to need. */
struct client_traits {
    bool asks_for_credentials, asks_for_signing;
    bool needs_folders_made;      /* it cannot write into a folder that does not exist */
    bool refuses_null_partitions; /* it cannot read a plan that has one */
};

/* JSON, or a document, or neither. Both last until call_end. */
struct result {
    const char *json;
    struct document *document;
    const char *storage_members; /* of the JSON object around a table, if it comes with storage access */
    bool has_secrets;            /* among those */
};

struct call {
    struct env env;
    struct actor actor;
    struct client_traits client;
    struct result result;
};

/* In place, since the actor points at the env. */
void call_begin(struct call *call, struct catalog *catalog, struct arena *arena);

/* A call of the daemon's own, which may do anything. Its clock is running. */
void call_begin_own(struct call *call, struct catalog *catalog, struct arena *arena);

void call_end(struct call *call);
#define call_end_scoped call_end

/* Makes a document the result, with a reference of its own. */
void call_return_document(struct call *call, struct document *document);

/* Commits a proposal of the call's actor, and makes its outcome the result. */
bool call_commit(struct call *call, struct proposal *proposal, struct error *err) MUST_CHECK;

/* actor_retry, for an attempt that sets the result. */
typedef bool call_attempt(struct call *call, struct arena *scratch, void *context, struct error *err);
bool call_retry(struct call *call, call_attempt *attempt, void *context, struct error *err) MUST_CHECK;
