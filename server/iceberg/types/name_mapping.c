#include "iceberg/types/name_mapping.h"

#include "base/json/read.h"

static bool check_entries(const json_t *entries, struct error *err)
{
    size_t index;
    json_t *entry, *names;
    if (!json_expect_array(entries, "a list of mapped fields", err))
        return false;
    json_array_foreach (entries, index, entry) {
        const json_t *children = json_member(entry, "fields");
        if (!json_expect_object(entry, "a mapped field", err) ||
            !json_get_string_array(entry, "names", OPTIONAL, &names, err) ||
            (children && !check_entries(children, err)))
            return false;
    }
    return true;
}

json_t *name_mapping_parse(struct arena *arena, const char *text, struct error *err)
{
    json_t *mapping = json_parse(arena, slice_of(text), err);
    return mapping && check_entries(mapping, err) ? mapping : NULL;
}

static json_t *find_entry(const json_t *entries, int32_t id)
{
    size_t index;
    json_t *entry;
    json_array_foreach (entries, index, entry) {
        const json_t *mapped = json_object_get(entry, "field-id");
        if (json_is_integer(mapped) && json_integer_value(mapped) == id)
            return entry;
    }
    return NULL;
}

/* Makes it if it is absent. NULL if memory runs out, or `entry` is NULL. */
static json_t *array_in(json_t *entry, const char *key)
{
    if (!json_member(entry, key) && json_object_set_new(entry, key, json_array()) != 0)
        return NULL;
    return json_object_get(entry, key);
}

static void remove_name(const json_t *entries, const char *name)
{
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *names = json_object_get(json_array_get(entries, i), "names");
        for (size_t j = json_array_size(names); j-- > 0;)
            if (text_equals(json_string_value(json_array_get(names, j)), name))
                json_array_remove(names, j);
    }
}

static bool map_name(json_t *entries, const struct field *field)
{
    remove_name(entries, field->name);
    if (!find_entry(entries, field->id) &&
        json_array_append_new(entries, json_pack("{si}", "field-id", field->id)) != 0)
        return false;
    return json_array_append_new(array_in(find_entry(entries, field->id), "names"),
                                 json_string(field->name)) == 0;
}

static bool update_entries(json_t *entries, const struct schema *before, const struct type *type)
{
    for (size_t i = 0; i < type->field_count; i++) {
        const struct field *field = &type->fields[i], *earlier = schema_find_field(before, field->id);
        if ((!earlier || !text_equals(earlier->name, field->name)) && !map_name(entries, field))
            return false;
        json_t *entry = field->type.field_count ? find_entry(entries, field->id) : NULL;
        if (entry && !(array_in(entry, "fields") &&
                       update_entries(json_object_get(entry, "fields"), before, &field->type)))
            return false;
    }
    return true;
}

bool name_mapping_update(json_t *mapping, const struct schema *before, const struct schema *after,
                         struct error *err)
{
    return update_entries(mapping, before, &after->root) || fail_out_of_memory(err);
}
