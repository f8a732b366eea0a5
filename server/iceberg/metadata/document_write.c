#include "iceberg/metadata/document_write.h"

#include "iceberg/members.h"

struct document_writer document_writer_start(struct draft *draft, struct error *err)
{
    struct document_writer writer = {.draft = draft, .frame = buf_start(draft->arena, err)};
    json_open_object(&writer.frame, NULL);
    return writer;
}

void document_writer_add(struct document_writer *writer, enum section_id section)
{
    bool is_object = section_is_object(section);
    (is_object ? json_open_object : json_open_array)(&writer->frame, section_key(section));
    writer->gaps[writer->gap_count].section = section;
    writer->gaps[writer->gap_count++].offset = writer->frame.len;
    (is_object ? json_close_object : json_close_array)(&writer->frame);
}

static bool fill_gaps(const struct document_writer *writer, struct arena *arena, struct slice frame,
                      struct document_parts parts, struct error *err)
{
    const struct section_draft *drafts = writer->draft->sections;
    size_t size = frame.len;
    for (size_t i = 0; i < writer->gap_count; i++)
        size += section_draft_size(&drafts[writer->gaps[i].section]);
    if (size >= UINT32_MAX)
        return fail(err, ERR_TOO_LARGE, "The metadata would be larger than the limit of 4 GB");

    char *text = arena_grow(arena, NULL, 0, size + 1, err), *at = text;
    if (!text)
        return false;
    size_t copied = 0;
    for (size_t i = 0; i < writer->gap_count; i++) {
        enum section_id section = writer->gaps[i].section;
        at = mempcpy(at, frame.data + copied, writer->gaps[i].offset - copied);
        copied = writer->gaps[i].offset;
        if (!section_draft_write(&drafts[section], arena, at, &parts.sections[section], err))
            return false;
        at += section_draft_size(&drafts[section]);
    }
    memcpy(at, frame.data + copied, frame.len - copied + 1);
    *parts.text = (struct slice){text, size};
    return true;
}

bool document_writer_finish(struct document_writer *writer, struct arena *arena, struct document_parts parts)
{
    struct draft *draft = writer->draft;
    struct error *err = writer->frame.err;
    struct slice frame;

    members_write_unknown(&writer->frame, draft->unknown);
    json_close_object(&writer->frame);
    if (!buf_finish_slice(&writer->frame, &frame) || !fill_gaps(writer, arena, frame, parts, err))
        return false;

    const char *closing_brace = parts.text->data + parts.text->len - 1;
    *parts.unknown = (struct slice){closing_brace - draft->unknown.len, draft->unknown.len};
    if (draft->uuid) {
        *parts.uuid = arena_strdup(arena, draft->uuid, err);
        if (!*parts.uuid)
            return false;
    }
    *parts.location = arena_strdup(arena, draft->location, err);
    return *parts.location &&
           properties_copy(arena, properties_draft_settle(&draft->properties), parts.properties, err);
}
