/* Reading a metadata file into a draft, one element at a time: no tree of the whole is ever built. */
#pragma once

#include "iceberg/metadata/draft.h"

struct document_form {
    const enum section_id *sections;
    size_t section_count;
    const char *const *members; /* the other known ones; ends in NULL */
};

/*
 * Validates all of the JSON. Fills in the draft's sections, location, properties and unknown members,
 * which borrow from `text`, and returns the top-level object with `true` in place of each section.
 * `earlier` is NULL or the sections of another version, whose entries are reused for equal text.
 */
const json_t *document_read(struct draft *draft, const struct document_form *form, struct slice text,
                            const struct section *earlier, struct error *err) MUST_CHECK;

/* Refuses a document that lacks the section. */
bool document_require(const json_t *head, enum section_id section, struct error *err) MUST_CHECK;
