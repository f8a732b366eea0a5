/* The updates of a commit: how their rows are read and applied, and those that views and tables share. */
#pragma once

#include "iceberg/metadata/draft.h"
#include "iceberg/metadata/snapshot.h"
#include "iceberg/metadata/snapshot_ref.h"
#include "iceberg/metadata/view_version.h"
#include "iceberg/types/partition_spec.h"
#include "iceberg/types/sort_order.h"

struct update {
    const struct update_kind *kind;
    union {
        int32_t number;
        int64_t snapshot_id;
        const char *text;
        json_t *values; /* an array or an object */
        const struct schema *schema;
        struct element element;
        struct partition_spec spec;
        struct sort_order order;
        struct snapshot snapshot;
        struct snapshot_ref ref;
        struct view_version version;
    };
};

struct update_kind {
    const char *action;
    const char *member; /* where its argument is */
    bool (*read)(struct arena *arena, const json_t *json, struct update *update, struct error *err);
    bool (*apply)(struct draft *draft, const struct update *update, struct error *err);
    enum section_id section; /* for the functions that serve several */
};

struct updates {
    struct update *items;
    size_t count;
};

/* Reads the "updates" of a request. `subject` is "table" or "view", for messages. */
const struct updates *updates_parse(struct arena *arena, const json_t *request, const char *subject,
                                    const struct update_kind *kinds, size_t kind_count, struct error *err)
    MUST_CHECK;

bool updates_apply(struct draft *draft, const struct updates *updates, struct error *err) MUST_CHECK;

/* Readers of the kind's member. */
bool update_read_number(struct arena *arena, const json_t *json, struct update *update, struct error *err);
bool update_read_uuid(struct arena *arena, const json_t *json, struct update *update, struct error *err);
bool update_read_location(struct arena *arena, const json_t *json, struct update *update, struct error *err);
bool update_read_schema(struct arena *arena, const json_t *json, struct update *update, struct error *err);
bool update_read_properties(struct arena *arena, const json_t *json, struct update *update,
                            struct error *err);
bool update_read_removals(struct arena *arena, const json_t *json, struct update *update, struct error *err);

bool update_assign_uuid(struct draft *draft, const struct update *update, struct error *err);
bool update_set_location(struct draft *draft, const struct update *update, struct error *err);
bool update_remove_properties(struct draft *draft, const struct update *update, struct error *err);
