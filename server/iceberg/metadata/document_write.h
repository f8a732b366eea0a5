/*
 * Writing a draft as a metadata document.
 *
 * The small members go into a frame, which has a gap for each section. The document's size is then known,
 * and the frame and the sections are copied once, into one allocation.
 */
#pragma once

#include "iceberg/metadata/draft.h"

struct document_writer {
    struct draft *draft;
    struct buf frame; /* takes members through json_write.h */
    struct {
        enum section_id section;
        size_t offset;
    } gaps[SECTION_COUNT];
    size_t gap_count;
};

struct document_writer document_writer_start(struct draft *draft, struct error *err);

/* Makes the section the next member. */
void document_writer_add(struct document_writer *writer, enum section_id section);

/* What tables and views alike get from their drafts, all of it in document_writer_finish's arena. */
struct document_parts {
    struct slice *text;
    const char **uuid;
    const char **location;
    struct properties *properties;
    struct section *sections;
    struct slice *unknown;
};

/* Adds the unknown members and closes the document. */
bool document_writer_finish(struct document_writer *writer, struct arena *arena, struct document_parts parts)
    MUST_CHECK;
