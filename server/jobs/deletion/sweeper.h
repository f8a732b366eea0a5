/* Deleting a table's files in batches, or only counting them. All that upkeep deletes passes through here. */
#pragma once

#include "jobs/deletion/kept.h"

struct doomed_file {
    struct location location;
    int64_t size;
    bool is_spared; /* or is gone already */
};

struct sweeper {
    struct walk walk;  /* offers what it visits */
    struct kept *kept; /* NULL if the table needs nothing any more */
    bool only_counts;
    bool spares_rows; /* data and delete files stay */

    struct hash_set offered;
    struct arena *batch_arena;
    enum file_role batch_role;
    ARRAY(struct doomed_file) batch;
};

struct sweeper sweeper_start(struct run *run, struct kept *kept, enum tolerance tolerance);
void sweeper_end(struct sweeper *sweeper);
#define sweeper_end_scoped sweeper_end

/*
 * The file goes unless this table or another needs it, it lies outside the table's claims, or it is a link
 * that a listing found. Those of one role are gone before any of the next is touched.
 */
bool sweeper_offer(struct sweeper *sweeper, const struct named_file *file, struct error *err) MUST_CHECK;

/* Deals with the files that are still waiting for their batch to fill. */
bool sweeper_flush(struct sweeper *sweeper, struct error *err) MUST_CHECK;
