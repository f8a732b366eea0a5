/* Managing principals and roles. The caller is an administrator. The response becomes the call's result. */
#pragma once

#include "catalog/rest/call.h"
#include "db/access/grantees.h"

#include <jansson.h>

/* The results of these two hold the new secret, unless the request gave it. It is shown this once. */
bool catalog_create_principal(struct call *call, const json_t *request, struct error *err) MUST_CHECK;
bool catalog_rotate_secret(struct call *call, const char *name, struct error *err) MUST_CHECK;

/* Changes nothing, and ends no token, if the principal has that secret already. The result says whether so.
 */
bool catalog_set_secret(struct call *call, const char *name, const json_t *request, struct error *err)
    MUST_CHECK;

bool catalog_list_principals(struct call *call, struct error *err) MUST_CHECK;
bool catalog_delete_principal(struct actor *actor, const char *name, struct error *err) MUST_CHECK;

bool catalog_create_role(struct call *call, const json_t *request, struct error *err) MUST_CHECK;
bool catalog_list_roles(struct call *call, struct error *err) MUST_CHECK;
bool catalog_delete_role(struct actor *actor, const char *name, struct error *err) MUST_CHECK;

/* Which groups of OIDC providers give which roles. */
bool catalog_list_mappings(struct call *call, struct error *err) MUST_CHECK;

/* For the rest of this layer. */

/* ERR_NOT_FOUND if nothing has the name. */
bool grantee_require(struct env *env, struct arena *arena, const char *name, struct grantee *grantee,
                     struct error *err) MUST_CHECK;

/* ERR_BAD_REQUEST for a role where a principal is wanted, or the reverse. */
bool grantee_check_kind(const struct grantee *grantee, enum grantee_kind kind, struct error *err) MUST_CHECK;

/* Both of those. */
bool grantee_require_kind(struct env *env, struct arena *arena, const char *name, enum grantee_kind kind,
                          struct grantee *grantee, struct error *err) MUST_CHECK;

/* As the first, but a subject of an OIDC provider that has not been seen yet is added to the change. */
bool grantee_expect(struct env *env, struct change *change, const char *name, struct grantee *grantee)
    MUST_CHECK;
