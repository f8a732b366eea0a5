/* What the queries of the history and of the feed have in common. Private to this layer. */
#pragma once

#include "db/values.h"

// clang-format off
#define CHANGE_JSON                                                                                        \
    "json_build_object('at', " ISO_TIME("at") ", 'principal', principal, 'action', action,"                \
    " 'warehouse', " WAREHOUSE_NAME ", 'namespace', " LEVELS("namespace") ", 'name', name,"                \
    " 'relation-id', relation_id, 'old-location', old_location, 'new-location', new_location,"             \
    " 'detail', detail, 'operation-id', operation_id)"

/* What has no relation's row counts as dropped at that moment, so a later namesake shows nothing of it. */
#define PLACE_OF_CHANGE                                                                                    \
    "coalesce(CASE WHEN relation_id IS NOT NULL THEN " PLACE_OF_RELATION("relation_id") " END, "           \
    PLACE_AS_OF("history.warehouse_id", "coalesce(detail->>'new-namespace', namespace)", "at") ")"
#define CHANGE_AUDIENCE(grantees) AUDIENCE(grantees, "privilege_to_see(action)", PLACE_OF_CHANGE, "relation_id")

#define IN_WAREHOUSE(name) "warehouse_id = (SELECT id FROM warehouses WHERE name = " name ")"
// clang-format on
