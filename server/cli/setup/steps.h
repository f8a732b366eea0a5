/* Carrying out the steps of a plan. */
#pragma once

#include "cli/setup/plan.h"

/* In one request: either a single step, or several that are joint. */
bool steps_take(struct client *client, const struct step *steps, size_t count, struct error *err) MUST_CHECK;
