/*
 * The page tokens of timelines. A page may end at a row that the caller may not see, so a token is that row's
 * cursor, encrypted. Any daemon on the database can read it.
 */
#pragma once

#include "catalog/env.h"
#include "db/timeline.h"

/* Safe in a URL as it is. It belongs to the env's arena. */
const char *page_token_make(struct env *env, const struct timeline_cursor *cursor, struct error *err)
    MUST_CHECK;

/* ERR_BAD_REQUEST for a token that this catalog did not make. */
bool page_token_read(struct env *env, const char *token, struct timeline_cursor *cursor, struct error *err)
    MUST_CHECK;
