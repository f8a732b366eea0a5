#include "db/timeline.h"

#include "db/pool.h"
#include "db/values.h"

STATEMENT(read_cursor_keyring, "SELECT keyring FROM cursor_keyring");

const char *db_read_cursor_keyring(struct db *db, struct arena *arena, struct error *err)
{
    return only_cell(db_query(db, arena, &(struct query){&read_cursor_keyring}, err));
}
