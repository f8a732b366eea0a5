/* Bearer tokens from an OpenID Connect provider. */
#pragma once

#include "base/process/settings.h"

/* The strings must outlive the verifier. */
struct oidc_options {
    const char *issuer; /* NULL if there is no provider */
    const char *audience;
    const char *roles_claim; /* a claim's name, or a path like realm_access.roles */
    size_t max_waiting;      /* threads that may wait for another's fetch of the keys */
};

struct oidc_identity {
    const char *subject;
    struct text_list roles;
    int64_t expires_at_ms;
};

struct oidc;

/* Asks the provider nothing yet. Lives as long as the arena, and threads share it. */
struct oidc *oidc_new(struct arena *arena, const struct oidc_options *options, struct error *err) MUST_CHECK;

/*
 * May block while it fetches the provider's keys. A token that does not pass is ERR_UNAUTHENTICATED, and a
 * provider that cannot be asked is ERR_UNAVAILABLE. Errors never quote the token. Results live in the arena.
 */
bool oidc_verify(struct oidc *oidc, struct arena *arena, const char *token, struct oidc_identity *identity,
                 struct error *err) MUST_CHECK;

bool oidc_is_subject(const char *subject);
