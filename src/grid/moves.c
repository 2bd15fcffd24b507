#include "grid/moves.h"

#include <math.h>

MazedRules mazed_default_rules(void) {
    return (MazedRules){MAZED_DIAGONAL_NEVER, M_SQRT2, 1};
}

bool rules_equal(const MazedRules *a, const MazedRules *b) {
    return a->diagonal == b->diagonal && a->agent_size == b->agent_size &&
           (a->diagonal == MAZED_DIAGONAL_NEVER || a->diagonal_cost == b->diagonal_cost);
}
