#include "http/request.h"

#include "base/process/log.h"

#include <poll.h>

const char *request_header(const struct request *request, const char *name)
{
    const char *value = MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
    struct slice trimmed = value ? slice_trim(slice_of(value)) : (struct slice){0};
    if (!value || !trimmed.data[trimmed.len])
        return value;
    /* libmicrohttpd leaves the spaces at the end. Without memory for a copy, so do we. */
    struct error ignored;
    const char *copy = arena_strndup(request->arena, trimmed.data, trimmed.len, &ignored);
    return copy ? copy : value;
}

bool request_parameter(const struct request *request, const char *name, const char **value, struct error *err)
{
    const char *raw = NULL;
    *value = NULL;
    if (MHD_lookup_connection_value_n(request->connection, MHD_GET_ARGUMENT_KIND, name, strlen(name), &raw,
                                      NULL) != MHD_YES)
        return true;
    *value = percent_decode(request->arena, slice_of(raw ? raw : ""), PLUS_IS_SPACE, err);
    return *value || fail_within(err, "The parameter '%s'", name);
}

bool request_flag(const struct request *request, const char *name, bool *value, struct error *err)
{
    const char *text;
    if (!request_parameter(request, name, &text, err))
        return false;
    if (!text || !*text)
        return true;
    *value = slice_is_nocase(slice_of(text), "true");
    return *value || slice_is_nocase(slice_of(text), "false") ||
           fail(err, ERR_BAD_REQUEST, "'%s' must be true or false, not '%s'", name, text);
}

enum plus_means request_plus_means(const struct request *request)
{
    /* Iceberg's Java client form-encoded its paths until 1.12, and has sent no raw plus since. */
    const char *client = request_header(request, "X-Client-Version");
    return client && text_starts_with(client, "Apache Iceberg") ? PLUS_IS_SPACE : PLUS_IS_PLUS;
}

static struct slice header_list(const struct request *request, const char *name)
{
    const char *value = request_header(request, name);
    return value ? slice_of(value) : (struct slice){0};
}

bool request_number(const struct request *request, const char *name, int least, int most, int64_t *value,
                    struct error *err)
{
    const char *text;
    return request_parameter(request, name, &text, err) &&
           (!text || !*text || (slice_to_int64(slice_of(text), value) && *value >= least && *value <= most) ||
            fail(err, ERR_BAD_REQUEST, "'%s' must be a whole number from %d to %d, not '%s'", name, least,
                 most, text));
}

bool request_identifier(const struct request *request, struct identifier *identifier, struct error *err)
{
    const char *path;
    *identifier = (struct identifier){0};
    return request_parameter(request, "namespace", &path, err) &&
           request_parameter(request, "name", &identifier->name, err) &&
           (!identifier->name || name_check(slice_of(identifier->name), "table or view", err)) &&
           (!path || namespace_from_path(request->arena, path, &identifier->namespace, err));
}

bool request_securable(const struct request *request, struct securable *securable, struct error *err)
{
    const char *kind;
    return request_parameter(request, "on", &kind, err) &&
           request_identifier(request, &securable->identifier, err) &&
           securable_set_kind(securable, kind ? kind : "warehouse", err);
}

bool request_header_lists(const struct request *request, const char *name, const char *item)
{
    for (struct slice rest = header_list(request, name), listed; slice_split(&rest, ',', &listed);)
        if (slice_is_nocase(slice_trim(listed), item))
            return true;
    return false;
}

/* "q=0", "q=0.0" and so on. */
static bool is_zero_weight(struct slice weight)
{
    weight = slice_trim(weight);
    for (size_t i = strlen("q="); i < weight.len; i++)
        if (weight.data[i] != '0' && weight.data[i] != '.')
            return false;
    return weight.len > strlen("q=");
}

bool request_accepts_gzip(const struct request *request)
{
    struct slice rest = header_list(request, MHD_HTTP_HEADER_ACCEPT_ENCODING), item, coding;
    while (slice_split(&rest, ',', &item))
        if (slice_split(&item, ';', &coding) && slice_is_nocase(slice_trim(coding), "gzip"))
            return !is_zero_weight(item);
    return false;
}

bool request_has_tag(const struct request *request, const char *tag)
{
    struct slice rest = header_list(request, MHD_HTTP_HEADER_IF_NONE_MATCH), item;
    while (slice_split(&rest, ',', &item)) {
        item = slice_trim(item);
        if (item.len > 2 && memcmp(item.data, "W/", 2) == 0)
            item = (struct slice){item.data + 2, item.len - 2};
        if (slice_is(item, tag) || slice_is(item, "*"))
            return true;
    }
    return false;
}

int request_socket(const struct request *request)
{
    return MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

bool request_client_has_gone(const struct request *request)
{
    return poll(&(struct pollfd){request_socket(request), POLLRDHUP}, 1, 0) > 0;
}

void request_log(const struct request *request, bool was_delivered)
{
    const struct error *err = &request->err;
    bool failed = err->kind != ERR_NONE;
    enum log_level level = request->status == MHD_HTTP_SERVICE_UNAVAILABLE ? LOG_WARNING
                           : request->status >= 500                        ? LOG_ERROR
                                                                           : LOG_INFO;
    /* The query is left out, as the one place where a careless client might put a secret. */
    log_event(level, "request", LOG_TEXT("request_id", request->id), LOG_TEXT("method", request->method),
              LOG_TEXT("path", request->path),
              LOG_TEXT("operation", request->match.route ? request->match.route->operation : NULL),
              LOG_TEXT("principal", request->call.actor.principal), LOG_NUMBER("status", request->status),
              LOG_NUMBER("duration_us", clock_steady_us() - request->began_us),
              LOG_NUMBER("parsed_bytes", request->parsed_bytes),
              LOG_TEXT("delivery", was_delivered ? NULL : "incomplete"),
              LOG_TEXT("error", failed ? error_kind_name(err->kind) : NULL),
              LOG_TEXT("reason", failed ? err->message : NULL),
              LOG_TEXT("detail", failed ? err->detail : NULL));
}
