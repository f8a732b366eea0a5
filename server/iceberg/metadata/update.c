#include "iceberg/metadata/update.h"

#include "iceberg/members.h"

static bool read_kind(const json_t *json, const char *subject, const struct update_kind *kinds,
                      size_t kind_count, struct update *update, struct error *err)
{
    const char *action;
    if (!json_expect_object(json, "an update", err) ||
        !json_get_string(json, "action", REQUIRED, &action, err))
        return false;
    for (size_t i = 0; i < kind_count; i++) {
        if (slice_is_nocase(slice_of(action), kinds[i].action)) {
            update->kind = &kinds[i];
            return true;
        }
    }
    return fail(err, ERR_BAD_REQUEST, "unknown 'action' for a %s: '%s'", subject, action);
}

/* Clients match the beginnings of the other kinds of message. */
static bool fail_in_update(const struct update *update, size_t index, struct error *err)
{
    if (err->kind != ERR_BAD_REQUEST)
        return false;
    if (!update->kind)
        return fail_within(err, "updates[%zu]", index);
    return fail_within(err, "updates[%zu] (%s)", index, update->kind->action);
}

const struct updates *updates_parse(struct arena *arena, const json_t *request, const char *subject,
                                    const struct update_kind *kinds, size_t kind_count, struct error *err)
{
    json_t *list;
    if (!json_get_array(request, "updates", REQUIRED, &list, err))
        return NULL;

    struct updates updates = {.count = json_array_size(list)};
    updates.items = arena_array(arena, struct update, updates.count, err);
    if (!updates.items)
        return NULL;
    for (size_t i = 0; i < updates.count; i++) {
        const json_t *json = json_array_get(list, i);
        struct update *update = &updates.items[i];
        if (!read_kind(json, subject, kinds, kind_count, update, err) || !members_check_lengths(json, err) ||
            !update->kind->read(arena, json, update, err)) {
            fail_in_update(update, i, err);
            return NULL;
        }
    }
    return arena_copy(arena, &updates, sizeof updates, err);
}

bool updates_apply(struct draft *draft, const struct updates *updates, struct error *err)
{
    for (size_t i = 0; i < updates->count; i++)
        if (!updates->items[i].kind->apply(draft, &updates->items[i], err))
            return fail_in_update(&updates->items[i], i, err);
    return true;
}

bool update_read_number(struct arena *arena, const json_t *json, struct update *update, struct error *err)
{
    (void)arena;
    return json_get_int32(json, update->kind->member, REQUIRED, &update->number, err);
}

bool update_read_uuid(struct arena *arena, const json_t *json, struct update *update, struct error *err)
{
    (void)arena;
    return members_get_uuid(json, update->kind->member, REQUIRED, &update->text, err);
}

bool update_read_location(struct arena *arena, const json_t *json, struct update *update, struct error *err)
{
    return members_get_location(arena, json, &update->text, err);
}

bool update_read_schema(struct arena *arena, const json_t *json, struct update *update, struct error *err)
{
    json_t *schema;
    if (!json_get_object(json, update->kind->member, REQUIRED, &schema, err))
        return false;
    update->schema = schema_parse(arena, schema, err);
    return update->schema;
}

/* The kind's member, unless the request has only the name that early Java clients gave it. */
static const char *member_or_old(const json_t *json, const struct update *update, const char *old_name)
{
    const char *member = update->kind->member;
    return !json_member(json, member) && json_member(json, old_name) ? old_name : member;
}

bool update_read_properties(struct arena *arena, const json_t *json, struct update *update, struct error *err)
{
    (void)arena;
    return json_get_string_map(json, member_or_old(json, update, "updated"), REQUIRED, &update->values, err);
}

bool update_read_removals(struct arena *arena, const json_t *json, struct update *update, struct error *err)
{
    (void)arena;
    return json_get_string_array(json, member_or_old(json, update, "removed"), REQUIRED, &update->values,
                                 err);
}

bool update_assign_uuid(struct draft *draft, const struct update *update, struct error *err)
{
    if (draft->uuid && slice_is_nocase(slice_of(draft->uuid), update->text))
        return true;
    if (draft->uuid && !draft->creates)
        return fail(err, ERR_BAD_REQUEST, "Cannot reassign uuid %s to %s", draft->uuid, update->text);
    draft->uuid = update->text;
    draft->changed = true;
    return true;
}

bool update_set_location(struct draft *draft, const struct update *update, struct error *err)
{
    (void)err;
    draft->changed |= !draft->location || !text_equals(draft->location, update->text);
    draft->location = update->text;
    return true;
}

bool update_remove_properties(struct draft *draft, const struct update *update, struct error *err)
{
    size_t index;
    json_t *key;
    json_array_foreach (update->values, index, key) {
        if (!properties_draft_set(draft->arena, &draft->properties, json_string_value(key), NULL, err))
            return false;
        draft->changed = true;
    }
    return true;
}
