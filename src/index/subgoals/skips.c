#include "index/subgoals/skips.h"

/* One cell's part in a sweep. */
typedef struct {
    uint16_t clear;       /* moves along the sweep's rows or columns before a stop */
    uint16_t to_narrower; /* steps to the next cell with less; 0 if the sweep ends first */
} View;

typedef struct {
    Skips *skips;
    const StopMaps *maps;
    const MazedGrid *grid;
    MazedDiagonal rule;
    View *views; /* by node */
} Survey;

static bool is_stop(const Survey *survey, Stops slant, MazedCell cell) {
    const StopMap *map = &survey->maps->toward[RIGHT];
    return stop_map_bit(map, slant, stop_map_place(map, cell));
}

static bool can_move(const Survey *survey, Node node, Direction direction) {
    return moves_from(survey->grid, survey->rule, node) >> direction & 1;
}

static void survey_diagonal(const Survey *survey, Direction quadrant, MazedCell cell) {
    Node node = grid_node(survey->grid, cell);
    if (can_move(survey, node, quadrant)) {
        Skip *skip = skips_of(survey->skips, cell, quadrant) + SKIP_ON_DIAGONAL;
        Skip beyond = skip[SKIP_KINDS];
        bool is_next = is_stop(survey, slant_of(quadrant), cell_step(cell, quadrant));
        *skip = is_next ? 1 : beyond + (beyond > 0);
    }
}

/* Once a view narrows, a sweep goes on just as one that starts there. */
static void survey_sweep(const Survey *survey, Direction quadrant, SkipKind kind, MazedCell cell) {
    const MazedGrid *grid = survey->grid;
    Stops slant = slant_of(quadrant);
    Direction advance = sweep_advance(survey->rule, quadrant);
    Direction along = sweep_along(quadrant, kind);
    ptrdiff_t forward = direction_offset(grid, advance);
    Node sideways = direction_offset(grid, along);
    Node node = grid_node(grid, cell);
    View *view = &survey->views[node];
    *view =
        (View){is_stop(survey, slant, cell_step(cell, along)) ? 0 : view[sideways].clear + 1, 0};
    if (!can_move(survey, node, advance) || is_stop(survey, slant, cell_step(cell, advance))) {
        return;
    }
    uint16_t steps = 1;
    while (view[steps * forward].clear >= view->clear) {
        if (view[steps * forward].to_narrower == 0) {
            return;
        }
        steps += view[steps * forward].to_narrower;
    }
    view->to_narrower = steps;
    Node narrower = node + (Node)(steps * forward);
    bool sees_subgoal = grid_is_open(grid, narrower + sideways * (view[steps * forward].clear + 1));
    Skip *skip = skips_of(survey->skips, cell, quadrant) + kind;
    Skip beyond = skip[steps * survey->skips->kinds];
    if (sees_subgoal || beyond > 0) {
        *skip = sees_subgoal ? steps : steps + beyond;
    }
}

/* Starts in the quadrant's far corner, so that each cell finds those ahead of it done. */
static void survey_quadrant(const Survey *survey, Direction quadrant, SkipKind kind,
                            BuildBudget *budget) {
    const MazedGrid *grid = survey->grid;
    for (int32_t i = 0; i < grid->rows && budget_spend(budget, 8 * (size_t)grid->cols); i++) {
        for (int32_t j = 0; j < grid->cols; j++) {
            MazedCell cell = {DIRECTION_ROW[quadrant] > 0 ? grid->rows - 1 - i : i,
                              DIRECTION_COL[quadrant] > 0 ? grid->cols - 1 - j : j};
            if (!grid_cell_is_open(grid, cell)) {
                continue;
            }
            if (kind == SKIP_ON_DIAGONAL) {
                survey_diagonal(survey, quadrant, cell);
            } else {
                survey_sweep(survey, quadrant, kind, cell);
            }
        }
    }
}

bool skips_build(Skips *skips, const StopMaps *maps, const MazedGrid *grid, MazedDiagonal rule,
                 BuildBudget *budget) {
    bool is_straight = rule == MAZED_DIAGONAL_NEVER;
    size_t kinds = is_straight ? 1 : SKIP_KINDS;
    *skips = (Skips){.kinds = kinds,
                     .per_quadrant = (size_t)grid->rows * (size_t)grid->cols * kinds,
                     .rows = grid->rows,
                     .cols = grid->cols,
                     .drift = !is_straight};
    size_t count = skips->per_quadrant * STRAIGHT_DIRECTIONS;
    if (grid->rows > UINT16_MAX || grid->cols > UINT16_MAX ||
        count * sizeof(Skip) > budget->bytes / 4) {
        return budget_ok(budget);
    }
    skips->all = budget_take(budget, count, sizeof(Skip));
    Survey survey = {skips, maps, grid, rule,
                     budget_take(budget, (size_t)grid->node_count, sizeof(View))};
    for (Direction quadrant = DOWN_RIGHT; quadrant <= DOWN_LEFT; quadrant++) {
        for (SkipKind kind = 0; kind < skips->kinds; kind++) {
            survey_quadrant(&survey, quadrant, kind, budget);
        }
    }
    budget_return(budget, survey.views);
    return budget_ok(budget);
}
