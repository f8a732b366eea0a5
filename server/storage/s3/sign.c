/* Remote signing: reads a RemoteSignRequest, has it checked against the scope, and signs what was checked. */
#include "storage/s3/s3.h"

#include "base/encoding.h"
#include "base/json/read.h"
#include "base/json/write.h"
#include "storage/s3/permit.h"
#include "storage/s3/sigv4.h"

#include <ctype.h>

#define PAYLOAD_HEADER "x-amz-content-sha256"

enum {
    MAX_SIGNED_HEADERS = 64
};

static const char *header_of(const struct sigv4_request *signing, const char *name)
{
    for (size_t i = 0; i < signing->headers.count; i++)
        if (text_equals(signing->headers.items[i].name, name))
            return signing->headers.items[i].value;
    return NULL;
}

/* Only what a store wants signed. Engines change others afterwards, and the last two are ours to give. */
static bool is_to_be_signed(const char *name)
{
    return text_equals(name, "content-md5") ||
           (text_starts_with(name, "x-amz-") && !text_equals(name, "x-amz-date") &&
            !text_equals(name, "x-amz-security-token"));
}

/* Anything else could pass for more lines or names in the text that is signed. */
static bool is_well_formed(const struct http_header *header)
{
    for (const char *c = header->value; *c; c++)
        if (is_control_character(*c))
            return false;
    return !header->name[strspn(header->name, "abcdefghijklmnopqrstuvwxyz0123456789-_.")];
}

static bool read_header(struct arena *arena, const char *spelling, const json_t *values,
                        struct sigv4_request *signing, struct error *err)
{
    char *name = arena_strdup(arena, spelling, err);
    if (!name)
        return false;
    for (char *c = name; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    if (!is_to_be_signed(name))
        return true;
    struct http_header header = {name, json_string_value(json_array_get(values, 0))};
    if (!header.value || json_array_size(values) > 1 || header_of(signing, name) || !is_well_formed(&header))
        return fail(err, ERR_BAD_REQUEST, "the header %.100s must have one value, on one line", name);
    if (signing->headers.count == MAX_SIGNED_HEADERS)
        return fail(err, ERR_BAD_REQUEST, "it has more than the limit of %d headers to sign",
                    MAX_SIGNED_HEADERS);
    return array_append(arena, &signing->headers, header, err);
}

/* The request's region is not read: the warehouse has one region, and signs for that. */
static bool read_request(struct arena *arena, const json_t *json, struct sigv4_request *signing,
                         const char **body, struct error *err)
{
    const char *provider = "s3", *name;
    json_t *headers, *values;
    if (!json_get_string(json, "method", REQUIRED, &signing->method, err) ||
        !json_get_string(json, "uri", REQUIRED, &signing->url, err) ||
        !json_get_object(json, "headers", REQUIRED, &headers, err) ||
        !json_get_string(json, "body", OPTIONAL, body, err) ||
        !json_get_string(json, "provider", OPTIONAL, &provider, err))
        return false;
    if (!slice_is_nocase(slice_of(provider), "s3"))
        return fail(err, ERR_BAD_REQUEST, "the provider is '%.40s', not 's3'", provider);
    json_object_foreach (headers, name, values)
        if (!read_header(arena, name, values, signing, err))
            return false;
    return true;
}

static bool cut_start(struct slice *text, struct slice start)
{
    if (text->len < start.len || !slice_equals((struct slice){text->data, start.len}, start))
        return false;
    *text = (struct slice){text->data + start.len, text->len - start.len};
    return true;
}

/*
 * Finds the bucket and the encoded key, if the URL is on that endpoint. A bucket in the host's name counts
 * only where the store is known to look there: another would take the key's first segment for the bucket.
 */
static bool split_url(const struct s3 *s3, const char *endpoint, const struct url *url, struct slice *bucket,
                      struct slice *key)
{
    struct url base;
    *key = url->path;
    if (!url_parse(endpoint, &base) || base.is_https != url->is_https || !cut_start(key, base.path) ||
        (key->len && !cut_start(key, slice_of("/"))))
        return false;
    struct slice host = url_host_header(url), base_host = url_host_header(&base);
    if (slice_equals(host, base_host))
        return slice_split(key, '/', bucket);
    if ((s3->path_style == SWITCH_ON && !s3->is_amazon) || host.len <= base_host.len)
        return false;
    *bucket = (struct slice){host.data, host.len - base_host.len - 1};
    return cut_start(&host, *bucket) && cut_start(&host, slice_of(".")) && slice_equals(host, base_host);
}

static bool read_url(const struct driver_call *call, const char *text, struct engine_request *request,
                     struct error *err)
{
    const struct s3 *s3 = call->store;
    struct url url;
    if (!url_parse(text, &url))
        return fail(err, ERR_BAD_REQUEST, "its uri is not a plain, encoded http or https URL");

