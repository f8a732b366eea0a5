#include "cli/setup/plan.h"

#include "cli/print.h"
#include "iceberg/names.h"

enum {
    MAX_JOINT_STEPS = 10000 /* what the route takes in one request */
};

static bool differs(const struct item *wanted, const struct item *held)
{
    if (wanted->kind == ITEM_RELATION)
        return wanted->request != NULL;
    if (!held)
        return true;
    if (wanted->kind == ITEM_WAREHOUSE)
        return json_array_size(wanted->value) > 0;
    return wanted->value && !json_equal(wanted->value, held->value);
}

static bool is_within(const struct object *inner, const struct object *outer)
{
    bool is_inside =
        text_equals(inner->warehouse, outer->warehouse) && inner->levels.count >= outer->levels.count;
    for (size_t i = 0; is_inside && i < outer->levels.count; i++)
        is_inside = text_equals(inner->levels.items[i], outer->levels.items[i]);
    return is_inside;
}

/* What lies in a warehouse or namespace follows it in the list. */
static bool has_content(const struct items *held, const struct item *container)
{
    for (const struct item *item = container;
         item < held->items + held->count && is_within(&item->object, &container->object); item++)
        if (item->kind == ITEM_NAMESPACE && json_is_true(json_object_get(item->origin, "has-content")))
            return true;
    return false;
}

/* Tables, and what says where their files are. */
static bool is_never_pruned(const struct item *item)
{
    return item->kind == ITEM_RELATION ||
           (item->kind == ITEM_PROPERTY && text_equals(item->subject, "location")) ||
           (item->kind == ITEM_WAREHOUSE && text_equals(item->object.warehouse, DEFAULT_WAREHOUSE));
}

struct planning {
    struct arena *arena;
    const struct items *wanted, *held;
    const char *caller;
    struct map filtered;       /* those whom a filter names, before or after */
    struct map still_filtered; /* those whom one names that stays without being in the file */
    struct map administrators; /* as they are now */
    bool keeps_an_administrator;
    struct error *err;
};

static bool gives_role(const struct item *item)
{
    return item->kind == ITEM_MEMBERSHIP || item->kind == ITEM_MAPPING;
}

static bool gives_administration(const struct item *item)
{
    return gives_role(item) && text_equals(item->detail, ADMIN_ROLE);
}

/* After a rename the file names another table, and the real one must not lose what guards it. */
static bool guards_unnamed_table(const struct planning *planning, const struct item *item, bool *guards)
{
    const struct item *table = item;
    bool is_guard = item->kind == ITEM_MASK || item->kind == ITEM_FILTER ||
                    (item->kind == ITEM_POLICY && item->object.name && json_is_true(item->value));
    bool ok = !is_guard || items_find(planning->arena, planning->wanted,
                                      &(struct item){ITEM_RELATION, item->object}, &table, planning->err);
    *guards = !table;
    return ok;
}

static bool find_filtered(struct planning *planning, const struct items *items)
{
    for (const struct item *item = items->items; item < items->items + items->count; item++) {
        if (item->kind != ITEM_FILTER)
            continue;
        struct key grantee = key_of_name(item->subject);
        bool stays;
        if (!map_add(planning->arena, &planning->filtered, grantee, planning->err) ||
            !guards_unnamed_table(planning, item, &stays) ||
            (stays && !map_add(planning->arena, &planning->still_filtered, grantee, planning->err)))
            return false;
    }
    return true;
}

static bool names_administrator(const struct item *item)
{
    return item->kind == ITEM_MEMBERSHIP && gives_administration(item);
}

static bool find_administrators(struct planning *planning)
{
    const struct items *wanted = planning->wanted, *held = planning->held;
    for (const struct item *item = held->items; item < held->items + held->count; item++)
        if (names_administrator(item) &&
            !map_add(planning->arena, &planning->administrators, key_of_name(item->subject), planning->err))
            return false;
    planning->keeps_an_administrator = !name_is_external(planning->caller) &&
                                       map_has(&planning->administrators, key_of_name(planning->caller));
    for (const struct item *item = wanted->items; item < wanted->items + wanted->count; item++)
        planning->keeps_an_administrator |= names_administrator(item) && !name_is_external(item->subject);
    return true;
}

