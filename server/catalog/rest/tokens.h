/* The catalog's side of signing in. */
#pragma once

#include "auth/login.h"
#include "catalog/rest/call.h"

/* Whether callers must sign in, as far as this daemon knows. Never blocks. */
bool catalog_is_closed(const struct catalog *catalog);

/* For routes that need no token: ERR_FORBIDDEN for another machine, if only this one is served. */
bool catalog_pass_guard(struct actor *actor, struct error *err) MUST_CHECK;

/* The specification's response becomes the call's result. */
bool catalog_issue_token(struct call *call, const struct login *login, struct error *err) MUST_CHECK;
