/* One bad move, such as a drop from a ledge, can keep a depth-first search busy for ever. So LaCAM
 * is started afresh with a growing limit on its steps, which keeps it complete. Nor can it ever
 * exhaust the states of a large fleet, but if two of its agents cannot pass each other even when
 * alone, there is no solution. Among one-way moves, LaCAM takes turns with rerouting. */
#include "fleet/first_solution.h"

#include "fleet/rerouting.h"

static MazedStatus is_pair_stuck(const Instance *instance, Agent one, Agent other, LacamRun run,
                                 const MazedContext *context, bool *is_stuck) {
    Instance pair = {.graph = instance->graph,
                     .count = 2,
                     .sources = (Vertex[]){instance->sources[one], instance->sources[other]},
                     .goals = (Vertex[]){instance->goals[one], instance->goals[other]}};
    Solution solution = {0};
    MazedStatus status =
        distances_build(&pair.distances, &pair.graph, pair.sources, pair.goals, 2, context);
    if (status == MAZED_OK) {
        status = lacam_search(&pair, &run, &solution);
    }
    *is_stuck = status == MAZED_OK && !run.gave_up && !solution.paths;
    solution_free(&solution);
    distances_free(&pair.distances);
    return status;
}

MazedStatus find_first_solution(const Instance *instance, const MazedContext *context,
                                Solution *solution) {
    LacamRun run =
        lacam_run_of(instance, (TimeLimit){{.stop = context->stop}, .until_ns = UINT64_MAX});
    for (;; run.seed++, run.most_steps += run.most_steps / 2) {
        MazedStatus status = lacam_search(instance, &run, solution);
        bool is_over = status != MAZED_OK || !run.gave_up;
        for (size_t i = 1; !is_over && instance->count > 2 && i < run.suspect_count; i++) {
            status =
                is_pair_stuck(instance, run.suspects[0], run.suspects[i], run, context, &is_over);
            is_over |= status != MAZED_OK;
        }
        if (!is_over && !instance->graph.is_symmetric) {
            status = plan_by_rerouting(instance, run, solution);
            is_over = status != MAZED_OK || solution->paths;
        }
        if (is_over) {
            return status;
        }
    }
}
