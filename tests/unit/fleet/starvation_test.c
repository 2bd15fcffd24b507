/* Every goal is reached in the end, in the places where pushing alone gets stuck. */
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "support/grids.h"
#include "support/shifts.h"
#include "support/suite.h"

enum { MOST_STEPS = 6000 };

static Shift shift;

/* In a drawing, `i` is an idle agent, `a` one with goals, and `*` a goal; `I` is both `i` and `*`.
 */
typedef struct {
    const char *name;
    const char *drawing;
    uint32_t dwell;
    bool keeps_going; /* agents get new goals for ever, so the traffic never thins */
} Site;

static const Site SITES[] = {
    {"a corridor with a bay", "a*...*a/###.###", 0, true},
    {"a dead end of idle agents", "....######/a...iiiiiI/....######", 0, false},
    {"a long dead end", "a.a.############/..a............*/*a.a############", 2, true},
    {"a comb", "a.a.a.a.a/........./.#.#.#.#./.#.#.#.#./*#*#*#*#*", 1, true},
    {"a full room", "....#iii/a...iiii/....#iiI/....####", 0, false},
    {"a tree", "*a.#*#.a*/##.#a#.##/*a.....a*/##.#.#.##/*..#a#..*", 1, true},
    {"a maze", "*.a...#*a../#####.###.#/*a..#a..#.*/###.###.#.#/*.a...a...#", 0, true},
    {"a door", "*a.a#a.a*/a.a.#.a.a/.a.....a./a.a.#.a.a/*a.a#a.a*", 0, true},
    {"a long door", "*a.a#####a.a*/a.a.......a.a/*a.a#####a.a*", 0, true},
    {"a station for 50",
     "aaaaaaaaaa/........../aaaaaaaaaa/........../aaaaaaaaaa/.....*..../aaaaaaaaaa/........../"
     "aaaaaaaaaa",
     3, false},
    {"a station for 50 in a dead end",
     "aaaaaaaaaa###/..........###/aaaaaaaaaa###/..........###/aaaaaaaaaa..*/..........###/"
     "aaaaaaaaaa###/..........###/aaaaaaaaaa###",
     3, false},
    {"a station for 50 behind a door",
     "aaaaaaaaaa####/..........####/aaaaaaaaaa####/..........#.../aaaaaaaaaa...*/..........#.../"
     "aaaaaaaaaa####/..........####/aaaaaaaaaa####",
     3, false},
};

typedef struct {
    MazedCell goals[12];
    size_t goal_count;
    size_t workers[SHIFT_MOST_AGENTS];
    size_t worker_count;
} Work;

static Work open_site(const Site *site, uint64_t seed) {
    char *floor = strdup(site->drawing);
    for (char *at = floor; *at; at++) {
        *at = (char)(*at == '#' || *at == '/' ? *at : '.');
    }
    shift_open(&shift, seed, grid_drawn(floor), false);
    free(floor);
    Work work = {0};
    MazedCell cell = {0, 0};
    for (const char *at = site->drawing; *at; at++) {
        if (*at == 'a') {
            work.workers[work.worker_count++] = shift.query.agent_count;
        }
        if (strchr("aiI", *at)) {
            shift_add_agent(&shift, cell);
        }
        if (strchr("*I", *at)) {
            work.goals[work.goal_count++] = cell;
        }
        cell = *at == '/' ? (MazedCell){cell.row + 1, 0} : (MazedCell){cell.row, cell.col + 1};
    }
    return work;
}

/* Returns whether each agent has finished its goals: one, or four where they keep coming. */
static bool hand_out_goals(const Site *site, const Work *work) {
    bool are_done = true;
    for (size_t i = 0; i < work->worker_count; i++) {
        size_t agent = work->workers[i];
        size_t finished = shift.robots[agent].finished;
        if (shift.agents[agent].goal_count == 0 && (site->keeps_going || finished == 0)) {
            size_t turn = i + 1 + finished * (work->goal_count % 2 ? 2 : 3);
            shift_add_goal(&shift, agent, work->goals[turn % work->goal_count], site->dwell);
        }
        are_done &= finished >= (site->keeps_going ? 4 : 1);
    }
    return are_done;
}

/* The seed's low bits choose turns and `after`. The client takes one step at a time, or part of a
 * longer plan, or is always committed to two more moves. The stations are slow, and get a third of
 * the seeds. */
START_TEST(no_agent_starves) {
    for (const Site *site = SITES; site < SITES + COUNT_OF(SITES); site++) {
        for (uint64_t seed = 0; seed < 12; seed += site->dwell < 3 ? 1 : 3) {
            Work work = open_site(site, seed);
            shift.query.rotate = seed & 1;
            shift.query.wants_after = seed & 2;
            shift.query.horizon = seed < 4 ? 1 : 3;
            int32_t steps = 0;
            while (!hand_out_goals(site, &work)) {
                REQUIRE(steps < MOST_STEPS, "%s, seed %lu", site->name, seed);
                shift_plan(&shift);
                int32_t taken =
                    seed < 8 ? random_between(&shift.random, 1, shift.query.horizon) : 1;
                for (size_t agent = 0; agent < shift.query.agent_count; agent++) {
                    shift_advance(&shift, agent, taken, seed < 8 ? 0 : 2);
                }
                steps += taken;
            }
            shift_close(&shift);
        }
    }
}

START_TEST(two_pass_in_a_long_corridor_without_a_state) {
    static const Site SITE = {"", "a*...........*a/##.############", 0, false};
    Work work = open_site(&SITE, 0);
    for (int32_t steps = 0; !hand_out_goals(&SITE, &work); steps++) {
        ck_assert_int_lt(steps, 100);
        shift.query.state = NULL;
        shift_plan(&shift);
        shift_advance(&shift, 0, 1, 0);
        shift_advance(&shift, 1, 1, 0);
    }
    shift_close(&shift);
}

SUITE("starvation", no_agent_starves, two_pass_in_a_long_corridor_without_a_state)
