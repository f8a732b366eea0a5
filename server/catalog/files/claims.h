/* The locations that a table or view has claimed, which bound every path that its files name. */
#pragma once

#include "catalog/document.h"
#include "catalog/env.h"

/* The keys of the claims that a document's relation has already. They belong to the document. */
const struct listing *claims_of_document(struct env *env, struct document *document, struct error *err)
    MUST_CHECK;

bool claims_cover(const struct listing *keys, const struct location *location);

/* Resolves a path from a table's files. ERR_FORBIDDEN unless it lies in the claims and is still allowed. */
bool claims_locate(const struct env *env, const struct listing *keys, struct arena *arena, const char *path,
                   struct location *location, struct error *err) MUST_CHECK;
