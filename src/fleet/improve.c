#include "fleet/improve.h"

#include "fleet/joint_search.h"
#include "fleet/lacam.h"
#include "fleet/lns.h"

enum {
    /* The share of the time that these may take before LNS, as 1 in this many. */
    JOINT_SHARE = 3,
    RESTART_SHARE = 25,
    MOST_RESTARTS = 32,
    /* Kept back from the deadline, for writing the answer. */
    RESERVED_NS = 2 * 1000 * 1000,
    RESERVED_NS_PER_STEP = 40,
};

static TimeLimit time_limit_of(uint64_t span_ns, const MazedStop *stop) {
    return (TimeLimit){{.stop = stop}, clock_now_ns() + span_ns, .yields = true};
}

/* In a dense crowd, where no agent can be planned alone, this is all that helps. */
static void try_other_seeds(const Instance *instance, TimeLimit limit, Solution *solution) {
    LacamRun run = lacam_run_of(instance, limit);
    while (++run.seed <= MOST_RESTARTS && clock_now_ns() < limit.until_ns &&
           lacam_search(instance, &run, solution) == MAZED_OK) {
    }
}

uint64_t end_of_improvement(uint64_t now_ns, uint64_t improve_ms, const MazedStop *stop,
                            uint64_t moves) {
    uint64_t until_ns = now_ns + (improve_ms < UINT32_MAX ? improve_ms : UINT32_MAX) * NS_PER_MS;
    uint64_t reserved_ns = RESERVED_NS + RESERVED_NS_PER_STEP * moves;
    if (stop && stop->deadline_ns && until_ns + reserved_ns > stop->deadline_ns) {
        return stop->deadline_ns > reserved_ns ? stop->deadline_ns - reserved_ns : 0;
    }
    return until_ns;
}

MazedStatus improve_solution(const Instance *instance, uint64_t improve_ms,
                             const MazedContext *context, Solution *solution, bool *is_optimal) {
    uint64_t now_ns = clock_now_ns();
    uint64_t until_ns =
        end_of_improvement(now_ns, improve_ms, context->stop, (uint64_t)solution->cost);
    if (until_ns <= now_ns || solution->cost == instance->lower_bound) {
        return MAZED_OK;
    }
    uint64_t span_ns = until_ns - now_ns;
    if (instance->count <= MOST_JOINT_AGENTS &&
        joint_search(instance, time_limit_of(span_ns / JOINT_SHARE, context->stop), solution) ==
            MAZED_OK) {
        *is_optimal = true;
        return MAZED_OK;
    }
    try_other_seeds(instance, time_limit_of(span_ns / RESTART_SHARE, context->stop), solution);
    MazedStatus status = lns_improve(instance, until_ns, context, solution);
    return status == MAZED_ABANDONED ? status : MAZED_OK;
}
