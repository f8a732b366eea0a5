/* The inside of struct auth. Private to this layer. */
#pragma once

#include "auth/auth.h"
#include "auth/token.h"

struct auth {
    struct auth_options options;
    struct db *db;
    struct oidc *oidc; /* NULL without a provider */
    struct session_cache *sessions;
    struct throttle *throttle;
    atomic_bool is_closed; /* never goes back */
};

/* Finds whose token one of ours is. ERR_UNAUTHENTICATED if it has expired or is not genuine. */
bool auth_verify_own_token(struct auth *auth, struct arena *arena, const char *token,
                           const struct token_claims *claims, struct caller_row *caller, struct error *err)
    MUST_CHECK;
