#include "base/yaml/yaml.h"

#include <ctype.h>
#include <stdlib.h>
#include <yaml.h>

#define yaml_emitter_delete_scoped yaml_emitter_delete

/* Other programs would take such a text, if it were bare, for a number, a date, a truth value or nothing. */
static bool needs_quotes(const char *text)
{
    static const char *const words[] = {"",  "~", "null", "true", "false", "yes", "no",
                                        "y", "n", "on",   "off",  "<<",    "="};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return true;
    char *end;
    (void)strtod(text, &end);
    return !*end || (isdigit((unsigned char)*text) && !text[strspn(text, "0123456789-:._")]);
}

static bool emit_scalar(yaml_emitter_t *emitter, const char *text, bool is_quoted)
{
    yaml_event_t event;
    yaml_scalar_style_t style =
        is_quoted || strchr(text, '\'') ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE;
    return yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)text, -1, true, true,
                                        style) &&
           yaml_emitter_emit(emitter, &event);
}

static bool emit_value(yaml_emitter_t *emitter, const json_t *value, bool is_member);

static bool emit_array(yaml_emitter_t *emitter, const json_t *array)
{
    yaml_event_t event;
    bool has_blocks = false;
    for (size_t i = 0; i < json_array_size(array); i++)
        has_blocks |= json_is_object(json_array_get(array, i)) || json_is_array(json_array_get(array, i));
    bool ok =
        yaml_sequence_start_event_initialize(
            &event, NULL, NULL, true, has_blocks ? YAML_BLOCK_SEQUENCE_STYLE : YAML_FLOW_SEQUENCE_STYLE) &&
        yaml_emitter_emit(emitter, &event);
    for (size_t i = 0; ok && i < json_array_size(array); i++)
        ok = emit_value(emitter, json_array_get(array, i), false);
    return ok && yaml_sequence_end_event_initialize(&event) && yaml_emitter_emit(emitter, &event);
}

static bool emit_object(yaml_emitter_t *emitter, const json_t *object)
{
    yaml_event_t event;
    const char *key;
    json_t *value;
    bool ok = yaml_mapping_start_event_initialize(&event, NULL, NULL, true, YAML_BLOCK_MAPPING_STYLE) &&
              yaml_emitter_emit(emitter, &event);
    json_object_foreach ((json_t *)object, key, value)
        ok = ok && emit_scalar(emitter, key, needs_quotes(key)) && emit_value(emitter, value, true);
    return ok && yaml_mapping_end_event_initialize(&event) && yaml_emitter_emit(emitter, &event);
}

static bool emit_value(yaml_emitter_t *emitter, const json_t *value, bool is_member)
{
    if (json_is_string(value))
        return emit_scalar(emitter, json_string_value(value), needs_quotes(json_string_value(value)));
    if (json_is_integer(value))
        return emit_scalar(emitter, NUMBER(json_integer_value(value)), false);
    if (json_is_boolean(value))
        return emit_scalar(emitter, json_is_true(value) ? "true" : "false", false);
    if (json_is_array(value))
        return emit_array(emitter, value);
    return is_member && !json_object_size(value) ? emit_scalar(emitter, "", false)
                                                 : emit_object(emitter, value);
}

bool yaml_write(FILE *out, const json_t *tree, struct error *err)
{
    SCOPED(yaml_emitter_delete) yaml_emitter_t emitter = {0};
    yaml_event_t event;
    if (!yaml_emitter_initialize(&emitter))
        return fail_out_of_memory(err);
    yaml_emitter_set_output_file(&emitter, out);
    yaml_emitter_set_unicode(&emitter, true);
    yaml_emitter_set_width(&emitter, -1);
    bool ok = yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING) &&
              yaml_emitter_emit(&emitter, &event) &&
              yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true) &&
              yaml_emitter_emit(&emitter, &event) && emit_value(&emitter, tree, false) &&
              yaml_document_end_event_initialize(&event, true) && yaml_emitter_emit(&emitter, &event) &&
              fflush(out) == 0;
    return ok || fail(err, ERR_INTERNAL, "Cannot write the output");
}
