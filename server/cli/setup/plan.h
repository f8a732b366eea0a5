/* The steps that lead from what a catalog has to what a file says. */
#pragma once

#include "cli/setup/items.h"

/* An addition has only the first, and a removal only the second. */
struct step {
    const struct item *wanted, *held;
    bool is_joint; /* a change of roles that is made in one request with those beside it */
};

struct setup_plan {
    ARRAY(struct step) steps; /* in their order */
    size_t left_count;        /* of what only --prune would remove */
};

/* `caller` keeps its principal and its administration. Says on standard error what --prune has to keep. */
bool setup_plan_make(struct arena *arena, const struct items *wanted, const struct items *held, bool prunes,
                     const char *caller, struct setup_plan *plan, struct error *err) MUST_CHECK;

/* A line of the difference, which begins with +, ~ or -. It holds no secret. */
const char *step_describe(struct arena *arena, const struct step *step, struct error *err) MUST_CHECK;

static inline const struct item *step_item(const struct step *step)
{
    return step->wanted ? step->wanted : step->held;
}
