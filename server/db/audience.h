/* Who may see a row of the history, a job or a dropped relation. catalog/access/visibility.h applies it. */
#pragma once

/* Any member may be NULL. */
struct audience {
    const char *warehouse;   /* with the next, where a reader may inherit the privilege from */
    const char *namespace;   /* empty for the warehouse itself */
    const char *relation_id; /* a grant on this relation is enough too */
    const char
        *privilege; /* that a reader needs, or NULL for administrators only. This layer leaves it NULL */
};
