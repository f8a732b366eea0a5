#include "http/admission.h"

#include "catalog/access/access.h"
#include "catalog/rest/tokens.h"

#include <strings.h>

const char *request_credentials(const struct request *request, const char *scheme)
{
    const char *header = request_header(request, MHD_HTTP_HEADER_AUTHORIZATION);
    size_t len = strlen(scheme);
    if (!header || strncasecmp(header, scheme, len) != 0 || header[len] != ' ')
        return NULL;
    return header + len + strspn(header + len, " ");
}

static struct provenance provenance_of(const struct request *request)
{
    static const char *const forwarding_headers[] = {
        "Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP", "Via"};
    struct provenance provenance = {.host = request_header(request, MHD_HTTP_HEADER_HOST),
                                    .origin = request_header(request, MHD_HTTP_HEADER_ORIGIN),
                                    .is_http_1_0 = request->framing.is_http_1_0};
    for (size_t i = 0; i < COUNT_OF(forwarding_headers) && !provenance.forwarding_header; i++)
        if (request_header(request, forwarding_headers[i]))
            provenance.forwarding_header = forwarding_headers[i];
    return provenance;
}

static bool is_public(const struct request *request)
{
    return request->match.route && request->match.route->privilege == PRIVILEGE_PUBLIC;
}

bool admission_begin(struct request *request, struct error *err)
{
    struct call *call = &request->call;
    bool is_closed = catalog_is_closed(call->env.catalog);
    call->actor.is_authorised = is_public(request);
    if (is_closed && is_public(request))
        return true;
    call->actor.visitor.token = request_credentials(request, "Bearer");
    if (!is_closed)
        call->actor.visitor.provenance = provenance_of(request);
    if (!actor_recognise(&call->actor, err))
        return false;
    request->needs_sign_in = !call->actor.session;
    return true;
}

bool admission_finish(struct request *request, struct error *err)
{
    struct call *call = &request->call;
    if (is_public(request))
        return catalog_pass_guard(&call->actor, err);
    /* The body may take long to come, so the session is confirmed again afterwards. */
    return actor_sign_in(&call->actor, err);
}
