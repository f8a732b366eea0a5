/* Who may see a row of the history, a job or a dropped relation. catalog/access/visibility.h applies it. */
#pragma once

/* Any member may be NULL. */
struct audience {
    const char *privilege;   /* that a reader needs; without one, the row is for administrators */
    const char *warehouse;   /* with the next, where a reader may inherit it from */
    const char *namespace;   /* empty for the warehouse itself */
    const char *relation_id; /* a grant on this serves too */
};
