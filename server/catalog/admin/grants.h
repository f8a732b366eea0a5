/*
 * Giving, taking and showing privileges. The caller must manage the object. Taking and showing also reach
 * dropped tables and views.
 */
#pragma once

#include "catalog/access/securable.h"
#include "catalog/rest/call.h"

/* Makes the grants on the object itself the call's result. */
bool catalog_list_grants(struct call *call, const struct securable *securable, struct error *err) MUST_CHECK;

/* Giving twice does no harm. Taking what was not given is ERR_NOT_FOUND, since access may well remain. */
bool catalog_set_grant(struct actor *actor, const json_t *request, bool is_granted, struct error *err)
    MUST_CHECK;
