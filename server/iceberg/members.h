/* What the parsers of this layer share in reading the members of JSON objects. */
#pragma once

#include "base/json/read.h"
#include "base/json/write.h"

/* Jackson, which Iceberg's Java library reads with, refuses anything longer. */
enum {
    MAX_MEMBER_NAME_BYTES = 50000,
    MAX_STRING_BYTES = 20000000,
};

/* Refuses a tree with a name or a string beyond those limits. */
bool members_check_lengths(const json_t *value, struct error *err) MUST_CHECK;

/* `names` ends in NULL. */
bool members_include(const char *const *names, const char *name);

/* The members that `known` does not include, as text without braces. */
bool members_get_unknown(struct arena *arena, const json_t *object, const char *const *known,
                         struct slice *unknown, struct error *err) MUST_CHECK;
void members_write_unknown(struct buf *out, struct slice unknown);

/* Reads one of the `count` words in `choices`, in any letter case, as its position there. */
bool members_get_choice(const json_t *object, const char *key, enum presence presence,
                        const char *const *choices, size_t count, size_t *choice, struct error *err)
    MUST_CHECK;

/* As json_get_array, where every item must be an integer of that many bits: 32 or 64. */
bool members_get_integers(const json_t *object, const char *key, enum presence presence, int bits,
                          json_t **out, struct error *err) MUST_CHECK;

/* Reads a required "location", without its trailing slashes. */
bool members_get_location(struct arena *arena, const json_t *object, const char **location, struct error *err)
    MUST_CHECK;

/* Reads a UUID, and keeps its spelling. */
bool members_get_uuid(const json_t *object, const char *key, enum presence presence, const char **uuid,
                      struct error *err) MUST_CHECK;

/* A copy of the location without trailing slashes. An empty one is an error. */
const char *location_strip_slashes(struct arena *arena, const char *location, struct error *err) MUST_CHECK;

/* For names that are compared without regard to ASCII letter case. */
const char *lower_case_copy(struct arena *arena, const char *text, struct error *err) MUST_CHECK;
