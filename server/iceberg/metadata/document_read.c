#include "iceberg/metadata/document_read.h"

#include "iceberg/members.h"
#include "iceberg/metadata/skim.h"

struct reader {
    struct scanner scanner;
    struct draft *draft;
    struct error *err;
};

/* The section being read, and how far its elements have followed those of the earlier version. */
struct section_reader {
    enum section_id id;
    struct section_draft earlier;
    size_t expected;
};

static bool fail_expecting(struct reader *reader, const char *what)
{
    return fail(reader->err, ERR_BAD_REQUEST, "Malformed JSON at byte %td: expected %s",
                reader->scanner.at - reader->scanner.start, what);
}

static json_t *parse_value(struct reader *reader, struct arena *arena)
{
    json_t *value = json_parse(arena, scanner_take_value(&reader->scanner), reader->err);
    return value && members_check_lengths(value, reader->err) ? value : NULL;
}

/* A member's name, and the colon after it. */
static bool parse_name(struct reader *reader, struct arena *arena, const char **name)
{
    scanner_skip_space(&reader->scanner);
    struct scanner ahead = reader->scanner;
    if (!scanner_take(&ahead, '"'))
        return fail_expecting(reader, "a member's name");
    json_t *string = parse_value(reader, arena);
    if (!string)
        return false;
    *name = json_string_value(string);
    if (json_string_length(string) > MAX_MEMBER_NAME_BYTES)
        return fail(reader->err, ERR_BAD_REQUEST, "A key is longer than the limit of %d bytes",
                    MAX_MEMBER_NAME_BYTES);
    return scanner_take_token(&reader->scanner, ':') || fail_expecting(reader, "':'");
}

static bool reuse_element(struct reader *reader, struct section_reader *section, struct element *element)
{
    const struct section *earlier = &section->earlier.base;
    if (section->expected == earlier->count)
        return false;
    *element =
        (struct element){earlier->entries[section->expected], section_text_at(earlier, section->expected)};
    if (!scanner_take_text(&reader->scanner, element->text))
        return false;
    section->expected++;
    return true;
}

/* The element's tree is freed at once, so that memory follows the text and not its trees. */
static bool parse_element(struct reader *reader, enum section_id section, struct element *element)
{
    struct error *err = reader->err;
    SCOPED(arena_free) struct arena *arena = arena_new_scratch(reader->draft->arena, err);
    const char *name = NULL;
    if (!arena || (section_is_object(section) && !parse_name(reader, arena, &name)))
        return false;
    json_t *json = parse_value(reader, arena);
    if (!json || !element_parse(arena, section, name, json, element, err))
        return false;

    name = element->entry.name;
    if (name) {
        element->entry.name = arena_strdup(reader->draft->arena, name, err);
        if (!element->entry.name)
            return false;
    }
    element->text.data = arena_copy(reader->draft->arena, element->text.data, element->text.len, err);
    return element->text.data;
}

static bool read_new_element(struct reader *reader, enum section_id section, struct element *element)
{
    const char *first = reader->scanner.at;
    struct slice name = {0};
    if (!skim_element(&reader->scanner, section, &element->entry, &name))
        return parse_element(reader, section, element);

    element->text = (struct slice){first, (size_t)(reader->scanner.at - first)};
    if (name.data)
        element->entry.name = arena_strndup(reader->draft->arena, name.data, name.len, reader->err);
    return !name.data || element->entry.name;
}

/* After elements were removed, finds the place in the earlier version from which the two agree again. */
static bool realign(struct section_reader *section, const struct entry *entry, struct error *err)
{
    size_t position = NOWHERE;
    struct key key = entry->name ? key_of_name(entry->name) : key_of_id(entry->id);
    if (section->expected < section->earlier.base.count &&
        !section_draft_find(&section->earlier, key, &position, err))
        return false;
    if (position != NOWHERE)
        section->expected = position + 1;
    return true;
}

static bool check_unique(struct draft *draft, enum section_id section, const struct entry *entry,
                         struct error *err)
{
    enum uniqueness uniqueness = section_uniqueness(section);
    if (uniqueness == MAY_REPEAT)
        return true;

    size_t twin;
    struct key key = uniqueness == UNIQUE_ID ? key_of_id(entry->id) : key_of_name(entry->name);
    if (!section_draft_find(&draft->sections[section], key, &twin, err))
        return false;
    return twin == NOWHERE || fail(err, ERR_BAD_REQUEST, "it has the same %s as %s[%zu]",
                                   section_is_object(section) ? "name" : "id", section_key(section), twin);
}

