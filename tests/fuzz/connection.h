/* Stands in for a connection of libmicrohttpd, through the linker's --wrap. */
#pragma once

#include "fuzz.h"

#include <microhttpd.h>

/* From the trial's next part: headers as lines of "Name: value", or a query as "name=value&...". */
struct MHD_Connection *take_connection(struct trial *trial, enum MHD_ValueKind kind);
