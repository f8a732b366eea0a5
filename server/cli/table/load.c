/* growler table load */
#include "cli/commands.h"

#include "base/json/read.h"
#include "cli/object.h"
#include "cli/table/job.h"
#include "cli/typed.h"

#define AT(member) offsetof(struct values, member)

struct values {
    struct client client;
    const char *table;
    const char *warehouse;
    struct text_list sources;
    const char *branch;
    bool replaces;
    bool adds_columns;
    bool loads_again;
    bool does_not_wait;
};

SETTING_TABLE(settings, TABLE_ARGUMENT,
              {"sources", SETTING_ARGUMENTS, AT(sources), "SOURCE",
               .help = "A Parquet file, a folder, or a pattern with * or **: a path or a location"},
              {"replace", SETTING_SWITCH, AT(replaces),
               .help = "Replace the table's rows instead of adding to them", .has_no_variable = true},
              {"add-columns", SETTING_SWITCH, AT(adds_columns),
               .help = "Add the files' columns that the table lacks", .has_no_variable = true},
              {"again", SETTING_SWITCH, AT(loads_again),
               .help = "Also load the files that the table already holds", .has_no_variable = true},
              {"branch", SETTING_TEXT, AT(branch), "NAME", .help = "The branch to load, if not main",
               .has_no_variable = true},
              NO_WAIT_SETTING, WAREHOUSE_SETTING, CLIENT_SETTINGS);

static bool load(struct arena *arena, char *const *arguments, struct error *err)
{
    struct values values = {0};
    struct client *client = &values.client;
    struct object table;
    if (!client_start(client, arena, &settings, arguments, err) ||
        !object_parse_table(arena, values.table, values.warehouse, &table, err) ||
        !typed_locations(arena, "SOURCE", &values.sources, err))
        return false;

    json_t *request = json_adopt(arena,
                                 json_pack("{sb sb sb}", "replace", values.replaces, "add-columns",
                                           values.adds_columns, "again", values.loads_again),
                                 err);
    if (!request || !typed_list(request, "sources", &values.sources, err) ||
        !typed_member(request, "branch", values.branch, err))
        return false;
    const json_t *order =
        client_call(client, "POST", object_action(client, &table, "load", err), request, err);
    return job_follow(client, table.warehouse, order, !values.does_not_wait, err);
}

const struct command load_commands[] = {
    {"table load", "Copy Parquet files into a table, as one snapshot", &settings, load}, {0}};
