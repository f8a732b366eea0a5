/*
 * Principals' secrets, and the salted hashes that the database keeps of them. Results live in the arena.
 *
 * A *strong* secret is a run of hex digits too long to guess, as every generated one is. Its hash holds a
 * digest that is quick to check. The hash of any other is slow to check, since a person may have chosen it.
 */
#pragma once

#include "base/arena.h"
#include "base/text.h"

/* 256 random bits, in characters that need no escaping anywhere. */
const char *secret_generate(struct arena *arena, struct error *err) MUST_CHECK;

bool secret_is_strong(const char *secret);

const char *secret_hash(struct arena *arena, const char *secret, struct error *err) MUST_CHECK;

/* For callers who have signed in: the time that it takes shows the kind of hash. Nothing matches NULL. */
bool secret_check(struct arena *arena, const char *secret, const char *hash, bool *matches, struct error *err)
    MUST_CHECK;

/* Takes as long whatever the outcome, and even if `hash` is NULL or has no slow part, which nothing matches.
 */
bool secret_check_slowly(struct arena *arena, const char *secret, const char *hash, bool *matches,
                         struct error *err) MUST_CHECK;

/* Takes microseconds, but nothing matches a hash that has no digest. */
bool secret_check_digest(struct arena *arena, const char *secret, const char *hash, bool *matches,
                         struct error *err) MUST_CHECK;

bool secret_has_digest(const char *hash);

/* `hash`, which must be that of `secret`, with the digest. */
const char *secret_add_digest(struct arena *arena, const char *secret, const char *hash, struct error *err)
    MUST_CHECK;

/* What signs the principal's tokens. Adding a digest does not change it. Empty if `hash` is NULL. */
struct slice secret_token_key(const char *hash);