static const char *reason_to_keep(const struct planning *planning, const struct item *item)
{
    if (item->kind == ITEM_WAREHOUSE || item->kind == ITEM_NAMESPACE)
        return has_content(planning->held, item) ? "it holds tables, views or functions" : NULL;
    bool is_grantee = item->kind == ITEM_ROLE || item->kind == ITEM_PRINCIPAL;
    if (!is_grantee && !gives_administration(item))
        return NULL;
    if (item->kind == ITEM_MAPPING)
        return map_has(&planning->administrators, key_of_name(planning->caller))
                   ? NULL
                   : "you may be signed in by it";
    if (text_equals(item->subject, planning->caller))
        return "you are signed in by it";
    if (!planning->keeps_an_administrator && map_has(&planning->administrators, key_of_name(item->subject)))
        return "the file has no administrator with a secret";
    return is_grantee && map_has(&planning->still_filtered, key_of_name(item->subject)) ? "a filter names it"
                                                                                        : NULL;
}

static bool plan_removal(const struct planning *planning, const struct item *item, bool prunes,
                         struct setup_plan *plan)
{
    const struct item *counterpart;
    bool guards;
    if (!items_find(planning->arena, planning->wanted, item, &counterpart, planning->err) ||
        !guards_unnamed_table(planning, item, &guards))
        return false;
    if (counterpart || is_never_pruned(item))
        return true;
    const char *reason = guards ? "the file does not name its table" : reason_to_keep(planning, item);
    if (!prunes) {
        plan->left_count += !reason;
        return true;
    }
    if (!reason)
        return array_append(planning->arena, &plan->steps, ((struct step){NULL, item}), planning->err);
    const char *words = item_describe(planning->arena, item, planning->err);
    if (words)
        print_format(stderr, "Note: the %s is not in the file, but stays since %s.", words, reason);
    return words != NULL;
}

/* What narrows access comes before what widens it, since a run may stop between any two steps. */
enum phase {
    MAKE_OBJECTS,
    TAKE_ACCESS,
    MAKE_RULES,
    CHANGE_FILTERED_ROLES, /* jointly, since each may both narrow and widen */
    REMOVE_RULES,
    MAKE_THE_REST,
    REMOVE_THE_REST,
    PHASE_COUNT
};

static enum phase phase_of(const struct planning *planning, const struct item *item, bool removes)
{
    if (gives_role(item) && map_has(&planning->filtered, key_of_name(item->detail)))
        return CHANGE_FILTERED_ROLES;
    if (!removes && item->kind <= ITEM_POLICY)
        return item->kind <= ITEM_RELATION ? MAKE_OBJECTS : MAKE_RULES;
    if (!removes)
        return MAKE_THE_REST;
    if (item->kind == ITEM_GRANT || (gives_role(item) && !gives_administration(item)))
        return TAKE_ACCESS;
    return item->kind == ITEM_MASK || item->kind == ITEM_FILTER ? REMOVE_RULES : REMOVE_THE_REST;
}

static bool plan_phase(const struct planning *planning, enum phase phase, bool prunes,
                       struct setup_plan *plan)
{
    const struct items *wanted = planning->wanted, *held = planning->held;
    for (enum item_kind kind = 0; kind < ITEM_KIND_COUNT; kind++) {
        for (size_t i = 0; i < wanted->count; i++) {
            struct step step = {&wanted->items[i]};
            if (step.wanted->kind == kind && phase_of(planning, step.wanted, false) == phase &&
                !(items_find(planning->arena, held, step.wanted, &step.held, planning->err) &&
                  (!differs(step.wanted, step.held) ||
                   array_append(planning->arena, &plan->steps, step, planning->err))))
                return false;
        }
    }
    for (enum item_kind kind = ITEM_KIND_COUNT; kind--;)
        for (size_t i = held->count; i--;)
            if (held->items[i].kind == kind && phase_of(planning, &held->items[i], true) == phase &&
                !plan_removal(planning, &held->items[i], prunes, plan))
                return false;
    return true;
}

static bool join_steps(struct setup_plan *plan, size_t first, struct error *err)
{
    for (size_t i = first; i < plan->steps.count; i++)
        plan->steps.items[i].is_joint = true;
    return plan->steps.count - first <= MAX_JOINT_STEPS ||
           fail(
               err, ERR_TOO_LARGE,
               "one run can give or take roles that filters name up to %d times; apply the file with fewer people first",
               MAX_JOINT_STEPS);
}

bool setup_plan_make(struct arena *arena, const struct items *wanted, const struct items *held, bool prunes,
                     const char *caller, struct setup_plan *plan, struct error *err)
{
    struct planning planning = {arena, wanted, held, caller, .err = err};
    *plan = (struct setup_plan){0};
    bool ok =
        find_filtered(&planning, wanted) && find_filtered(&planning, held) && find_administrators(&planning);
    for (enum phase phase = 0; ok && phase < PHASE_COUNT; phase++) {
        size_t first = plan->steps.count;
        ok = plan_phase(&planning, phase, prunes, plan);
        ok = ok && (phase != CHANGE_FILTERED_ROLES || join_steps(plan, first, err));
    }
    return ok;
}
