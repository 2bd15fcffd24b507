#include "support/fleets.h"

#include <stdlib.h>
#include <string.h>

#include "support/grids.h"
#include "support/suite.h"
#include "support/worlds.h"

static int32_t index_of(const FleetTrial *trial, MazedCell cell) {
    return cell.row * mazed_grid_cols(trial->grid) + cell.col;
}

static MazedCell cell_of(const FleetTrial *trial, int32_t index) {
    return (MazedCell){index / mazed_grid_cols(trial->grid), index % mazed_grid_cols(trial->grid)};
}

static int32_t cell_count(const FleetTrial *trial) {
    return mazed_grid_rows(trial->grid) * mazed_grid_cols(trial->grid);
}

/* Every move is one step, whatever it costs. -1 if there is no way. */
static int32_t steps_alone(const FleetTrial *trial, MazedAgent agent) {
    int32_t *queue = calloc(2 * (size_t)cell_count(trial), sizeof *queue);
    int32_t *steps = queue + cell_count(trial); /* plus 1 */
    int32_t count = 1;
    queue[0] = index_of(trial, agent.source);
    steps[queue[0]] = 1;
    for (int32_t next = 0; next < count; next++) {
        ReferenceMove moves[REFERENCE_MOST_MOVES];
        for (size_t i = reference_moves(&trial->reference, cell_of(trial, queue[next]), moves);
             i--;) {
            int32_t to = index_of(trial, moves[i].to);
            if (!steps[to]) {
                steps[to] = steps[queue[next]] + 1;
                queue[count++] = to;
            }
        }
    }
    int32_t found = steps[index_of(trial, agent.destination)] - 1;
    free(queue);
    return found;
}

static bool can_join(const FleetTrial *trial, MazedAgent agent) {
    for (const MazedAgent *other = trial->agents; other < trial->agents + trial->query.agent_count;
         other++) {
        if (index_of(trial, other->source) == index_of(trial, agent.source) ||
            index_of(trial, other->destination) == index_of(trial, agent.destination)) {
            return false;
        }
    }
    return reference_can_stand(&trial->reference, agent.source) && steps_alone(trial, agent) >= 0;
}

void fleet_trial_open(FleetTrial *trial, Random *random, MazedGrid *grid, bool has_world,
                      size_t most_agents) {
    MazedRules rules = mazed_default_rules();
    *trial = (FleetTrial){.grid = grid, .query.agents = trial->agents};
    trial->reference = (Reference){.grid = grid, .rules = rules, .world = &trial->world};
    if (has_world) {
        trial->world.wrap = random_chance(random, 50) ? (MazedWrap)random_between(random, 1, 3) : 0;
        ck_assert_int_eq(mazed_grid_set_wrap(grid, trial->world.wrap), MAZED_OK);
        for (int32_t times = random_between(random, 0, 2); times > 0; times--) {
            world_extend(random, grid, &rules, &trial->world);
        }
    }
    trial->map = mazed_map_new(grid, rules, (MazedCells){0});
    for (size_t tries = 0; tries < 4 * most_agents && trial->query.agent_count < most_agents;
         tries++) {
        MazedAgent agent;
        agent.source = random_open_cell(random, grid);
        agent.destination = random_open_cell(random, grid);
        if (can_join(trial, agent)) {
            trial->agents[trial->query.agent_count++] = agent;
        }
    }
}

void fleet_trial_scramble(FleetTrial *trial, Random *random, int32_t rounds) {
    MazedAgent *end = trial->agents + trial->query.agent_count;
    bool *is_taken = calloc((size_t)cell_count(trial), sizeof *is_taken);
    for (MazedAgent *agent = trial->agents; agent < end; agent++) {
        agent->destination = agent->source;
        is_taken[index_of(trial, agent->source)] = true;
    }
    for (int32_t round = 0; round < rounds; round++) {
        for (MazedAgent *agent = trial->agents; agent < end; agent++) {
            ReferenceMove moves[REFERENCE_MOST_MOVES];
            int32_t count = (int32_t)reference_moves(&trial->reference, agent->destination, moves);
            MazedCell to =
                count ? moves[random_between(random, 0, count - 1)].to : agent->destination;
            if (!is_taken[index_of(trial, to)]) {
                is_taken[index_of(trial, agent->destination)] = false;
                is_taken[index_of(trial, to)] = true;
                agent->destination = to;
            }
        }
    }
    free(is_taken);
}

void fleet_trial_close(FleetTrial *trial) {
    mazed_map_free(trial->map);
    mazed_grid_free(trial->grid);
}

static void check_plan(const FleetTrial *trial, MazedAgent agent, const MazedPlan *plan) {
    REQUIRE(index_of(trial, plan->cells[0]) == index_of(trial, agent.source), "wrong source");
    REQUIRE(index_of(trial, plan->cells[plan->length]) == index_of(trial, agent.destination),
            "wrong destination");
    REQUIRE(strlen(plan->moves) == (size_t)plan->length, "wrong length");
    REQUIRE(plan->length == 0 || plan->moves[plan->length - 1] != 'W', "ends in a wait");
    size_t links = 0;
    for (int32_t step = 0; step < plan->length; step++) {
        char letter = plan->moves[step];
        int32_t to = index_of(trial, plan->cells[step + 1]);
        REQUIRE(letter != 'J' || links < plan->link_count, "too few links");
        int32_t link = letter == 'J' ? (int32_t)plan->links[links++] : -1;
        bool is_legal = letter == 'W' && to == index_of(trial, plan->cells[step]);
        ReferenceMove moves[REFERENCE_MOST_MOVES];
        for (size_t i = reference_moves(&trial->reference, plan->cells[step], moves); i--;) {
            is_legal |= moves[i].letter == letter && moves[i].link == link &&
                        index_of(trial, moves[i].to) == to;
        }
        REQUIRE(is_legal, "step %d of %s is not allowed", step, plan->moves);
    }
    REQUIRE(links == plan->link_count, "too many links");
}

