/* growler apply */
#include "cli/commands.h"

#include "cli/print.h"
#include "cli/setup/read.h"
#include "cli/setup/steps.h"

#define AT(member) offsetof(struct values, member)

struct values {
    struct client client;
    const char *path;
    bool is_dry_run, prunes;
    struct yaml yaml;
    struct items wanted;
    struct setup_plan plan;
    const char *caller; /* who is signed in */
};

SETTING_TABLE(settings,
              {"file", SETTING_ARGUMENT, AT(path), "FILE", .help = "YAML, as `growler export` prints it"},
              {"dry-run", SETTING_SWITCH, AT(is_dry_run), .help = "Print the difference, and change nothing",
               .has_no_variable = true},
              {"prune", SETTING_SWITCH, AT(prunes),
               .help = "Also remove what the file does not have, but never a table or view",
               .has_no_variable = true},
              CLIENT_SETTINGS);

/* The first principal closes an open catalog, so it must be an administrator as whom this run can go on. */
static bool lead_with_administrator(struct values *values, struct error *err)
{
    struct arena *arena = values->client.arena;
    struct step *steps = values->plan.steps.items, *first = NULL;
    for (struct step *step = steps; step < steps + values->plan.steps.count; step++) {
        const struct item *principal = step->wanted, *membership;
        if (!principal || principal->kind != ITEM_PRINCIPAL)
            continue;
        first = first ? first : step;
        if (!items_find(arena, &values->wanted,
                        &(struct item){ITEM_MEMBERSHIP, .subject = principal->subject, ADMIN_ROLE},
                        &membership, err))
            return false;
        if (!membership || !principal->value)
            continue;
        struct item *leader = arena_copy(arena, principal, sizeof *principal, err);
        *step = *first;
        first->wanted = leader;
        values->caller = principal->subject;
        return leader && (leader->request = json_adopt(arena, json_pack("[s]", ADMIN_ROLE), err));
    }
    return !first ||
           yaml_fail(
               &values->yaml, first->wanted->origin, err,
               "the first principal closes this catalog to callers who have not signed in, so one must have a"
               " secret and the role " ADMIN_ROLE);
}

static bool prepare(struct values *values, struct error *err)
{
    struct client *client = &values->client;
    struct held *held = arena_make(client->arena, struct held, err);
    const json_t *caller = held ? client_call(client, "GET", MANAGEMENT "/whoami", NULL, err) : NULL;
    values->caller = json_text(caller, "principal");
    return caller && setup_fetch(client, held, err) &&
           setup_read(client, &values->yaml, held, values->prunes, &values->wanted, err) &&
           setup_plan_make(client->arena, &values->wanted, &held->items, values->prunes, values->caller,
                           &values->plan, err) &&
           (!text_equals(json_text(caller, "sign-in"), "from-first-principal") ||
            lead_with_administrator(values, err));
}

static size_t count_joint(const struct setup_plan *plan, size_t first)
{
    size_t end = first + 1;
    while (end < plan->steps.count && plan->steps.items[first].is_joint && plan->steps.items[end].is_joint)
        end++;
    return end - first;
}

static bool announce(struct values *values, const struct step *steps, size_t count, json_t *lines,
                     struct error *err)
{
    for (size_t i = 0; i < count; i++) {
        const char *line = step_describe(values->client.arena, &steps[i], err);
        if (!line || json_array_append_new(lines, json_string(line)) != 0)
            return line && fail_out_of_memory(err);
        if (!values->client.prints_json)
            print_line(stdout, line);
    }
    return true;
}

static bool take(struct values *values, size_t index, size_t count, struct error *err)
{
    struct client *client = &values->client;
    const struct item *item = values->plan.steps.items[index].wanted;
    if (!steps_take(client, &values->plan.steps.items[index], count, err)) {
        if (item && count == 1)
            (void)yaml_fail_at(&values->yaml, item->origin, err);
        error_detail(err, "%zu of %zu changes were made. Running it again goes on from there.", index,
                     values->plan.steps.count);
        return false;
    }
    if (!item || item->kind != ITEM_PRINCIPAL || !item->value || !text_equals(item->subject, values->caller))
        return true;
    const char *credential =
        arena_printf(client->arena, err, "%s:%s", item->subject, json_string_value(item->value));
    client_use_credential(client, credential);
    return credential != NULL;
}

static bool report(struct values *values, json_t *lines, struct error *err)
{
    struct client *client = &values->client;
    size_t count = values->plan.steps.count;
    if (values->plan.left_count)
        print_format(stderr, "Note: the catalog has %zu more that the file does not; see --prune --dry-run.",
                     values->plan.left_count);
    const json_t *reply =
        json_adopt(client->arena, json_pack("{sO sb}", "changes", lines, "dry-run", values->is_dry_run), err);
    return client_replace_reply(client, reply, err) &&
           (count ? client_report(
                        client, values->is_dry_run ? "A run would make %zu change%s." : "Made %zu change%s.",
                        count, count == 1 ? "" : "s")
                  : client_report(client, "Nothing to change."));
}

static bool apply(struct arena *arena, char *const *arguments, struct error *err)
{
    struct values values = {0};
    json_t *lines = json_adopt(arena, json_array(), err);
    if (!lines || !client_start(&values.client, arena, &settings, arguments, err) ||
        !yaml_read_file(arena, values.path, &values.yaml, err) || !prepare(&values, err))
        return false;
    for (size_t i = 0, count; i < values.plan.steps.count; i += count) {
        count = count_joint(&values.plan, i);
        if (!announce(&values, &values.plan.steps.items[i], count, lines, err) ||
            (!values.is_dry_run && !take(&values, i, count, err)))
            return false;
    }
    return report(&values, lines, err);
}

const struct command apply_commands[] = {
    {"apply", "Make the catalog's set-up that of a YAML file", &settings, apply}, {0}};
