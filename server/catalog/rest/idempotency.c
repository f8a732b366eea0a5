#include "catalog/rest/idempotency.h"

#include "base/crypto.h"
#include "base/encoding.h"
#include "catalog/access/access.h"
#include "catalog/rest/load.h"
#include "catalog/shared.h"
#include "catalog/warehouse.h"

bool actor_use_key(struct actor *actor, const char *key, const struct slice *request, size_t count,
                   struct error *err)
{
    struct uuid uuid;
    if (!uuid_parse(key, &uuid))
        return fail(err, ERR_BAD_REQUEST, "The Idempotency-Key header must be a UUID of 36 characters");
    struct sha256 digest;
    char *fingerprint = arena_array(actor->env->arena, char, 2 * sizeof digest.bytes + 1, err);
    if (!fingerprint || !sha256_fingerprint(request, count, &digest, err))
        return false;
    hex_encode(digest.bytes, sizeof digest.bytes, fingerprint);
    actor->key = (struct idempotency_key){actor->principal, uuid, fingerprint,
                                          actor->env->catalog->options.idempotency_lifetime_ms};
    return true;
}

/* The outcome of an operation that changed nothing. */
static bool store_outcome(struct call *call, bool ok, const struct error *outcome, struct error *err)
{
    struct record record = {RECORD_EMPTY};
    if (!ok)
        record =
            (struct record){RECORD_ERROR, utf8_repair(call->env.arena, outcome->message, err), outcome->kind};
    else if (call->result.document)
        record = (struct record){RECORD_RELATION, call->result.document->pointer.id.text};
    else if (call->result.json)
        record = (struct record){RECORD_JSON, call->result.json};
    return (ok || record.content) && db_record_outcome(call->env.db, &call->actor.key, &record, err);
}

static bool replay_staged(struct call *call, const char *metadata, struct error *err)
{
    SCOPED(document_release) struct document *document = document_new(call->env.catalog->options.budget, err);
    if (!document ||
        !document_parse(document, call->env.arena, RELATION_TABLE, slice_of(metadata), NULL, err) ||
        !document_seal(document, NULL, NULL, err))
        return false;
    call_return_document(call, document);
    return true;
}

static bool replay(struct call *call, const struct record *record, struct error *err)
{
    call->actor.applied = call->actor.is_authorised = record->kind != RECORD_ERROR;
    call->result.json = record->kind == RECORD_JSON ? record->content : NULL;
    document_release(TAKE(call->result.document));

    switch (record->kind) {
    case RECORD_RELATION:
        return env_find_warehouse(&call->env, err) && catalog_load_by_id(call, record->content, err);
    case RECORD_STAGED:
        return env_find_warehouse(&call->env, err) && replay_staged(call, record->content, err);
    case RECORD_ERROR:
        return fail(err, record->error_kind, "%s", record->content);
    default:
        return true;
    }
}

bool call_settle_key(struct call *call, bool ok, struct error *err)
{
    if (!uuid_is_set(&call->actor.key.key) || call->actor.applied)
        return ok;

    /* A client that is told to sign in sends the request again, key and all. */
    struct error trouble;
    if (!ok && err->kind == ERR_UNAUTHENTICATED)
        return false;
    if (!actor_confirm(&call->actor, &trouble)) {
        *err = trouble;
        return false;
    }
    if (ok || error_blames_request(err)) {
        if (store_outcome(call, ok, err, &trouble))
            return ok;
        *err = trouble;
    }

    /*
     * Either the key has an outcome already, or the server failed. In both cases, send the stored outcome if
     * there is one.
     */
    const char *fingerprint = NULL;
    struct record record;
    if (!db_find_outcome(call->env.db, call->env.arena, &call->actor.key, &fingerprint, &record, &trouble) ||
        !fingerprint) {
        if (err->kind == ERR_KEY_TAKEN)
            error_set(err, ERR_COMMIT_STATE_UNKNOWN,
                      "The outcome stored for this Idempotency-Key cannot be read");
        else if (error_blames_request(err))
            err->kind = ERR_UNAVAILABLE; /* a 4xx must be repeatable, which needs the stored key */
        return false;
    }
    if (!text_equals(fingerprint, call->actor.key.fingerprint))
        return fail(err, ERR_BAD_REQUEST, "The Idempotency-Key %s was already used for a different request",
                    call->actor.key.key.text);
    return replay(call, &record, err);
}
