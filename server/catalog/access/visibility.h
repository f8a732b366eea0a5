/*
 * What listings and the history show to a caller who is no administrator.
 *
 * Inherited grants are looked up in the caller's session. The database is asked only about grants on
 * relations, once for a whole page.
 */
#pragma once

#include "catalog/access/actor.h"
#include "db/audience.h"
#include "db/listing.h"

/*
 * For each of some rows that have just been read, whether the caller may see it. The session is confirmed
 * again first, so no row shows by a grant that was revoked before the row was written.
 */
const bool *actor_find_shown(struct actor *actor, struct arena *arena, const struct audience *audiences,
                             size_t count, struct error *err) MUST_CHECK;

/*
 * For each id, whether the caller holds any privilege on that relation, in whichever warehouse. An id that is
 * NULL or no longer in use is visible to administrators only.
 */
const bool *actor_find_visible_relations(struct actor *actor, struct arena *arena, const struct listing *ids,
                                         struct error *err) MUST_CHECK;

/* The children of `parent`, which is NULL for the top, that have or lead to a grant of the caller's. */
bool actor_list_granted_namespaces(struct actor *actor, const char *parent, struct listing_range range,
                                   struct listing *listing, struct error *err) MUST_CHECK;

/* Together, actor_can_see_warehouse for any number of warehouses in one query. */
bool actor_list_granted_warehouses(struct actor *actor, struct listing *granted, struct error *err)
    MUST_CHECK;
bool actor_sees_warehouse(const struct actor *actor, const struct listing *granted, const char *name);
