/*
 * Requests that wait for events. They hold no worker and no database connection meanwhile: one thread asks
 * for the feed's head on behalf of all.
 */
#pragma once

#include "catalog/admin/history.h"
#include "http/request.h"

enum {
    LONGEST_WAIT_S = 60
};

/* It belongs to its request's arena. */
struct long_poll {
    struct follower follower;
    struct deadline deadline;
    bool was_woken;
    struct request *request;
    STAILQ_ENTRY(long_poll) link;
};

struct long_polls;

/* Lives as long as the arena. */
struct long_polls *long_polls_start(struct arena *arena, struct server *server, struct error *err) MUST_CHECK;

/*
 * Takes over a request that has found nothing and wants to wait; false for any other. Later it goes to a
 * worker again, or is resumed with the result that it has.
 */
bool long_polls_keep(struct long_polls *polls, struct request *request);

size_t long_polls_count(const struct long_polls *polls);
