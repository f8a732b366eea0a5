/* What a client learns before its first operation, and whether the catalog can serve one. */
#pragma once

#include "base/buf.h"
#include "catalog/access/actor.h"

/*
 * Writes the catalog's members of a CatalogConfig into an open object. `warehouse` is a name, a location,
 * or NULL for the default one.
 */
bool catalog_write_config(struct actor *actor, const char *warehouse, struct buf *out, struct error *err)
    MUST_CHECK;

bool catalog_check_ready(struct env *env, struct error *err) MUST_CHECK;
