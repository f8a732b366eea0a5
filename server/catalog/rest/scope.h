/* The locations that a caller may be given access to, for one table. Results live in the env's arena. */
#pragma once

#include "catalog/access/target.h"
#include "catalog/document.h"
#include "storage/delegation.h"

struct table_scope {
    struct access_scope by_kind[LOCATION_KIND_COUNT]; /* most have no prefixes */
    struct location home;                             /* the table's location as it spells it, if known */
};

/* For a table that the call has been authorised to read, or that it has just staged. */
bool scope_of_document(struct actor *actor, const struct identifier *identifier, struct document *document,
                       struct table_scope *scope, struct error *err) MUST_CHECK;

/* Looks the name up and authorises. ERR_NO_SUCH_TABLE unless it is a table, or the caller staged one. */
bool scope_of_name(struct actor *actor, const struct identifier *identifier, struct table_scope *scope,
                   struct error *err) MUST_CHECK;
