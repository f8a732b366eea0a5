/*
 * What this layer's tests share.
 *
 * JSON in these tests is written with single quotes, which become double ones, and is formatted as by printf
 * where a function takes a format.
 */
#pragma once

#include "base/json/read.h"
#include "base/json/write.h"
#include "iceberg/table/table_commit.h"
#include "iceberg/table/table_create.h"
#include "iceberg/view/view_commit.h"

#include "unit.h"

#define TEST_UUID "9c12d441-03fe-4693-9a96-a0705ddf69c1"
#define OTHER_UUID "00000000-0000-4000-8000-000000000000"

/* Times are small numbers, to keep the rows short. */
enum {
    NOW_MS = 1000000
};

extern const struct stamp test_stamp;

/* Pieces of requests. */
#define FIELD(id, name, type) "{'id':" #id ",'name':'" name "','required':false,'type':" type "}"
#define STRUCT(fields) "{'type':'struct','fields':[" fields "]}"
#define LIST_OF(id, type) "{'type':'list','element-id':" #id ",'element-required':true,'element':" type "}"
#define MAP_OF(key_id, value_id, type)                                        \
    "{'type':'map','key-id':" #key_id ",'key':'string','value-id':" #value_id \
    ",'value-required':true,'value':" type "}"
#define USUAL_FIELDS FIELD(1, "id", "'long'") "," FIELD(2, "at", "'timestamp'")
#define PARTITION(name, transform, source_id) \
    "{'name':'" name "','transform':'" transform "','source-id':" #source_id "}"
#define SORT(transform, source_id) \
    "{'transform':'" transform "','source-id':" #source_id ",'direction':'asc','null-order':'nulls-last'}"
#define SQL(dialect, text) "{'type':'sql','dialect':'" dialect "','sql':'" text "'}"
#define VIEW_VERSION(id, schema_id, representations)                                                 \
    "{'version-id':" #id ",'schema-id':" #schema_id ",'timestamp-ms':7,'summary':{'a':'1','b':'2'}," \
    "'default-namespace':['n'],'representations':[" representations "]}"

/* What a row expects: one of these three. */
struct outcome {
    const char *has;      /* JSON that the document must match, as assert_matches has it */
    bool unchanged;       /* the base comes back */
    enum error_kind kind; /* an error, */
    const char *message;  /* which contains this */
};

#define HAS(json)     \
    {                 \
        .has = (json) \
    }
#define UNCHANGED         \
    {                     \
        .unchanged = true \
    }
#define REFUSED(text)                              \
    {                                              \
        .kind = ERR_BAD_REQUEST, .message = (text) \
    }
#define CONFLICT(text)                               \
    {                                                \
        .kind = ERR_COMMIT_FAILED, .message = (text) \
    }

struct slice text_of(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
json_t *tree_of(struct arena *arena, struct slice text);

/*
 * The document has what `expected` has. Objects may have more members, arrays must be as long, and null
 * stands for absent or null.
 */
void assert_matches(struct arena *arena, const char *row, struct slice document, const char *expected);

/* Checks a call that returned `succeeded` against an outcome's error. True if it rightly succeeded. */
bool check_success(const char *row, bool succeeded, const struct error *err, const struct outcome *outcome);

/* Checks all of an outcome, and that any new document reads back the same. `base` may be NULL. */
void check_table(struct arena *arena, const char *row, const struct table_metadata *table,
                 const struct table_metadata *base, const struct error *err, const struct outcome *outcome);
void check_view(struct arena *arena, const char *row, const struct view_metadata *view,
                const struct view_metadata *base, const struct error *err, const struct outcome *outcome);

/* Reading the text, alone or with `earlier`, gives the same text and the same index. */
void assert_table_reads_back(const struct table_metadata *table, const struct table_metadata *earlier);

/* With USUAL_FIELDS, unpartitioned and unsorted. */
const struct table_metadata *usual_table(struct arena *arena, int format_version);

/* With USUAL_FIELDS and one query, for spark. */
const struct view_metadata *usual_view(struct arena *arena);

/* These parse and apply a request at test_stamp. */
const struct table_metadata *try_commit(struct arena *arena, const struct table_metadata *base,
                                        struct slice request, struct error *err);
const struct view_metadata *try_view_commit(struct arena *arena, const struct view_metadata *base,
                                            struct slice request, struct error *err);

/* As try_commit, and it must succeed. */
const struct table_metadata *must_commit(struct arena *arena, const struct table_metadata *base,
                                         struct slice request);

/* The updates that add snapshot `id`, child of the one before it, and make it current; as Spark sends them.
 */
void write_append(struct buf *updates, int64_t id);
