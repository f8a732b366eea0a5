/* From a pointer to its document, by way of the cache. */
#pragma once

#include "catalog/document.h"
#include "catalog/env.h"

/*
 * A new reference to a pointer's document, read from storage if it is not cached. ERR_RACE_LOST if the
 * pointer has moved on and its file is gone.
 */
struct document *document_for_pointer(struct env *env, const struct pointer *pointer, struct error *err)
    MUST_CHECK;

/* The same, but always from storage. */
struct document *document_read_afresh(struct env *env, const struct pointer *pointer, struct error *err)
    MUST_CHECK;
