/* Telling a request made on this machine from one that a proxy or a web page has brought here. */
#pragma once

#include "base/error.h"

/* What a request says about where it came from. Absent headers are NULL. */
struct provenance {
    const char *host;
    const char *origin;
    const char *forwarding_header; /* the name of one, such as X-Forwarded-For */
    bool is_http_1_0;
};

/* A refusal is ERR_FORBIDDEN. */
bool local_guard_check(const struct provenance *provenance, struct error *err) MUST_CHECK;
