/* growler import */
#include "cli/commands.h"

#include "base/json/read.h"
#include "cli/import/walk.h"

#define AT(member) offsetof(struct values, member)

enum {
    READ_RETRIES = 3
};

struct values {
    struct client client;
    struct import_source source;
    struct text_list namespaces;
    const char *warehouse;
    bool is_dry_run;
};

SETTING_TABLE(settings,
              {"from", SETTING_TEXT, AT(source.client.url), "URL",
               .help = "The other catalog: the `uri` that its engines have", .has_no_variable = true,
               .is_required = true},
              {"from-warehouse", SETTING_TEXT, AT(source.warehouse), "NAME",
               .help = "The `warehouse` that they have, if any", .has_no_variable = true},
              {"from-credential", SETTING_SECRET, AT(source.client.credential), "ID:SECRET",
               .help = "Who to sign in as there"},
              {"from-token", SETTING_SECRET, AT(source.client.token), "TOKEN",
               .help = "A bearer token to use there instead"},
              {"from-token-url", SETTING_TEXT, AT(source.client.token_url), "URL",
               .help = "Where to sign in, if not at its /v1/oauth/tokens", .has_no_variable = true},
              {"from-scope", SETTING_TEXT, AT(source.client.scope), "SCOPE", "catalog",
               .help = "The OAuth2 scope to ask for", .has_no_variable = true},
              {"namespace", SETTING_LIST, AT(namespaces), "NS",
               .help = "Only this namespace and those inside it; may be repeated", .has_no_variable = true},
              {"dry-run", SETTING_SWITCH, AT(is_dry_run),
               .help = "Show what would happen, and change nothing", .has_no_variable = true},
              WAREHOUSE_SETTING, CLIENT_SETTINGS);

static bool allow(struct import *import, const json_t *json, struct error *err)
{
    struct arena *arena = import->target->arena;
    struct location location;
    const char *text;
    return json_expect_string(json, "a location", &text, err) &&
           location_parse(arena, text, &location, err) &&
           array_append(arena, &import->allowed, location, err);
}

static bool learn_allowed_locations(struct import *import, struct error *err)
{
    struct client *client = import->target;
    const json_t *reply =
        client_call(client, "GET",
                    client_path(client, err, "/management/v1/warehouses/%s", import->warehouse), NULL, err);
    if (!reply && client->reply_status == REPLY_FORBIDDEN) {
        fputs("Only an administrator's dry run can tell which locations the warehouse allows.\n", stderr);
        return true;
    }
    const json_t *further = json_object_get(reply, "allowed-locations");
    for (size_t i = 0; i < json_array_size(further); i++)
        if (!allow(import, json_array_get(further, i), err))
            return false;
    return reply && allow(import, json_object_get(reply, "location"), err);
}

/* So that a wrong URL, credential or warehouse is one error, and not one for each namespace. */
static bool open_target(struct import *import, struct error *err)
{
    struct client *client = import->target;
    return client_call(client, "GET", client_path(client, err, "/v1/config?warehouse=%s", import->warehouse),
                       NULL, err) &&
           (!import->is_dry_run || learn_allowed_locations(import, err));
}

static bool walk_all(struct import *import, const struct object *tops, size_t count, struct error *err)
{
    bool is_complete = true;
    import_report_begin(&import->report);
    for (size_t i = 0; is_complete && i < count; i++)
        is_complete = import_walk(import, &tops[i], err);
    import_report_end(&import->report);

    size_t failures = import->report.counts[IMPORT_FAILED];
    if (!is_complete)
        return fail_within(err, "Stopped early, and can be run again");
    return !failures || fail(err, ERR_INTERNAL, "%zu failed. Running it again skips what is done", failures);
}

static bool run(struct arena *arena, char *const *arguments, struct error *err)
{
    struct values values = {0};
    if (!client_start(&values.client, arena, &settings, arguments, err))
        return false;
    size_t count = MAX(values.namespaces.count, 1);
    struct object *tops = arena_array(arena, struct object, count, err);
    if (!tops)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!object_parse_namespace(arena, values.namespaces.count ? values.namespaces.items[i] : NULL,
                                    values.warehouse, &tops[i], err))
            return fail_within(err, "--namespace");

    struct import import = {&values.source, &values.client, tops->warehouse, values.is_dry_run,
                            .report = {values.client.prints_json, values.is_dry_run}};
    values.client.read_retries = values.source.client.read_retries = READ_RETRIES;
    return import_source_open(&values.source, arena, err) && open_target(&import, err) &&
           walk_all(&import, tops, count, err);
}

const struct command import_commands[] = {
    {"import", "Register the tables and views of another REST catalog, moving no data", &settings, run}, {0}};
