#include "catalog/call.h"

#include "base/crypto.h"
#include "catalog/document.h"
#include "catalog/shared.h"
#include "catalog/warehouse.h"
#include "db/grants.h"

enum {
    BACKOFF_STEP_US = 250,
    MAX_BACKOFF_US = 10 * 1000,
};

struct call call_begin(struct catalog *catalog, struct arena *arena)
{
    return (struct call){catalog, catalog->db, arena, .warehouse_name = DEFAULT_WAREHOUSE};
}

struct call call_begin_own(struct catalog *catalog, struct arena *arena)
{
    struct call call = call_begin(catalog, arena);
    call.caller = &anonymous_session;
    call.principal = OWN_PRINCIPAL;
    call.is_own = call.is_confirmed = call.is_authorised = true;
    call_start_clock(&call);
    return call;
}

void call_start_clock(struct call *call)
{
    call->deadline = deadline_in_ms(call->catalog->options.commit_timeout_ms);
}

void call_end(struct call *call)
{
    document_release(TAKE(call->document));
    warehouse_release(TAKE(call->warehouse));
}

void call_return_document(struct call *call, struct document *document)
{
    struct document *previous = call->document;
    call->document = document_retain(document);
    document_release(previous);
}

struct change call_change(const struct call *call, struct arena *arena, const struct record *outcome,
                          struct error *err)
{
    /* The key goes first, so that a duplicate waits for the original before it locks anything else. */
    struct change change = change_start(arena, call->principal, &call->warehouse->id, err);
    if (uuid_is_set(&call->key.key))
        change_record_outcome(&change, &call->key, outcome);
    for (size_t i = 0; i < call->required_grants.count; i++) {
        const struct required_grant *required_grant = &call->required_grants.items[i];
        change_hold_grant(&change, &(struct grant_object){call->warehouse->id, required_grant->namespace},
                          call->caller->grantees, privilege_name(required_grant->privilege));
    }
    return change;
}

static bool check_time(const struct call *call, struct error *err)
{
    return !deadline_passed(call->deadline) ||
           fail(err, ERR_UNAVAILABLE,
                "The request ran out of time (--commit-timeout), and nothing was applied");
}

bool call_check_authorised(const struct call *call, struct error *err)
{
    return call->is_authorised || fail(err, ERR_INTERNAL, "The operation has not checked its privilege");
}

bool call_apply(struct call *call, struct change *change)
{
    if (!call_check_authorised(call, change->err) || !check_time(call, change->err))
        return false;
    /* A client that has given up may already be redoing the work, and must not find it done twice. */
    if (call->is_abandoned && call->is_abandoned(call))
        return fail(change->err, ERR_UNAVAILABLE,
                    "The client closed its connection, and nothing was applied");
    call->applied = change_apply(call->db, change);
    if (!call->applied && change->err->kind == ERR_COMMIT_STATE_UNKNOWN)
        tally_add(&call->catalog->metrics.unknown_outcomes, 1);
    return call->applied;
}

bool call_retry(struct call *call, call_attempt *attempt, void *context, struct error *err)
{
    for (uint32_t backoff_us = 0;; backoff_us = MIN(backoff_us + BACKOFF_STEP_US, MAX_BACKOFF_US)) {
        SCOPED(arena_free) struct arena *scratch = arena_new_scratch(call->arena, err);
        if (!scratch)
            return false;
        if (attempt(call, scratch, context, err))
            return true;
        if (err->kind != ERR_RACE_LOST || !check_time(call, err))
            return false;
        call->is_confirmed = false;
        call->required_grants.count = 0;
        if (backoff_us)
            clock_sleep_us(random_below(backoff_us));
    }
}
