#include "http/framing.h"

#include "http/request.h"

#include <ctype.h>

struct census {
    unsigned hosts, lengths, encodings;
    const char *fault; /* in any one header */
};

static bool is_token(const char *name)
{
    for (const char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr("!#$%&'*+-.^_`|~", *c))
            return false;
    return *name;
}

/* Before 1.0, libmicrohttpd appends a continuation line to the name, and so moves it behind the value. */
static bool was_folded(const char *name, const char *value)
{
    return MHD_VERSION < 0x01000000 && (uintptr_t)name > (uintptr_t)value;
}

static enum MHD_Result count_header(void *context, enum MHD_ValueKind kind, const char *name,
                                    const char *value)
{
    (void)kind;
    struct census *census = context;
    census->hosts += slice_is_nocase(slice_of(name), MHD_HTTP_HEADER_HOST);
    census->lengths += slice_is_nocase(slice_of(name), MHD_HTTP_HEADER_CONTENT_LENGTH);
    census->encodings += slice_is_nocase(slice_of(name), MHD_HTTP_HEADER_TRANSFER_ENCODING);
    if (was_folded(name, value))
        census->fault = "A header cannot be folded over several lines";
    else if (!is_token(name))
        census->fault = "A header's name is empty, or holds a space or another character that it cannot";
    else if (strchr(value, '\r'))
        census->fault = "A header's value holds a carriage return";
    return MHD_YES;
}

bool framing_check(const struct request *request, const char *version, struct framing *framing,
                   struct error *err)
{
    struct census census = {0};
    MHD_get_connection_values(request->connection, MHD_HEADER_KIND, count_header, &census);
    bool is_old = text_equals(version, MHD_HTTP_VERSION_1_0);
    if (census.fault)
        return fail(err, ERR_BAD_REQUEST, "%s", census.fault);
    if (census.encodings && is_old)
        return fail(err, ERR_BAD_REQUEST, "HTTP/1.0 has no Transfer-Encoding");
    if (census.hosts > 1 || (!census.hosts && !is_old))
        return fail(err, ERR_BAD_REQUEST, "A request must have exactly one Host header");
    if (census.lengths + census.encodings > 1)
        return fail(err, ERR_BAD_REQUEST,
                    "A request may have one Content-Length or one Transfer-Encoding, not more");

    *framing = (struct framing){.is_http_1_0 = is_old, .is_chunked = census.encodings > 0};
    if (census.encodings &&
        !slice_is_nocase(slice_of(request_header(request, MHD_HTTP_HEADER_TRANSFER_ENCODING)), "chunked"))
        return fail(err, ERR_BAD_REQUEST, "The only Transfer-Encoding that is supported is chunked");
    if (census.lengths && (!slice_to_int64(slice_of(request_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH)),
                                           &framing->length) ||
                           framing->length < 0))
        return fail(err, ERR_BAD_REQUEST, "Content-Length is not a number of bytes");
    return true;
}
