/*
 * The quick way to read the elements that a table has by the thousand: snapshots and log entries.
 *
 * Skimming builds no tree. It accepts only what is certainly valid and needs no rewriting: compact text
 * with known members of the right types, as Iceberg's libraries write it. All else, faults included, is
 * left to element_parse, which decides and explains.
 */
#pragma once

#include "iceberg/metadata/section.h"
#include "iceberg/scanner.h"

/*
 * Takes one element and fills in its entry's numbers; `name` is a logged file, and otherwise left alone.
 * False, with the scanner unmoved, if this is not such an element.
 */
bool skim_element(struct scanner *scanner, enum section_id section, struct entry *entry, struct slice *name);
