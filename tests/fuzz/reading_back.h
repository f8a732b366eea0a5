/* What must hold of any metadata that we make: reading it again gives the same text and the same index. */
#pragma once

#include "iceberg/table/table_metadata.h"
#include "iceberg/view/view_metadata.h"

#include "fuzz.h"

/* `earlier` is NULL or another version of the table. */
void require_table_reads_back(struct trial *trial, const struct table_metadata *table,
                              const struct table_metadata *earlier);
void require_view_reads_back(struct trial *trial, const struct view_metadata *view);
