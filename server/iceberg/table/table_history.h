/* The updates that change a table's snapshots and refs. */
#pragma once

#include "iceberg/metadata/update.h"

bool update_add_snapshot(struct draft *draft, const struct update *update, struct error *err);
bool update_remove_snapshots(struct draft *draft, const struct update *update, struct error *err);
bool update_set_snapshot_ref(struct draft *draft, const struct update *update, struct error *err);
