#include "db/idempotency.h"

#include "db/pool.h"
#include "db/values.h"

static const char *const kind_names[] = {
    [RECORD_EMPTY] = "empty",   [RECORD_JSON] = "json",   [RECORD_RELATION] = "relation",
    [RECORD_STAGED] = "staged", [RECORD_ERROR] = "error",
};

STATEMENT(insert_outcome,
          "INSERT INTO idempotency (principal, key, fingerprint, outcome, error_kind, content, expires_at)"
          " VALUES ($1, $2, $3, $4, $5, $6, " IN_MS("$7") ")");

/* After a crash, a primary shows rows that its synchronous standby lacks. Rewriting one waits for that. */
STATEMENT(find_outcome, "UPDATE idempotency SET outcome = outcome WHERE principal = $1 AND key = $2"
                        " RETURNING fingerprint, outcome, error_kind, content");

#define INSERT_OUTCOME(owner, record)                                                           \
    QUERY(insert_outcome, (owner)->principal, (owner)->key.text, (owner)->fingerprint,          \
          kind_names[(record)->kind], error_kind_name((record)->error_kind), (record)->content, \
          NUMBER((owner)->lifetime_ms))

void change_record_outcome(struct change *change, const struct idempotency_key *key,
                           const struct record *record)
{
    change_add(change, &INSERT_OUTCOME(key, record));
}

bool db_record_outcome(struct db *db, const struct idempotency_key *key, const struct record *record,
                       struct error *err)
{
    return db_execute(db, &INSERT_OUTCOME(key, record), NULL, err);
}

bool db_find_outcome(struct db *db, struct arena *arena, const struct idempotency_key *key,
                     const char **fingerprint, struct record *record, struct error *err)
{
    const PGresult *rows = db_query(db, arena, &QUERY(find_outcome, key->principal, key->key.text), err);
    if (!rows)
        return false;
    *fingerprint = PQntuples(rows) ? cell_text(rows, 0, 0) : NULL;
    if (!*fingerprint)
        return true;

    *record = (struct record){.content = cell_text(rows, 0, 3),
                              .error_kind = error_kind_named(cell_text(rows, 0, 2))};
    while (record->kind < RECORD_ERROR && !text_equals(kind_names[record->kind], cell_text(rows, 0, 1)))
        record->kind++;
    return true;
}
