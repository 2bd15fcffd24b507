#include "api/operations/algorithm.h"

bool read_algorithm(ApiCall *call, MazedAlgorithm *algorithm) {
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

bool check_engine(ApiCall *call, MazedStatus status, MazedAlgorithm algorithm,
                  const char *unsupported) {
    if (status == MAZED_UNSUPPORTED && unsupported) {
        return value_fail(
            &call->fields[FIELD_ALGORITHM], call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
            "The algorithm \"%s\" cannot honour `%s` as it stands here%s. Use "
            "\"auto\", which can.",
            mazed_algorithm_name(algorithm), unsupported,
            algorithm == MAZED_JPS ? ": it needs one cost for all cells and \"no_corner_cutting\""
                                   : "");
    }
    return problem_check(call->problem, status);
}
