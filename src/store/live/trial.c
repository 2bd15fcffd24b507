#include "store/live/trial.h"

#include "base/hint.h"
#include "base/memory.h"
#include "format/profiles.h"

enum {
    /* With this much of the budget for each cell, any map fits beside its view and a search. */
    AMPLE_BYTES_PER_CELL = 56,
    /* A search takes its memory as it starts, so it need not finish. */
    SEARCH_MS = 20,
};

bool trial_explain(Problem *problem) {
    if (problem->code == PROBLEM_TOO_LARGE) {
        Hint advice = {0};
        hint_add(&advice, "not_changed",
                 "Questions about the map would not fit, so nothing was changed.");
        problem_advise(problem, &advice);
    }
    return false;
}

static bool may_not_fit(const Maze *maze) {
    size_t parts = maze->profiles ? profiles_of(maze)->count : 1;
    return parts * (size_t)maze->grid->node_count > memory_budget() / AMPLE_BYTES_PER_CELL;
}

/* The first open cell and the last. */
static bool find_far_cells(const MazedGrid *grid, MazedCell ends[2]) {
    Node first = 0;
    Node last = grid->node_count - 1;
    while (first < last && !grid_is_open(grid, first)) {
        first++;
    }
    while (first < last && !grid_is_open(grid, last)) {
        last--;
    }
    ends[0] = grid_cell(grid, first);
    ends[1] = grid_cell(grid, last);
    return first < last;
}

static bool ask_route(const MazedMap *map, Problem *problem) {
    MazedCell ends[2];
    if (!find_far_cells(map->board->grid, ends)) {
        return true;
    }
    MazedStop stop = {.deadline_ns = clock_now_ns() + SEARCH_MS * NS_PER_MS};
    MazedContext context = {.workspace = mazed_workspace_new(), .stop = &stop};
    MazedQuery query = {.source = ends[0], .destinations = {&ends[1], 1}};
    MazedResult result = {0};
    bool fits = context.workspace && mazed_solve(map, &query, &context, &result) != MAZED_NO_MEMORY;
    mazed_result_free(&result);
    mazed_workspace_free(context.workspace);
    return fits || problem_no_memory(problem) || trial_explain(problem);
}

static bool ask_routes(const MazedMap *map, Problem *problem) {
    bool fits = true;
    for (size_t part = 0; part < map_part_count(map) && fits; part++) {
        fits = ask_route(map_part(map, part), problem);
    }
    return fits;
}

bool trial_of_maze(const Maze *maze, MazedRules rules, const MazedStop *stop, Problem *problem) {
    if (!may_not_fit(maze)) {
        return true;
    }
    MazedMap *map;
    MazedStatus status = maze_make_map(maze, rules, NULL, stop, &map, NULL);
    bool ok =
        map ? ask_routes(map, problem) : problem_check(problem, status) || trial_explain(problem);
    mazed_map_free(map);
    return ok;
}

bool trial_of_view(const StoredMap *view, size_t *tried_bytes, const MazedStop *stop,
                   Problem *problem) {
    size_t bytes = grid_bytes(view->maze.grid);
    if (bytes <= *tried_bytes) {
        return true;
    }
    if (!trial_of_maze(&view->maze, view->rules, stop, problem)) {
        return false;
    }
    *tried_bytes = bytes;
    return true;
}