    /* SDKs may use the oldest region's first name. */
    bool has_old_name = s3->is_amazon && text_equals(s3->region, "us-east-1");
    const char *endpoints[] = {s3->client_endpoint, s3->endpoint,
                               has_old_name ? "https://s3.amazonaws.com" : NULL};
    for (size_t i = 0; i < COUNT_OF(endpoints); i++) {
        struct slice bucket, key;
        if (endpoints[i] && split_url(s3, endpoints[i], &url, &bucket, &key))
            return (request->bucket = arena_strndup(call->arena, bucket.data, bucket.len, err)) &&
                   (request->key = key.len ? percent_decode(call->arena, key, PLUS_IS_PLUS, err) : "") &&
                   url_parse_query(call->arena, url.query, &request->query, err);
    }
    return fail(err, ERR_FORBIDDEN, "it goes to %.*s, which is not the warehouse's endpoint",
                SLICE_ARGS(url.authority));
}

/* A client's own header stands, since Java puts it back over ours. */
static bool choose_payload_hash(struct arena *arena, const char *bound_body, struct sigv4_request *signing,
                                struct error *err)
{
    const char *given = header_of(signing, PAYLOAD_HEADER), *wanted = given ? given : "UNSIGNED-PAYLOAD";
    struct sigv4_hash hash;
    if (bound_body &&
        (!sigv4_hash(slice_of(bound_body), &hash, err) || !(wanted = arena_strdup(arena, hash.text, err))))
        return false;
    signing->payload_hash = wanted;
    if (given)
        return text_equals(given, wanted) ||
               fail(err, ERR_FORBIDDEN, "the " PAYLOAD_HEADER " of a bulk delete is not that of its body");
    return array_append(arena, &signing->headers, ((struct http_header){PAYLOAD_HEADER, wanted}), err);
}

/*
 * AWS holds a request to its signature. MinIO obeys headers that were not signed, so that a write can be
 * turned into a copy from anywhere, and does not check a bulk delete against its hash. Keys that reach only
 * what the request needs leave nothing to gain by either, and fit a policy however often a table has moved.
 */
static bool choose_keys(const struct driver_call *call, const struct access_scope *needs,
                        struct credential *keys, struct error *err)
{
    const struct s3 *s3 = call->store;
    if (!needs->writable || s3->has_strict_signatures == SWITCH_ON)
        return s3_get_keys(call, keys, err);
    return s3_can_vend(s3) ? s3_get_scoped_keys(call, needs, keys, err)
                           : fail(err, ERR_FORBIDDEN, "a write needs s3.sts-enabled or s3.strict-signatures");
}

static char *write_result(struct arena *arena, const struct sigv4_request *signing, struct error *err)
{
    struct buf out = buf_start(arena, err);
    json_open_object(&out, NULL);
    json_write_string(&out, "uri", signing->url);
    json_open_object(&out, "headers");
    for (size_t i = 0; i < signing->headers.count; i++) {
        json_open_array(&out, signing->headers.items[i].name);
        json_write_string(&out, NULL, signing->headers.items[i].value);
        json_close_array(&out);
    }
    json_close_object(&out);
    json_close_object(&out);
    return buf_finish(&out);
}

bool s3_sign(const struct driver_call *call, const struct access_scope *scope, const json_t *json,
             const char **reply, struct error *err)
{
    const struct s3 *s3 = call->store;
    struct sigv4_request signing = {0};
    struct engine_request request = {0};
    if (!read_request(call->arena, json, &signing, &request.body, err) ||
        !read_url(call, signing.url, &request, err))
        return false;
    request.method = signing.method;
    request.headers = signing.headers.items;
    request.header_count = signing.headers.count;

    struct permit permit;
    struct credential keys;
    return s3_permit(call->arena, scope, &request, &permit, err) &&
           choose_payload_hash(call->arena, permit.binds_body ? request.body : NULL, &signing, err) &&
           choose_keys(call, &permit.needs, &keys, err) &&
           sigv4_sign(call->arena, &(struct sigv4_signer){"s3", s3->region, &keys, clock_now_ms()}, &signing,
                      err) &&
           (*reply = write_result(call->arena, &signing, err));
}
