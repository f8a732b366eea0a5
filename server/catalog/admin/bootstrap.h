/* Making sure, as a daemon starts, that somebody can sign in. */
#pragma once

#include "catalog/catalog.h"

struct bootstrap {
    const char *client_id; /* NULL if none was given */
    const char *client_secret;
};

/* Splits "id:secret", which may be NULL. Errors never quote it. */
bool bootstrap_parse(struct arena *arena, const char *credential, struct bootstrap *bootstrap,
                     struct error *err) MUST_CHECK;

/*
 * Makes that principal an administrator with that secret, unless some administrator has a secret already.
 * ERR_BAD_REQUEST if the catalog asks for tokens and nobody could get one.
 */
bool catalog_bootstrap(struct catalog *catalog, struct arena *arena, const struct bootstrap *bootstrap,
                       bool *is_closed, struct error *err) MUST_CHECK;
