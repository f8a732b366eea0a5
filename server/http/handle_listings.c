/* The routes that list, and their paging parameters. */
#include "http/handlers.h"

#include "catalog/admin/dropped.h"
#include "catalog/rest/listings.h"
#include "http/long_polls.h"
#include "jobs/runner/requests.h"

static bool read_page(const struct request *request, struct page *page, struct error *err)
{
    *page = (struct page){.size = DEFAULT_PAGE_SIZE};
    return request_parameter(request, "pageToken", &page->token, err) &&
           request_number(request, "pageSize", 1, INT32_MAX, &page->size, err);
}

static bool list(struct request *request, enum listed what, const struct namespace_name *namespace,
                 struct error *err)
{
    struct page page;
    return read_page(request, &page, err) && catalog_list(&request->call, what, namespace, page, err);
}

static bool list_children(struct request *request, const char *path, struct error *err)
{
    struct namespace_name parent;
    if (!namespace_from_path(request->arena, path, &parent, err))
        return fail_within(err, "The parameter 'parent'");
    return list(request, LISTED_NAMESPACES, &parent, err);
}

bool handle_list_namespaces(struct request *request, struct error *err)
{
    const char *parent;
    if (!request_parameter(request, "parent", &parent, err))
        return false;
    if (!parent || !*parent)
        return list(request, LISTED_NAMESPACES, NULL, err);
    if (list_children(request, parent, err))
        return true;

    /* Java 1.7.0 and PyIceberg 0.12 encode the parent twice. This only reads, so guessing is harmless. */
    struct error decoding;
    const char *twice_decoded =
        percent_decode(request->arena, slice_of(parent), request_plus_means(request), &decoding);
    if (!twice_decoded && !error_blames_request(&decoding))
        *err = decoding;
    return error_blames_request(err) && twice_decoded && !text_equals(twice_decoded, parent) &&
           list_children(request, twice_decoded, err);
}

bool handle_list_tables(struct request *request, struct error *err)
{
    return list(request, LISTED_TABLES, &request->match.identifier.namespace, err);
}

bool handle_list_views(struct request *request, struct error *err)
{
    return list(request, LISTED_VIEWS, &request->match.identifier.namespace, err);
}

bool handle_list_functions(struct request *request, struct error *err)
{
    return list(request, LISTED_FUNCTIONS, &request->match.identifier.namespace, err);
}

static bool read_history_filter(const struct request *request, struct history_filter *filter,
                                struct error *err)
{
    return request_parameter(request, "principal", &filter->principal, err) &&
           request_parameter(request, "warehouse", &filter->warehouse, err);
}

bool handle_list_history(struct request *request, struct error *err)
{
    struct page page;
    struct history_filter filter = {0};
    return read_page(request, &page, err) && read_history_filter(request, &filter, err) &&
           catalog_list_history(&request->call, filter, page, err);
}

static struct long_poll *read_poll(struct request *request, struct error *err)
{
    struct long_poll *poll = arena_make(request->arena, struct long_poll, err);
    if (!poll)
        return NULL;
    struct follower *follower = &poll->follower;
    struct feed_range *range = &follower->range;
    int64_t wait_s = 0;
    *range = (struct feed_range){.after = -1, .last = INT64_MAX, .limit = DEFAULT_PAGE_SIZE};
    if (!read_history_filter(request, &follower->filter, err) ||
        !request_parameter(request, "cursor", &follower->cursor, err) ||
        !request_number(request, "last", 0, INT32_MAX, &range->last, err) ||
        !request_number(request, "pageSize", 1, INT32_MAX, &range->limit, err) ||
        !request_number(request, "wait", 0, LONGEST_WAIT_S, &wait_s, err))
        return NULL;
    if (follower->cursor && !*follower->cursor)
        follower->cursor = NULL;
    poll->deadline = deadline_in_ms(wait_s * 1000);
    return poll;
}

/* It is run again whenever there may be news for a request that waits. */
bool handle_list_events(struct request *request, struct error *err)
{
    return (request->poll || (request->poll = read_poll(request, err))) &&
           catalog_read_feed(&request->call, &request->poll->follower, err);
}

bool handle_list_dropped(struct request *request, struct error *err)
{
    struct page page;
    struct identifier filter;
    return read_page(request, &page, err) && request_identifier(request, &filter, err) &&
           catalog_list_dropped(&request->call, &filter, page, err);
}

bool handle_list_jobs(struct request *request, struct error *err)
{
    struct page page;
    struct identifier filter;
    return read_page(request, &page, err) && request_identifier(request, &filter, err) &&
           jobs_list(&request->call, &filter, page, err);
}
