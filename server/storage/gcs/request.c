/* Sends a request with the warehouse's token, and explains a refusal. */
#include "storage/gcs/gcs.h"

#include "base/json/read.h"
#include "storage/remote.h"

static bool get_token(const struct driver_call *call, struct credential *token, struct error *err)
{
    struct gcs *gcs = call->store;
    struct credential_source source = {google_identity_fetch, &gcs->identity};
    return credential_cache_get(gcs->tokens, source, call->arena, call->deadline, token, err);
}

static bool send_as(const struct driver_call *call, const char *authorization,
                    const struct gcs_request *request, struct http_reply *reply, struct error *err)
{
    const struct gcs *gcs = call->store;
    struct http_header headers[] = {
        {"Authorization", authorization}, request->headers[0], request->headers[1]};
    struct http_request http = {
        .method = request->method,
        .url = request->url,
        .headers = headers,
        .header_count = COUNT_OF(headers),
        .body = request->body,
        .max_reply_len = request->max_reply_len,
        .deadline = call->deadline,
        .retries = DRIVER_RETRIES,
    };
    return http_send(gcs->identity.http, call->arena, &http, reply, err);
}

bool gcs_send(const struct driver_call *call, const struct gcs_request *request, struct http_reply *reply,
              struct error *err)
{
    const struct gcs *gcs = call->store;
    if (gcs->no_auth == SWITCH_ON)
        return send_as(call, NULL, request, reply, err);

    /* A token can be revoked before its time, so a refused one is replaced once. */
    for (bool is_replacement = false;; is_replacement = true) {
        struct credential token;
        const char *authorization;
        if (!get_token(call, &token, err) ||
            !(authorization = arena_printf(call->arena, err, "Bearer %s", token.token)) ||
            !send_as(call, authorization, request, reply, err))
            return false;
        if (reply->status != 401 || is_replacement)
            return true;
        credential_cache_reject(gcs->tokens, &token);
    }
}

static const char *advice_for(int status)
{
    switch (status) {
    case 401:
        return " (check the credentials)";
    case 403:
        return " (check that the identity has roles/storage.objectUser on the bucket)";
    case 404:
        return " (check that the bucket exists)";
    default:
        return "";
    }
}

bool gcs_fail(const struct driver_call *call, const struct http_reply *reply, struct error *err)
{
    /* Refusals are JSON, except those of a download, which are a line of text. */
    const json_t *refusal = json_member(json_parse(call->arena, reply->body, err), "error");
    const json_t *first = json_array_get(json_member(refusal, "errors"), 0);
    bool is_text = !strchr("{<", *reply->body.data);

    struct buf message = buf_start(call->arena, err);
    buf_printf(&message, "status %d", reply->status);
    remote_append_remark(&message, json_string_value(json_member(first, "reason")));
    remote_append_remark(&message,
                         is_text ? reply->body.data : json_string_value(json_member(refusal, "message")));
    const char *text = buf_finish(&message);
    return text && fail(err, ERR_UNAVAILABLE, "%s%s", text, advice_for(reply->status));
}
