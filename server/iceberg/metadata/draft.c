#include "iceberg/metadata/draft.h"

#include "iceberg/members.h"

#include <inttypes.h>

void draft_start(struct draft *draft, struct arena *arena, const struct section *sections,
                 const struct stamp *stamp)
{
    *draft = (struct draft){.arena = arena, .stamp = stamp, .creates = !sections, .changed = !sections};
    for (size_t i = 0; i < SECTION_COUNT; i++)
        draft->sections[i] = section_draft_start(arena, sections ? &sections[i] : NULL);
}

bool draft_add(struct draft *draft, enum section_id section, struct entry entry, struct buf *text)
{
    struct element element = {entry};
    draft->changed = true;
    return buf_finish_slice(text, &element.text) &&
           section_draft_add(&draft->sections[section], element, text->err);
}

bool draft_remove(struct draft *draft, enum section_id section, struct key key, struct error *err)
{
    for (;;) {
        size_t position;
        if (!section_draft_find(&draft->sections[section], key, &position, err))
            return false;
        if (position == NOWHERE)
            return true;
        if (!section_draft_remove(&draft->sections[section], position, err))
            return false;
        draft->changed = true;
    }
}

bool draft_require(struct draft *draft, enum section_id section, int64_t id, size_t *position,
                   struct error *err)
{
    if (!section_draft_find(&draft->sections[section], key_of_id(id), position, err))
        return false;
    return *position != NOWHERE ||
           fail(err, ERR_BAD_REQUEST, "there is no %s with id %" PRId64, section_noun(section), id);
}

const json_t *draft_load(struct draft *draft, enum section_id section, int64_t id, struct error *err)
{
    size_t position;
    if (!draft_require(draft, section, id, &position, err))
        return NULL;
    return json_parse(draft->arena, section_draft_text(&draft->sections[section], position), err);
}

bool draft_resolve(struct draft *draft, enum section_id section, int32_t *id, struct error *err)
{
    if (*id == LAST_ADDED) {
        if (!draft->last_added[section].any)
            return fail(err, ERR_BAD_REQUEST,
                        "id -1 means the last %s added by this request, which added none",
                        section_noun(section));
        *id = draft->last_added[section].id;
    }
    size_t position;
    return draft_require(draft, section, *id, &position, err);
}

bool draft_number(struct draft *draft, enum section_id section, const char *fingerprint, int32_t lowest,
                  struct numbering *numbering, struct error *err)
{
    struct section_draft *elements = &draft->sections[section];
    size_t equal;
    if (!fingerprint || !section_draft_find(elements, key_of_name(fingerprint), &equal, err))
        return false;

    if (equal == NOWHERE) {
        int64_t highest = (int64_t)lowest - 1;
        if (!section_draft_highest_id(elements, &highest, err))
            return false;
        if (highest == INT32_MAX)
            return fail(err, ERR_BAD_REQUEST, "no %s id is left: the highest is at the limit of %d",
                        section_noun(section), INT32_MAX);
        *numbering = (struct numbering){(int32_t)(highest + 1), true};
    } else {
        *numbering = (struct numbering){(int32_t)section_draft_entry(elements, equal)->id, false};
    }
    draft->last_added[section].any = true;
    draft->last_added[section].id = numbering->id;
    return true;
}

bool draft_add_schema(struct draft *draft, const struct schema *schema, struct error *err)
{
    struct numbering numbering;
    const char *fingerprint = schema_fingerprint(draft->arena, schema, err);
    if (!draft_number(draft, SECTION_SCHEMAS, fingerprint, 0, &numbering, err))
        return false;
    if (!numbering.is_new)
        return true;

    struct buf text = buf_start(draft->arena, err);
    schema_write(&text, schema, numbering.id);
    return draft_add(draft, SECTION_SCHEMAS, (struct entry){numbering.id, .name = fingerprint}, &text);
}

bool draft_set_properties(struct draft *draft, const json_t *object, const char *const *reserved,
                          struct error *err)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value) {
        if (!members_include(reserved, key) &&
            !properties_draft_set(draft->arena, &draft->properties, key, json_string_value(value), err))
            return false;
        draft->changed = true;
    }
    return true;
}

bool draft_log(struct draft *draft, enum section_id log, const char *id_key, int64_t id, int64_t timestamp_ms,
               struct error *err)
{
    struct buf text = buf_start(draft->arena, err);
    json_open_object(&text, NULL);
    json_write_int(&text, "timestamp-ms", timestamp_ms);
    json_write_int(&text, id_key, id);
    json_close_object(&text);
    return draft_add(draft, log, (struct entry){id, timestamp_ms}, &text);
}

bool draft_cut_log(struct draft *draft, enum section_id log, enum section_id subjects, struct error *err)
{
    struct section_draft *entries = &draft->sections[log];
    size_t subject = 0;
    for (size_t position = section_draft_end(entries); position-- > 0;) {
        struct key key = key_of_id(section_draft_entry(entries, position)->id);
        if (subject != NOWHERE && !section_draft_find(&draft->sections[subjects], key, &subject, err))
            return false;
        if (subject == NOWHERE && !section_draft_remove(entries, position, err))
            return false;
    }
    return true;
}
