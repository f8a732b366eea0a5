/* growler table dropped, table undrop, and table purge */
#include "cli/commands.h"

#include "base/json/read.h"
#include "cli/listing.h"
#include "cli/object.h"
#include "cli/print.h"
#include "cli/table/job.h"
#include "cli/typed.h"

#define DROPPED "/management/v1/warehouses/%s/dropped/%s"
#define AT(member) offsetof(struct values, member)

enum {
    MOST_NAMESAKES = 10 * 1000
};

struct values {
    struct client client;
    const char *table;
    const char *warehouse;
    const char *id;
    const char *new_name;
    bool does_not_wait;
    int64_t limit;
    struct object object;
};

// clang-format off
#define ID_SETTING                                                                                          \
    {"id", SETTING_TEXT, AT(id), "ID", .help = "Which one, if that name was dropped more than once",        \
     .has_no_variable = true}
// clang-format on

SETTING_TABLE(listing, WAREHOUSE_SETTING, LIMIT_SETTING, CLIENT_SETTINGS);
SETTING_TABLE(undropping, TABLE_ARGUMENT,
              {"as", SETTING_TEXT, AT(new_name), "NS.TABLE", .help = "Another name for it",
               .has_no_variable = true},
              ID_SETTING, WAREHOUSE_SETTING, CLIENT_SETTINGS);
SETTING_TABLE(purging, TABLE_ARGUMENT, ID_SETTING, WAREHOUSE_SETTING, NO_WAIT_SETTING, CLIENT_SETTINGS);

static bool start(struct values *values, struct arena *arena, const struct setting_table *settings,
                  char *const *arguments, struct error *err)
{
    return client_start(&values->client, arena, settings, arguments, err) &&
           object_parse_table(arena, values->table, values->warehouse, &values->object, err);
}

static json_t *fetch(struct values *values, int64_t limit, struct error *err)
{
    const char *path = object_listing(&values->client, &values->object, "dropped", err);
    return json_object_get(listing_fetch_first(&values->client, path, "dropped", limit, err), "dropped");
}

static bool list(struct arena *arena, char *const *arguments, struct error *err)
{
    struct values values = {0};
    json_t *dropped =
        start(&values, arena, &listing, arguments, err) ? fetch(&values, values.limit, err) : NULL;
    if (!dropped || client_printed_json(&values.client))
        return dropped != NULL;
    for (size_t i = 0; i < json_array_size(dropped); i++)
        if (!object_add_dotted_name(arena, json_array_get(dropped, i), "name", err))
            return false;
    print_table(dropped, (const char *const[]){"name", "kind", "dropped-at", "kept-until", "purge-requested",
                                               "id", NULL});
    return true;
}

/* The one with the given id, or else the last that was dropped under the name. */
static const char *choose(struct values *values, bool must_be_alone, struct error *err)
{
    const json_t *dropped = fetch(values, MOST_NAMESAKES, err);
    if (!dropped)
        return NULL;
    if (must_be_alone && !values->id && json_array_size(dropped) > 1) {
        error_set(err, ERR_BAD_REQUEST, "%s was dropped %zu times: give --id, from `growler table dropped`",
                  values->table, json_array_size(dropped));
        return NULL;
    }
    for (size_t i = 0; i < json_array_size(dropped); i++) {
        const char *id = json_string_value(json_object_get(json_array_get(dropped, i), "id"));
        if (id && (!values->id || slice_is_nocase(slice_trim(slice_of(values->id)), id)))
            return id;
    }
    error_set(err, ERR_NOT_FOUND, "No dropped table or view %s is kept%s; see `growler table dropped`",
              values->table, values->id ? " under that id" : "");
    return NULL;
}

static bool add_new_name(struct arena *arena, const struct values *values, json_t *request, struct error *err)
{
    struct object object;
    json_t *name;
    if (!object_parse_table(arena, values->new_name, NULL, &object, err))
        return fail_within(err, "--as");
    return (name = typed_object(request, "as", err)) && object_add_members(name, &object, err);
}

static bool undrop(struct arena *arena, char *const *arguments, struct error *err)
{
    struct values values = {0};
    struct client *client = &values.client;
    json_t *request = json_adopt(arena, json_object(), err);
    const char *id;
    return request && start(&values, arena, &undropping, arguments, err) &&
           (!values.new_name || add_new_name(arena, &values, request, err)) &&
           (id = choose(&values, false, err)) &&
           client_call(client, "POST",
                       client_path(client, err, DROPPED "/undrop", values.object.warehouse, id), request,
                       err) &&
           client_report(client, "%s is back.", values.new_name ? values.new_name : values.table);
}

static bool purge(struct arena *arena, char *const *arguments, struct error *err)
{
    struct values values = {0};
    struct client *client = &values.client;
    const char *id = start(&values, arena, &purging, arguments, err) ? choose(&values, true, err) : NULL;
    const char *path = id ? client_path(client, err, DROPPED "/purge", values.object.warehouse, id) : NULL;
    return path && job_follow(client, values.object.warehouse, client_call(client, "POST", path, NULL, err),
                              !values.does_not_wait, err);
}

const struct command dropped_commands[] = {
    {"table dropped", "List the dropped tables and views that are still kept", &listing, list},
    {"table undrop", "Bring back a dropped table or view", &undropping, undrop},
    {"table purge", "Delete the files of a dropped table or view now, for good", &purging, purge},
    {0},
};
