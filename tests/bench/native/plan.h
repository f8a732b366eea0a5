/* What both programs share: a JSON plan comes in on standard input, and a tally goes out. */
#pragma once

#include "tally.h"

#include "base/clock.h"
#include "base/json/read.h"

typedef bool plan_runner(struct arena *arena, const json_t *plan, struct tally *tally, struct error *err);

/* Returns the exit status. */
int plan_main(plan_runner *run);
