/* Listing and showing jobs. A job shows to whoever may ask for its kind. */
#pragma once

#include "catalog/rest/call.h"
#include "catalog/rest/listings.h"

/* Newest first. `filter` has as much of a table's name as the caller gave. */
bool jobs_list(struct call *call, const struct identifier *filter, struct page page, struct error *err)
    MUST_CHECK;

bool jobs_show(struct call *call, const char *id, struct error *err) MUST_CHECK;
