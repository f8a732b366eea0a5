#include "catalog/admin/timeline.h"

#include "base/json/write.h"
#include "catalog/access/visibility.h"

#include <inttypes.h>

enum {
    MAX_PAGE_SIZE = 10 * 1000,
    /* For a caller who sees only some rows: a search costs about as much as a page of the usual size. */
    LATER_BATCH = DEFAULT_PAGE_SIZE / 4,
    MOST_SEARCHED = DEFAULT_PAGE_SIZE,
};

/* The year 9999, well within what the database can add up. */
static const int64_t latest_us = INT64_C(253402300799) * 1000 * 1000;

static bool parse_token(const char *token, struct timeline_cursor *cursor, struct error *err)
{
    struct slice rest = slice_of(token), at, ordinal;
    return (slice_split(&rest, '_', &at) && slice_to_int64(at, &cursor->at_us) && cursor->at_us >= 0 &&
            cursor->at_us <= latest_us && slice_split(&rest, '_', &ordinal) &&
            slice_to_int64(ordinal, &cursor->ordinal) && rest.data && uuid_parse(rest.data, &cursor->id)) ||
           fail(err, ERR_BAD_REQUEST, "'pageToken' is not one that this catalog gave out");
}

static void write_token(struct buf *out, const struct timeline_cursor *cursor)
{
    const char *token =
        SHORT_TEXT("%" PRId64 "_%" PRId64 "_%s", cursor->at_us, cursor->ordinal, cursor->id.text);
    json_write_string(out, "next-page-token", token);
}

bool timeline_range_of(struct page page, struct timeline_range *range, struct error *err)
{
    *range = (struct timeline_range){.limit = MIN(page.size, MAX_PAGE_SIZE) + 1};
    return !page.token || !*page.token || parse_token(page.token, &range->after, err);
}

/* A page that is being written. */
struct draft {
    struct buf out;
    int64_t room;
    const struct timeline_cursor *passed; /* the last row that was written or left out */
};

/* False if a row to show has found no room. */
static bool write_shown(struct draft *draft, const struct timeline *batch, const bool *is_shown)
{
    for (size_t i = 0; i < batch->count; i++) {
        if (is_shown[i] && !draft->room)
            return false;
        if (is_shown[i]) {
            json_write_raw(&draft->out, NULL, slice_of(batch->rows[i].json));
            draft->room--;
        }
        draft->passed = &batch->rows[i].cursor;
    }
    return true;
}

bool call_return_timeline(struct call *call, const char *key, timeline_reader *reader, const void *filter,
                          const struct timeline_range *range, struct error *err)
{
    struct draft draft = {buf_start(call->env.arena, err), range->limit - 1};
    json_open_object(&draft.out, NULL);
    json_open_array(&draft.out, key);

    bool has_more = true;
    struct timeline_range next = *range;
    for (size_t searched = 0; has_more && searched < MOST_SEARCHED;) {
        struct timeline batch;
        if (!reader(call, filter, &next, &batch, err))
            return false;
        const bool *is_shown =
            actor_find_shown(&call->actor, call->env.arena, batch.audiences, batch.count, err);
        if (!is_shown)
            return false;
        if (!write_shown(&draft, &batch, is_shown))
            break;
        searched += batch.count;
        has_more = (int64_t)batch.count == next.limit;
        if (has_more)
            next = (struct timeline_range){*draft.passed, LATER_BATCH};
    }

    json_close_array(&draft.out);
    if (has_more)
        write_token(&draft.out, draft.passed);
    else
        json_write_null(&draft.out, "next-page-token");
    json_close_object(&draft.out);
    return (call->result.json = buf_finish(&draft.out)) != NULL;
}
