/* The stored outcomes of requests that carried an Idempotency-Key. The first one stored stands. */
#pragma once

#include "db/change.h"

struct idempotency_key {
    const char *principal;
    struct uuid key;
    const char *fingerprint; /* of the request, so that a key cannot answer for another one */
    int64_t lifetime_ms;
};

enum record_kind {
    RECORD_EMPTY,
    RECORD_JSON,     /* `content` is the result */
    RECORD_RELATION, /* the id of the table or view whose metadata is the result */
    RECORD_STAGED,   /* the metadata of a staged create */
    RECORD_ERROR,    /* the error's message */
};

/* Never holds credentials. */
struct record {
    enum record_kind kind;
    const char *content;
    enum error_kind error_kind;
};

/* The change fails with ERR_KEY_TAKEN if the key has an outcome. */
void change_record_outcome(struct change *change, const struct idempotency_key *key,
                           const struct record *record);

/* Stores an outcome that changed nothing else. ERR_KEY_TAKEN if the key has one. */
bool db_record_outcome(struct db *db, const struct idempotency_key *key, const struct record *record,
                       struct error *err) MUST_CHECK;

/* `*fingerprint` is NULL if the key has no outcome. Results belong to the arena. */
bool db_find_outcome(struct db *db, struct arena *arena, const struct idempotency_key *key,
                     const char **fingerprint, struct record *record, struct error *err) MUST_CHECK;
