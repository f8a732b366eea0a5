/* Giving roles to principals and to groups, and taking them away. The caller is an administrator. */
#pragma once

#include "catalog/access/actor.h"

#include <jansson.h>

struct role_change {
    const char *role;
    const char *member;         /* a principal; or else: */
    const char *group, *issuer; /* the issuer may be NULL if there is only one */
    bool is_given;
};

/* Giving twice does no harm. To take a role from a group that does not have it is ERR_NOT_FOUND. */
bool catalog_change_role(struct actor *actor, struct role_change change, struct error *err) MUST_CHECK;

/* Several in one transaction, so that nobody has a role's grants without another role's filters meanwhile. */
bool catalog_change_roles(struct actor *actor, const json_t *request, struct error *err) MUST_CHECK;
