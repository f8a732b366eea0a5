#include "iceberg/metadata/properties_draft.h"

static bool put(struct arena *arena, struct properties_draft *draft, struct property property,
                struct error *err)
{
    size_t *position = map_place(arena, &draft->positions, key_of_name(property.key), err);
    if (!position)
        return false;
    if (*position != NOWHERE) {
        draft->edits.items[*position].value = property.value;
        return true;
    }
    *position = draft->edits.count;
    return array_append(arena, &draft->edits, property, err);
}

bool properties_draft_set(struct arena *arena, struct properties_draft *draft, const char *key,
                          const char *value, struct error *err)
{
    for (size_t i = 0; !draft->edited && i < draft->base.count; i++)
        if (!put(arena, draft, draft->base.items[i], err))
            return false;
    draft->edited = true;
    return put(arena, draft, (struct property){key, value}, err);
}

const struct properties *properties_draft_settle(struct properties_draft *draft)
{
    if (draft->edited) {
        struct properties kept = {.items = draft->edits.items};
        for (size_t i = 0; i < draft->edits.count; i++)
            if (draft->edits.items[i].value)
                kept.items[kept.count++] = draft->edits.items[i];
        *draft = (struct properties_draft){.base = kept};
    }
    return &draft->base;
}
