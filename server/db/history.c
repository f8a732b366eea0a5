#include "db/history.h"

#include "db/history_sql.h"
#include "db/pool.h"

// clang-format off
#define READ_HISTORY(filter)                                                                               \
    TIMELINE(CHANGE_JSON, CHANGE_AUDIENCE("$7"),                                                           \
             "history WHERE action <> 'aborted' AND " filter, "at", "operation_id", "ordinal")

/* One for each index. */
STATEMENT(read_history, READ_HISTORY("$5::text IS NULL AND $6::text IS NULL"));
STATEMENT(read_warehouse_history, READ_HISTORY("$5::text IS NULL AND " IN_WAREHOUSE("$6")));
STATEMENT(read_principal_history, READ_HISTORY("principal = $5 AND ($6::text IS NULL OR " IN_WAREHOUSE("$6") ")"));
// clang-format on

bool db_read_history(struct db *db, struct arena *arena, const struct history_filter *filter,
                     const struct timeline_range *range, struct timeline *timeline, struct error *err)
{
    const struct statement *statement = filter->principal   ? &read_principal_history
                                        : filter->warehouse ? &read_warehouse_history
                                                            : &read_history;
    struct query query =
        QUERY(*statement, TIMELINE_PARAMETERS(range), filter->principal, filter->warehouse, filter->grantees);
    return timeline_from_rows(arena, db_query(db, arena, &query, err), timeline, err);
}
