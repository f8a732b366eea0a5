/*
 * Signed JSON web tokens (RFC 7519): taking one apart, and judging its registered claims. No I/O.
 *
 * A token that does not pass is ERR_UNAUTHENTICATED, and errors quote no part of it.
 */
#pragma once

#include "base/json/read.h"

/* Public-key algorithms only, so a published key can never serve as a shared secret. */
enum jwt_algorithm {
    JWT_RS256,
    JWT_ES256,
};

/* It points into the token's text and the arena. Nothing in it is trusted before its signature is checked. */
struct jwt {
    enum jwt_algorithm algorithm;
    const char *key_id; /* may be NULL */
    json_t *claims;
    struct slice signed_text;
    struct slice signature;
};

/* False for a name that is not one of ours. */
bool jwt_algorithm_named(const char *name, enum jwt_algorithm *algorithm) MUST_CHECK;

/* Refuses a token that brings or points to a key of its own, or that has critical extensions. */
bool jwt_parse(struct arena *arena, const char *token, struct jwt *jwt, struct error *err) MUST_CHECK;

bool jwt_check_parties(const struct jwt *jwt, const char *issuer, const char *audience, struct error *err)
    MUST_CHECK;

/* Requires `exp` and honours `nbf`, with some leeway for clocks that differ. */
bool jwt_check_time(const struct jwt *jwt, int64_t now_ms, int64_t *expires_at_ms, struct error *err)
    MUST_CHECK;