static bool read_element(struct reader *reader, struct section_reader *section)
{
    struct element element;
    scanner_skip_space(&reader->scanner);
    if (!reuse_element(reader, section, &element) &&
        !(read_new_element(reader, section->id, &element) && realign(section, &element.entry, reader->err)))
        return false;
    return check_unique(reader->draft, section->id, &element.entry, reader->err) &&
           section_draft_add(&reader->draft->sections[section->id], element, reader->err);
}

/* From just after the opening bracket. */
static bool read_section(struct reader *reader, enum section_id id, const struct section *earlier)
{
    struct section_reader section = {
        id, section_draft_start(reader->draft->arena, earlier ? &earlier[id] : NULL)};
    char close = section_is_object(id) ? '}' : ']';
    if (scanner_take_token(&reader->scanner, close))
        return true;

    size_t index = 0;
    do {
        if (!read_element(reader, &section))
            return fail_within(reader->err, "%s[%zu]", section_key(id), index);
        index++;
    } while (scanner_take_token(&reader->scanner, ','));
    return scanner_take(&reader->scanner, close) || fail_expecting(reader, "',' or a closing bracket");
}

static const enum section_id *find_section(const struct document_form *form, const char *name)
{
    for (size_t i = 0; i < form->section_count; i++)
        if (text_equals(name, section_key(form->sections[i])))
            return &form->sections[i];
    return NULL;
}

/* The value that stands for the member in the head. */
static json_t *read_member(struct reader *reader, const struct document_form *form, const char *name,
                           const struct section *earlier)
{
    const enum section_id *section = find_section(form, name);
    bool is_object = section && section_is_object(*section);
    if (section && scanner_take_token(&reader->scanner, is_object ? '{' : '['))
        return read_section(reader, *section, earlier) ? json_true() : NULL;

    json_t *value = parse_value(reader, reader->draft->arena);
    if (!value) {
        error_prefix(reader->err, "%.200s", name);
        return NULL;
    }
    if (section && !json_is_null(value)) {
        error_set(reader->err, ERR_BAD_REQUEST, "'%s' must be an %s", name, is_object ? "object" : "array");
        return NULL;
    }
    return value;
}

static bool read_members(struct reader *reader, const struct document_form *form,
                         const struct section *earlier, json_t *head)
{
    struct scanner *scanner = &reader->scanner;
    if (!scanner_take_token(scanner, '{'))
        return fail_expecting(reader, "an object");
    do {
        const char *name;
        if (!parse_name(reader, reader->draft->arena, &name))
            return false;
        if (json_object_get(head, name))
            return fail(reader->err, ERR_BAD_REQUEST, "Malformed JSON: duplicate object key '%s'", name);
        json_t *value = read_member(reader, form, name, earlier);
        if (!value)
            return false;
        if (json_object_set(head, name, value) != 0)
            return fail_out_of_memory(reader->err);
    } while (scanner_take_token(scanner, ','));

    if (!scanner_take(scanner, '}'))
        return fail_expecting(reader, "',' or '}'");
    scanner_skip_space(scanner);
    return scanner->at == scanner->end || fail_expecting(reader, "the end of the document");
}

static bool keep_unknown(struct draft *draft, const struct document_form *form, json_t *head,
                         struct error *err)
{
    struct buf out = buf_start(draft->arena, err);
    const char *name;
    json_t *value;
    json_object_foreach (head, name, value)
        if (!find_section(form, name) && !members_include(form->members, name))
            json_write_tree(&out, name, value);
    return buf_finish_slice(&out, &draft->unknown);
}

const json_t *document_read(struct draft *draft, const struct document_form *form, struct slice text,
                            const struct section *earlier, struct error *err)
{
    struct reader reader = {scanner_start(text.len ? text : slice_of("")), draft, err};
    (void)scanner_take_text(&reader.scanner, slice_of("\xef\xbb\xbf")); /* a byte-order mark */

    json_t *properties = NULL, *head = json_adopt(draft->arena, json_object(), err);
    bool ok = head && read_members(&reader, form, earlier, head) &&
              members_get_location(draft->arena, head, &draft->location, err) &&
              json_get_string_map(head, "properties", OPTIONAL, &properties, err) &&
              properties_from_json(draft->arena, properties, &draft->properties.base, err) &&
              keep_unknown(draft, form, head, err);
    return ok ? head : NULL;
}

bool document_require(const json_t *head, enum section_id section, struct error *err)
{
    return json_member(head, section_key(section)) ||
           fail(err, ERR_BAD_REQUEST, "'%s' is missing", section_key(section));
}