static int32_t place_at(const FleetTrial *trial, const MazedPlan *plan, int32_t step) {
    return index_of(trial, plan->cells[step < plan->length ? step : plan->length]);
}

static bool collide(int32_t from, int32_t to, int32_t other_from, int32_t other_to) {
    return to == other_to || (to == other_from && from == other_to);
}

void fleet_check(const FleetTrial *trial, const MazedFleetResult *result) {
    REQUIRE(result->outcome == MAZED_FLEET_SOLVED, "outcome %d", result->outcome);
    MazedFleetResult totals = {0};
    for (size_t i = 0; i < trial->query.agent_count; i++) {
        const MazedPlan *plan = &result->plans[i];
        check_plan(trial, trial->agents[i], plan);
        totals.sum_of_costs += plan->length;
        totals.lower_bound += steps_alone(trial, trial->agents[i]);
        totals.makespan = plan->length > totals.makespan ? plan->length : totals.makespan;
        for (const MazedPlan *other = result->plans; other < plan; other++) {
            for (int32_t step = 0; step < result->makespan; step++) {
                REQUIRE(!collide(place_at(trial, plan, step), place_at(trial, plan, step + 1),
                                 place_at(trial, other, step), place_at(trial, other, step + 1)),
                        "agents %td and %zu collide after step %d", other - result->plans, i, step);
            }
        }
    }
    REQUIRE(totals.sum_of_costs == result->sum_of_costs && totals.makespan == result->makespan &&
                totals.lower_bound == result->lower_bound,
            "wrong totals");
    REQUIRE(result->optimal || result->sum_of_costs > result->lower_bound, "optimal, but not said");
}

/* A state has a digit for each agent: twice its cell, plus 1 once it has stopped for good. Until
 * then it pays 1 a step. */
enum { BRUTE_MOST_AGENTS = 4 };

typedef struct {
    const FleetTrial *trial;
    int32_t base;
    int32_t *costs; /* by state, plus 1 */
    int32_t highest;
} BruteForce;

static size_t next_digits(const FleetTrial *trial, size_t agent, int32_t digit, int32_t *next) {
    size_t count = 0;
    next[count++] = digit;
    if (digit == 2 * index_of(trial, trial->agents[agent].destination)) {
        next[count++] = digit + 1;
    }
    ReferenceMove moves[REFERENCE_MOST_MOVES];
    for (size_t i =
             digit % 2 ? 0 : reference_moves(&trial->reference, cell_of(trial, digit / 2), moves);
         i--;) {
        next[count++] = 2 * index_of(trial, moves[i].to);
    }
    return count;
}

/* Returns whether all are home in this state. */
static bool relax_successors(BruteForce *search, int32_t state) {
    size_t agents = search->trial->query.agent_count;
    int32_t from[BRUTE_MOST_AGENTS];
    int32_t next[BRUTE_MOST_AGENTS][REFERENCE_MOST_MOVES + 2];
    size_t counts[BRUTE_MOST_AGENTS];
    size_t choices = 1;
    bool all_home = true;
    for (size_t i = 0, rest = (size_t)state; i < agents; i++, rest /= (size_t)search->base) {
        int32_t digit = (int32_t)rest % search->base;
        from[i] = digit / 2;
        choices *= counts[i] = next_digits(search->trial, i, digit, next[i]);
        all_home &= from[i] == index_of(search->trial, search->trial->agents[i].destination);
    }
    for (size_t choice = 0; choice < choices; choice++) {
        int32_t to[BRUTE_MOST_AGENTS];
        int32_t cost = search->costs[state];
        int32_t reached = 0;
        bool is_legal = true;
        for (size_t i = agents, rest = choice; i--; rest /= counts[i]) {
            int32_t digit = next[i][rest % counts[i]];
            to[i] = digit / 2;
            cost += digit % 2 == 0;
            reached = reached * search->base + digit;
            for (size_t other = i + 1; other < agents; other++) {
                is_legal &= !collide(from[i], to[i], from[other], to[other]);
            }
        }
        if (is_legal && (!search->costs[reached] || cost < search->costs[reached])) {
            search->costs[reached] = cost;
            search->highest = cost > search->highest ? cost : search->highest;
        }
    }
    return all_home;
}

int64_t fleet_brute_force(const FleetTrial *trial) {
    BruteForce search = {trial, 2 * cell_count(trial), .highest = 1};
    int32_t states = 1;
    int32_t start = 0;
    ck_assert_uint_le(trial->query.agent_count, BRUTE_MOST_AGENTS);
    for (size_t i = trial->query.agent_count; i--; states *= search.base) {
        start = start * search.base + 2 * index_of(trial, trial->agents[i].source);
    }
    search.costs = calloc((size_t)states, sizeof *search.costs);
    search.costs[start] = 1;
    int64_t least = -1;
    for (int32_t cost = 1; least < 0 && cost <= search.highest; cost++) {
        for (int32_t state = 0; least < 0 && state < states; state++) {
            least = search.costs[state] == cost && relax_successors(&search, state) ? cost - 1 : -1;
        }
    }
    free(search.costs);
    return least;
}
