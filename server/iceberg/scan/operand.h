/* The literals of a filter, which arrive without a type and take that of what they are compared with. */
#pragma once

#include "iceberg/types/value.h"

enum operand_fit {
    OPERAND_EXACT,
    OPERAND_BETWEEN,   /* two neighbouring values of the type. Engines round it either way, or not at all */
    OPERAND_BELOW_ALL, /* that the type can hold */
    OPERAND_ABOVE_ALL,
    OPERAND_UNCERTAIN, /* engines could read it in several ways, so it must rule nothing out */
};

/*
 * `value` is set if the fit is exact, or to the lower neighbour, and borrows from the tree. What cannot be
 * meant is ERR_BAD_REQUEST.
 */
bool operand_read(struct arena *arena, const json_t *json, const struct type *type, struct value *value,
                  enum operand_fit *fit, struct error *err) MUST_CHECK;
