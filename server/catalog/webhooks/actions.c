#include "catalog/webhooks/actions.h"

#include "base/json/write.h"
#include "catalog/shared.h"

#include <ctype.h>

#define TYPE_PREFIX "growler."

/* Every action is a verb and one of its nouns. */
static const struct {
    const char *verbs, *nouns; /* NULL stands for the kinds of job */
} vocabulary[] = {
    {"create commit rename register unregister drop undrop", "table view"},
    {"stage", "table"},
    {"create update drop", "namespace"},
    {"put delete", "function"},
    {"request cancel finish", NULL},
    {"schedule unschedule", "load"},
    {"resume", "jobs"},
    {"set", "policy"},
    {"set remove", "mask filter"},
    {"create update delete", "warehouse webhook"},
    {"create delete", "principal role"},
    {"assign unassign", "role"},
    {"map unmap", "group"},
    {"rotate", "secret"},
};

static bool has_word(const char *words, struct slice wanted)
{
    for (struct slice rest = slice_of(words), word; slice_split(&rest, ' ', &word);)
        if (slice_equals(word, wanted))
            return true;
    return false;
}

static bool is_known(const struct catalog *catalog, const char *action)
{
    const char *dash = strchr(action, '-');
    if (!dash)
        return has_word("grant revoke", slice_of(action));
    for (size_t i = 0; i < COUNT_OF(vocabulary); i++)
        if (has_word(vocabulary[i].verbs, (struct slice){action, (size_t)(dash - action)}) &&
            (vocabulary[i].nouns ? has_word(vocabulary[i].nouns, slice_of(dash + 1))
                                 : catalog->privilege_for_job(dash + 1) != PRIVILEGE_ADMIN))
            return true;
    return false;
}

static const char *normalise(const struct catalog *catalog, struct arena *arena, const char *text,
                             struct error *err)
{
    struct slice trimmed = slice_trim(slice_of(text));
    char *action = arena_strndup(arena, trimmed.data, trimmed.len, err);
    if (!action)
        return NULL;
    for (char *c = action; *c; c++)
        *c = (char)(*c == '_' ? '-' : tolower((unsigned char)*c));
    if (text_starts_with(action, TYPE_PREFIX))
        action += strlen(TYPE_PREFIX);
    if (is_known(catalog, action))
        return action;
    error_set(err, ERR_BAD_REQUEST,
              "No change has the action '%s'. Actions are as the history shows them, such as commit-table",
              text);
    return NULL;
}

const char *actions_normalise(const struct catalog *catalog, struct arena *arena, const json_t *actions,
                              struct error *err)
{
    size_t count = json_array_size(actions);
    const char **sorted = arena_array(arena, const char *, count, err);
    if (!sorted)
        return NULL;
    for (size_t i = 0; i < count; i++)
        if (!(sorted[i] = normalise(catalog, arena, json_string_value(json_array_get(actions, i)), err)))
            return NULL;
    texts_sort(sorted, count);

    struct buf out = buf_start(arena, err);
    json_open_array(&out, NULL);
    for (size_t i = 0; i < count; i++)
        if (!i || !text_equals(sorted[i], sorted[i - 1]))
            json_write_string(&out, NULL, sorted[i]);
    json_close_array(&out);
    return buf_finish(&out);
}
