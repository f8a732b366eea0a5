/* Listing a table's folders in a job. */
#pragma once

#include "jobs/run.h"
#include "storage/storage.h"

/* `file` lasts only for the call. */
typedef bool folder_visitor(void *context, const struct location *folder, const struct listed_file *file,
                            struct error *err);

/* Visits every file in the claims of `run->document`, and counts the claims that are no longer allowed. */
bool claims_visit(struct run *run, folder_visitor *visit, void *context, int64_t *skipped, struct error *err)
    MUST_CHECK;

/*
 * Visits the files that lie directly in the metadata folder of `run->document`, or in a folder that holds its
 * current or a logged metadata file. Folders outside the claims are left out.
 */
bool metadata_folders_visit(struct run *run, folder_visitor *visit, void *context, struct error *err)
    MUST_CHECK;

/* What follows the last slash. */
const char *last_name_of(const char *path);
