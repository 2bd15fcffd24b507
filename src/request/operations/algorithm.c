#include "request/operations/algorithm.h"

#include <stdio.h>

#include "grid/moves.h"

bool read_algorithm(Call *call, MazedAlgorithm *algorithm) {
    const char *names[MAZED_INDEX];
    for (size_t i = 0; i < MAZED_INDEX; i++) {
        names[i] = mazed_algorithm_name((MazedAlgorithm)i);
    }
    size_t chosen = MAZED_AUTO;
    bool ok =
        read_choice(&call->fields[FIELD_ALGORITHM], names, MAZED_INDEX, &chosen, call->problem);
    *algorithm = (MazedAlgorithm)chosen;
    return ok;
}

static bool refuse_algorithm(Call *call, MazedAlgorithm algorithm, const char *option) {
    char fault[80];
    if (strcmp(option, "diagonal") == 0) {
        snprintf(fault, sizeof fault, "honour `diagonal` when it is \"%s\"",
                 diagonal_name(call->map.rules.diagonal));
    } else if (strcmp(option, "costs") == 0) {
        snprintf(fault, sizeof fault, "honour `costs` that differ from cell to cell");
    } else {
        bool is_question = strcmp(option, "table") == 0 || strcmp(option, "field") == 0;
        snprintf(fault, sizeof fault, is_question ? "fill a %s" : "honour `%s`", option);
    }
    return value_fail(
        &call->fields[FIELD_ALGORITHM], call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
        "The algorithm \"%s\" cannot %s.%s Use \"auto\", which can.",
        mazed_algorithm_name(algorithm), fault,
        algorithm == MAZED_JPS ? " It finds routes under \"no_corner_cutting\"." : "");
}

bool check_engine(Call *call, MazedStatus status, MazedAlgorithm algorithm,
                  const char *unsupported) {
    if (status == MAZED_UNSUPPORTED && unsupported) {
        return refuse_algorithm(call, algorithm, unsupported);
    }
    return problem_check(call->problem, status);
}
