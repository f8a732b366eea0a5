/* Paging through what is listed newest first: the history, jobs, and dropped tables. */
#pragma once

#include "base/buf.h"
#include "catalog/rest/call.h"
#include "catalog/rest/listings.h"
#include "db/timeline.h"

/* One kind of timeline. */
struct timeline_type {
    const char *key; /* of the array in the reply */
    /* Reads a range of the rows that pass a filter into the call's arena, and sets each audience's privilege.
     */
    bool (*read)(struct call *call, const void *filter, const struct timeline_range *range,
                 struct timeline *timeline, struct error *err);
    /* Writes the items of a page as the elements of that array. */
    bool (*write)(struct call *call, struct buf *out, const void *const *items, size_t count,
                  struct error *err);
};

/*
 * Sets the call's result to {key: [...], "next-page-token": ...}, with the rows that the caller may see. The
 * search for those is bounded, so a page may be short or empty although more follow.
 */
bool call_return_timeline(struct call *call, const struct timeline_type *type, const void *filter,
                          struct page page, struct error *err) MUST_CHECK;
