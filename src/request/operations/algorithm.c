#include "request/operations/algorithm.h"

#include <stdio.h>

static bool refuse_algorithm(Call *call, const char *option) {
    MazedAlgorithm algorithm = (MazedAlgorithm)call->options.algorithm;
    if (strcmp(option, "visited") == 0) {
        return value_fail(&call->fields[FIELD_ALGORITHM], call->problem,
                          PROBLEM_UNSUPPORTED_COMBINATION,
                          "`visited` shows a textbook search. Name one in `algorithm`: \"rat\", "
                          "\"backtracking\", \"bfs\", \"dijkstra\" or \"astar\".");
    }
    char fault[80];
    if (strcmp(option, "diagonal") == 0) {
        snprintf(fault, sizeof fault, "honour `diagonal` when it is \"%s\"",
                 FIELDS[FIELD_DIAGONAL].choices[call->map.rules.diagonal]);
    } else if (strcmp(option, "costs") == 0) {
        snprintf(fault, sizeof fault, "honour `costs` that differ from cell to cell");
    } else {
        bool is_question = strcmp(option, "table") == 0 || strcmp(option, "field") == 0;
        snprintf(fault, sizeof fault, is_question ? "fill a %s" : "honour `%s`", option);
    }
    return value_fail(&call->fields[FIELD_ALGORITHM], call->problem,
                      PROBLEM_UNSUPPORTED_COMBINATION,
                      "The algorithm \"%s\" cannot %s.%s Use \"auto\", which can.",
                      mazed_algorithm_name(algorithm), fault,
                      algorithm == MAZED_JPS ? " It finds routes with diagonal moves." : "");
}

bool check_engine(Call *call, MazedStatus status, const char *unsupported) {
    if (status == MAZED_UNSUPPORTED && unsupported) {
        return refuse_algorithm(call, unsupported);
    }
    return problem_check(call->problem, status);
}
