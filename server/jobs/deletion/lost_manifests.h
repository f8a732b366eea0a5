/*
 * Finding the manifests that a list may have lost.
 *
 * A list that counts fewer files than its snapshot's summary has usually met a writer that miscounts. But it
 * may be cut short, and that cannot always be shown. What it lost then still lies in the metadata folder, and
 * holds no more files than are missing.
 */
#pragma once

#include "jobs/deletion/walk.h"

/* Visits each manifest that the walk has not met and that would fit into `walk->gap`, with its files. */
bool lost_manifests_visit(struct walk *walk, struct error *err) MUST_CHECK;
