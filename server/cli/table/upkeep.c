/* growler table expire, table clean, jobs and jobs resume */
#include "cli/commands.h"

#include "base/json/read.h"
#include "cli/listing.h"
#include "cli/object.h"
#include "cli/print.h"
#include "cli/table/job.h"

#define AT(member) offsetof(struct values, member)

struct values {
    struct client client;
    const char *table;
    const char *warehouse;
    bool is_dry_run;
    bool does_not_wait;
    int64_t limit;
};

SETTING_TABLE(ordering, TABLE_ARGUMENT, WAREHOUSE_SETTING, NO_WAIT_SETTING,
              {"dry-run", SETTING_SWITCH, AT(is_dry_run), .help = "Show what would go, and change nothing",
               .has_no_variable = true},
              CLIENT_SETTINGS);
SETTING_TABLE(listing,
              {"table", SETTING_TEXT, AT(table), "NS.TABLE", .help = "Only this table's",
               .has_no_variable = true},
              WAREHOUSE_SETTING, LIMIT_SETTING, CLIENT_SETTINGS);

static bool order(struct arena *arena, char *const *arguments, const char *kind, struct error *err)
{
    struct values values = {0};
    struct client *client = &values.client;
    struct object table;
    const json_t *request;
    if (!client_start(client, arena, &ordering, arguments, err) ||
        !object_parse_table(arena, values.table, values.warehouse, &table, err) ||
        !(request = json_adopt(arena, json_pack("{sb}", "dry-run", values.is_dry_run), err)))
        return false;
    const char *path = object_action(client, &table, kind, err);
    return job_follow(client, table.warehouse, client_call(client, "POST", path, request, err),
                      !values.does_not_wait, err);
}

static bool expire(struct arena *arena, char *const *arguments, struct error *err)
{
    return order(arena, arguments, "expire", err);
}

static bool clean(struct arena *arena, char *const *arguments, struct error *err)
{
    return order(arena, arguments, "clean", err);
}

static bool list(struct arena *arena, char *const *arguments, struct error *err)
{
    struct values values = {0};
    struct client *client = &values.client;
    struct object table;
    if (!client_start(client, arena, &listing, arguments, err) ||
        !object_parse_table(arena, values.table, values.warehouse, &table, err))
        return false;
    const json_t *reply =
        listing_fetch_first(client, object_listing(client, &table, "jobs", err), "jobs", values.limit, err);
    if (!reply || client_printed_json(client))
        return reply != NULL;

    size_t index;
    json_t *jobs = json_object_get(reply, "jobs"), *job;
    json_array_foreach (jobs, index, job) {
        bool is_dry_run = json_is_true(json_object_get(job, "dry-run"));
        if (!object_add_dotted_name(arena, job, "table", err))
            return false;
        if (json_object_update(job, json_object_get(job, "progress")) != 0 ||
            (is_dry_run && json_object_set_new(job, "kind",
                                               json_sprintf("%s (dry run)", json_string_value(json_object_get(
                                                                                job, "kind")))) != 0))
            return fail_out_of_memory(err);
    }
    print_table(jobs, (const char *const[]){"created-at", "kind", "table", "state", "due-at", "files",
                                            "error", NULL});
    return true;
}

static bool resume(struct arena *arena, char *const *arguments, struct error *err)
{
    struct client client = {0};
    return client_start(&client, arena, &client_settings, arguments, err) &&
           client_call(&client, "POST", "/management/v1/jobs/resume", NULL, err) &&
           client_report(&client, "Jobs may run.");
}

const struct command upkeep_commands[] = {
    {"table expire", "Remove a table's old snapshots, and the files that only they need", &ordering, expire},
    {"table clean", "Delete old files that writers left in a table's folders, and that nothing names",
     &ordering, clean},
    {"jobs resume", "Let jobs run again after the database was restored", &client_settings, resume},
    {"jobs", "List loads, purges, expiries and cleanings, newest first", &listing, list},
    {0},
};
