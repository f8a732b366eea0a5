/*
 * A proposal: what one table or view is to become. Requests and jobs make them alike, and commit.h lands
 * them.
 *
 * Applying one changes neither it nor the draft, so it can be applied again after a lost swap, or to a draft
 * that another proposal has made.
 */
#pragma once

#include "catalog/access/target.h"
#include "catalog/document.h"
#include "iceberg/table/table_commit.h"
#include "iceberg/view/view_commit.h"

enum proposal_kind {
    PROPOSE_TABLE_UPDATES,
    PROPOSE_VIEW_UPDATES,
    PROPOSE_NEW_TABLE,
    PROPOSE_NEW_VIEW,
};

/* A file that the new metadata names. The commit writes it before the swap, and removes it if the swap fails.
 */
struct proposed_file {
    struct location location;
    struct slice content;
};

/* Requirements and updates, and the file that they bring. A zeroed one changes nothing. */
struct table_change {
    const struct table_commit *commit;
    struct proposed_file file; /* has no content if there is none */
};

struct proposal {
    struct actor *author;
    struct target target;

    enum proposal_kind kind;
    union {
        const struct table_commit *table_updates; /* NULL if `make_change` is set */
        const struct view_commit *view_updates;
        const json_t *creation; /* a CreateTableRequest or CreateViewRequest */
    };

    /* For a job, whose updates depend on the draft: a load builds on its head. The change lives in `scratch`.
     */
    bool (*make_change)(struct proposal *proposal, struct arena *scratch, struct document *draft,
                        struct table_change *change, struct error *err);
    /* Adds statements to the swap that applies it. May be NULL. */
    void (*add_to_swap)(struct change *change, const struct proposal *proposal);
    /* If set, ERR_NO_SUCH_TABLE unless the name still leads to that row. */
    struct uuid expected_id;
    /* Whether errors are to say which table they are about, as a transaction's must. */
    bool names_its_table;

    /* The outcome of a commit that succeeded: the document that is current. proposal_end releases it. */
    struct document *outcome;
};

void proposal_end(struct proposal *proposal);
#define proposal_end_scoped proposal_end

/* What a proposal makes of a draft. */
struct revision {
    struct document *document; /* a new reference, not yet sealed; NULL if nothing changes */
    struct proposed_file file;
};

/* The draft that the proposal begins from: a new reference to the target's document, or NULL to create. */
bool proposal_read_base(struct proposal *proposal, struct arena *scratch, struct document **base,
                        struct error *err) MUST_CHECK;

/* The target has been looked up. The caller releases `revision->document`, even after a failure. */
bool proposal_apply(struct proposal *proposal, struct arena *scratch, struct document *draft,
                    struct revision *revision, struct error *err) MUST_CHECK;
