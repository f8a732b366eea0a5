/*
 * Idempotency keys: a request that is sent again gets the first outcome, and has no second effect.
 *
 * A key is not looked up beforehand. The operation simply runs, and its change, which stores the key, fails
 * if the key is there. So the usual request, which is no repeat, pays no extra round trip.
 */
#pragma once

#include "catalog/rest/call.h"

/* Before the operation, and after the principal is set. `request` is whatever tells requests apart. */
bool actor_use_key(struct actor *actor, const char *key, const struct slice *request, size_t count,
                   struct error *err) MUST_CHECK;

/*
 * After an operation that returned `ok`. Stores an outcome that no change has stored, or puts the key's
 * earlier outcome in its place. Returns what the client is to be told.
 */
bool call_settle_key(struct call *call, bool ok, struct error *err) MUST_CHECK;
