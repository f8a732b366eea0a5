#include "catalog/admin/timeline.h"

#include "base/json/write.h"
#include "catalog/access/visibility.h"
#include "catalog/admin/page_token.h"

enum {
    MAX_PAGE_SIZE = 10 * 1000,
    /* For a caller who sees only some rows: a search costs about as much as a page of the usual size. */
    LATER_BATCH = DEFAULT_PAGE_SIZE / 4,
    MOST_SEARCHED = DEFAULT_PAGE_SIZE,
};

/* A page that is being gathered. */
struct draft {
    size_t size;
    ARRAY(const void *) items;
    struct timeline_cursor passed; /* of the last row that was taken or left out */
    bool has_more;
};

/* Adds the rows of a batch that the caller may see. `*is_full` if one of them found no room. */
static bool take_shown(struct call *call, struct draft *draft, const struct timeline *batch, bool *is_full,
                       struct error *err)
{
    const bool *is_shown =
        actor_find_shown(&call->actor, call->env.arena, batch->audiences, batch->count, err);
    if (!is_shown)
        return false;
    for (size_t i = 0; i < batch->count; i++) {
        *is_full = is_shown[i] && draft->items.count == draft->size;
        if (*is_full)
            break;
        if (is_shown[i] && !array_append(call->env.arena, &draft->items, batch->rows[i].item, err))
            return false;
        draft->passed = batch->rows[i].cursor;
    }
    return true;
}

static bool gather(struct call *call, const struct timeline_type *type, const void *filter,
                   struct draft *draft, struct error *err)
{
    /* One row more than the page holds tells whether another page follows. */
    int64_t limit = (int64_t)draft->size + 1;
    for (size_t searched = 0; searched < MOST_SEARCHED; limit = LATER_BATCH) {
        struct timeline batch;
        bool is_full = false;
        if (!type->read(call, filter, &(struct timeline_range){draft->passed, limit}, &batch, err) ||
            !take_shown(call, draft, &batch, &is_full, err))
            return false;
        draft->has_more = is_full || (int64_t)batch.count == limit;
        if (is_full || !draft->has_more)
            break;
        searched += batch.count;
    }
    return true;
}

bool call_return_timeline(struct call *call, const struct timeline_type *type, const void *filter,
                          struct page page, struct error *err)
{
    struct draft draft = {.size = (size_t)MIN(page.size, MAX_PAGE_SIZE)};
    if (page.token && *page.token && !page_token_read(&call->env, page.token, &draft.passed, err))
        return false;
    if (!gather(call, type, filter, &draft, err))
        return false;
    const char *token = draft.has_more ? page_token_make(&call->env, &draft.passed, err) : NULL;
    if (draft.has_more && !token)
        return false;

    struct buf out = buf_start(call->env.arena, err);
    json_open_object(&out, NULL);
    json_open_array(&out, type->key);
    if (!type->write(call, &out, draft.items.items, draft.items.count, err))
        return false;
    json_close_array(&out);
    json_write_string(&out, "next-page-token", token);
    json_close_object(&out);
    call->result.json = buf_finish(&out);
    return call->result.json != NULL;
}
