#include "connection.h"

#include <netinet/in.h>

__typeof__(MHD_lookup_connection_value) __wrap_MHD_lookup_connection_value;
__typeof__(MHD_lookup_connection_value_n) __wrap_MHD_lookup_connection_value_n;
__typeof__(MHD_get_connection_values) __wrap_MHD_get_connection_values;
__typeof__(MHD_get_connection_info) __wrap_MHD_get_connection_info;

struct field {
    const char *name;
    const char *value; /* NULL for a parameter without "=" */
};

struct MHD_Connection {
    enum MHD_ValueKind kind;
    ARRAY(struct field) fields;
};

/* Split in place, as libmicrohttpd does it, since http/framing.c goes by the order of the two addresses. */
static void add_field(struct trial *trial, struct MHD_Connection *connection, struct slice text)
{
    bool is_header = connection->kind == MHD_HEADER_KIND;
    char *name = arena_strndup(trial->arena, text.data, text.len, trial->err);
    REQUIRE(trial, name);
    char *value = strchr(name, is_header ? ':' : '=');
    if (value)
        *value++ = '\0';
    if (is_header && !value)
        return;
    struct field field = {name, is_header ? value + strspn(value, " \t") : value};
    REQUIRE(trial, array_append(trial->arena, &connection->fields, field, trial->err));
}

struct MHD_Connection *take_connection(struct trial *trial, enum MHD_ValueKind kind)
{
    struct MHD_Connection *connection = arena_make(trial->arena, struct MHD_Connection, trial->err);
    REQUIRE(trial, connection);
    connection->kind = kind;
    char separator = kind == MHD_HEADER_KIND ? '\n' : '&';
    for (struct slice rest = slice_of(take_text(trial)), text; slice_split(&rest, separator, &text);)
        add_field(trial, connection, text);
    return connection;
}

enum MHD_Result __wrap_MHD_lookup_connection_value_n(struct MHD_Connection *connection,
                                                     enum MHD_ValueKind kind, const char *key,
                                                     size_t key_size, const char **value_ptr,
                                                     size_t *value_size_ptr)
{
    for (size_t i = 0; kind == connection->kind && i < connection->fields.count; i++) {
        const struct field *field = &connection->fields.items[i];
        if (!slice_is_nocase((struct slice){key, key_size}, field->name))
            continue;
        *value_ptr = field->value;
        if (value_size_ptr)
            *value_size_ptr = field->value ? strlen(field->value) : 0;
        return MHD_YES;
    }
    return MHD_NO;
}

const char *__wrap_MHD_lookup_connection_value(struct MHD_Connection *connection, enum MHD_ValueKind kind,
                                               const char *key)
{
    const char *value = NULL;
    __wrap_MHD_lookup_connection_value_n(connection, kind, key, strlen(key), &value, NULL);
    return value;
}

int __wrap_MHD_get_connection_values(struct MHD_Connection *connection, enum MHD_ValueKind kind,
                                     MHD_KeyValueIterator iterator, void *iterator_cls)
{
    size_t count = kind == connection->kind ? connection->fields.count : 0;
    for (size_t i = 0; i < count; i++)
        iterator(iterator_cls, kind, connection->fields.items[i].name, connection->fields.items[i].value);
    return (int)count;
}

/* Only the client's address is asked for. */
const union MHD_ConnectionInfo *__wrap_MHD_get_connection_info(struct MHD_Connection *connection,
                                                               enum MHD_ConnectionInfoType info_type, ...)
{
    static struct sockaddr_in address = {.sin_family = AF_INET};
    static const union MHD_ConnectionInfo info = {.client_addr = (struct sockaddr *)&address};
    (void)connection;
    (void)info_type;
    return &info;
}
