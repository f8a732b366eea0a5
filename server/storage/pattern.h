/*
 * Locations with wildcards. `*` stands for any part of one name, and a segment `**` for any number of them.
 * Neither matches the start of a hidden name, or a folder's marker.
 */
#pragma once

#include "base/text.h"
#include "storage/location.h"

struct pattern {
    const char *fixed; /* the location before the first segment with a wildcard */
    const char *rest;  /* the segments from there on, or NULL */
};

/* What is malformed is ERR_BAD_REQUEST. */
bool pattern_parse(struct arena *arena, const char *text, struct pattern *pattern, struct error *err)
    MUST_CHECK;

/* `rest` is a pattern's, and `name` is as a listing of its fixed part gives it. */
bool pattern_matches(const char *rest, const char *name);

/* How many folders may lie between a pattern's fixed part and a file that it matches. */
int64_t pattern_depth(const char *rest);

/* Other tools keep their state under such names, as in _SUCCESS. A partition's folder may look like one. */
bool segment_is_hidden(struct slice segment, bool is_folder);
