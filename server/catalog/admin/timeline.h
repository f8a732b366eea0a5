/* Paging through what is listed newest first: the history, jobs, and dropped tables. */
#pragma once

#include "catalog/rest/call.h"
#include "catalog/rest/listings.h"
#include "db/timeline.h"

/* It asks for one row more than the page holds, which tells whether another page follows. */
bool timeline_range_of(struct page page, struct timeline_range *range, struct error *err) MUST_CHECK;

/* Reads a range of the rows that pass a filter, whoever may see them, into the call's arena. */
typedef bool timeline_reader(struct call *call, const void *filter, const struct timeline_range *range,
                             struct timeline *timeline, struct error *err);

/*
 * Makes {key: [...], "next-page-token": ...} of the rows that the caller may see the call's result. The
 * search for those is bounded, so a page may be short or empty although more follow.
 */
bool call_return_timeline(struct call *call, const char *key, timeline_reader *reader, const void *filter,
                          const struct timeline_range *range, struct error *err) MUST_CHECK;
