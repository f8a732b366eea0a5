/*
 * A limit on the slow checks of secrets, which bounds both guessing and the CPU time that it costs.
 *
 * Each address, and each client id at an address, has an allowance of failures a minute. Many callers share a
 * proxy's address, so an attempt beyond the allowance is not simply refused: if it could be right, it waits
 * in a line that moves once a second. Only a secret that has not been checked before takes a place there,
 * so clients that repeat a stale one leave the line free. Threads share the throttle.
 */
#pragma once

#include "base/arena.h"
#include "base/text.h"

struct throttle;

struct login_attempt {
    struct slice address; /* any bytes that stand for it */
    const char *client_id;
    bool could_be_right;
    struct slice secret, stored_hash;
    bool has_failed, has_succeeded; /* one is set once the secret has been checked */

    /* The throttle sets these. */
    bool has_turn; /* it is beyond the allowance, and has got a place in the line */
    int64_t turn_at_ms;
};

/* Lives as long as the arena. The line has no more than `max_waiting` places. */
struct throttle *throttle_new(struct arena *arena, size_t max_waiting, struct error *err) MUST_CHECK;

/*
 * Lets the attempt pass, at once or at its turn, and counts it if it has failed. Otherwise
 * ERR_TOO_MANY_ATTEMPTS. An attempt that asks again keeps its turn. Never blocks.
 */
bool throttle_pass(struct throttle *throttle, struct login_attempt *attempt, int64_t now_ms,
                   struct error *err) MUST_CHECK;

/* That error, which a wrong secret also gets after its turn. */
bool throttle_fail(struct error *err);
