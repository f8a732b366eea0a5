/* Listing a namespace, whole or in pages. The specification's response becomes the call's result. */
#pragma once

#include "catalog/rest/call.h"
#include "iceberg/names.h"

enum {
    DEFAULT_PAGE_SIZE = 1000
};

enum listed {
    LISTED_NAMESPACES,
    LISTED_TABLES,
    LISTED_VIEWS,
    LISTED_FUNCTIONS,
};

/* A token holds the last name given out, so pages neither skip nor repeat while the listing changes. */
struct page {
    const char *token; /* NULL for everything at once, since some clients never follow tokens; "" to begin */
    int64_t size;
};

/* `namespace` is NULL for the namespaces at the top. */
bool catalog_list(struct call *call, enum listed what, const struct namespace_name *namespace,
                  struct page page, struct error *err) MUST_CHECK;
