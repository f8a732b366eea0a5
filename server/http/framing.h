/* Checking how a request's body is delimited, which libmicrohttpd leaves too lax. */
#pragma once

#include "base/error.h"

#include <stdint.h>

struct request;

struct framing {
    bool is_http_1_0;
    bool is_chunked;
    int64_t length; /* 0 when chunked */
};

/* Refuses what a proxy in front of us might delimit differently. The connection cannot be reused then. */
bool framing_check(const struct request *request, const char *version, struct framing *framing,
                   struct error *err) MUST_CHECK;
