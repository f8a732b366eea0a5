/*
 * Our own access tokens: "gt2.<principal's id>.<expiry>.<time of sign-in>.<signature>". No I/O.
 *
 * The key is the hash of the principal's secret. So every daemon can check a token, none has to store it,
 * and a new secret ends the old tokens.
 *
 * Version 0.1 gave out "gt1" tokens, without the time of sign-in. Engines hold them across an upgrade.
 */
#pragma once

#include "base/arena.h"
#include "base/text.h"
#include "base/uuid.h"

struct token_claims {
    struct uuid principal_id;
    int64_t expires_at_ms;
    int64_t signed_in_at_ms; /* when the secret was last shown, however many exchanges ago; 0 in "gt1" */
};

const char *token_make(struct arena *arena, const struct token_claims *claims, struct slice key,
                       struct error *err) MUST_CHECK;

/* False unless the token has our form. What it claims is not to be trusted before token_check. */
bool token_parse(const char *token, struct token_claims *claims) MUST_CHECK;

/* ERR_UNAUTHENTICATED unless `key`, which may be empty, made the token. Does not look at the time. */
bool token_check(struct arena *arena, const char *token, const struct token_claims *claims, struct slice key,
                 struct error *err) MUST_CHECK;
