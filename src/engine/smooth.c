/* Any-angle waypoints, for each stretch of a leg between its jumps.
 *
 * Pulling a route taut never takes it to the other side of a wall. Four-way routes tie so widely
 * that the one found may pass walls on quite other sides than the shortest line, and be a third
 * longer when taut. So on ground of one cost, a route with diagonals is pulled too. */
#include "engine/smooth.h"

#include <math.h>

#include "engine/choose.h"
#include "engine/string_pulling.h"
#include "solver/algorithms.h"

/* Waypoints leave the route only for a line that is shorter by more than this. */
static const double NEARLY_AS_SHORT = 1.015;

/* At this cost, the cheapest route is the four-way one that has the most diagonals in it. */
static const double COSTLIEST_USEFUL_DIAGONAL = 2 - 1e-7;

typedef struct {
    const Board *board;
    const MazedGrid *terrain;
    const MazedContext *context;
    SmoothFreedom freedom;
    MazedRoute stretch; /* borrows its corners from the leg, or from `other` */
    MazedCellList line; /* its waypoints */
    MazedRoute other;
    MazedCellList shortest;
    MazedRoute rerouted; /* the leg so far */
} Smoothing;

static double line_length(const MazedCellList *line) {
    double length = 0;
    for (size_t i = 1; i < line->count; i++) {
        double rows = line->cells[i].row - line->cells[i - 1].row;
        double cols = line->cells[i].col - line->cells[i - 1].col;
        length += sqrt(rows * rows + cols * cols);
    }
    return length;
}

/* The moves of a four-way route along the line. */
static int64_t staircase_length(const MazedCellList *line) {
    int64_t length = 0;
    for (size_t i = 1; i < line->count; i++) {
        length += abs(line->cells[i].row - line->cells[i - 1].row) +
                  abs(line->cells[i].col - line->cells[i - 1].col);
    }
    return length;
}

static void swap_lists(MazedCellList *one, MazedCellList *other) {
    MazedCellList first = *one;
    *one = *other;
    *other = first;
}

/* Pulls the cheapest route with diagonals, and without jumps, between the stretch's ends. */
static MazedStatus pull_with_diagonals(Smoothing *smoothing, double diagonal_cost,
                                       MazedCellList *line) {
    MazedGrid flat = *smoothing->board->grid;
    flat.links = NULL;
    flat.wrap = MAZED_WRAP_NONE;
    Board board;
    board_init(&board, &flat, (MazedRules){MAZED_DIAGONAL_NO_CORNER_CUTTING, diagonal_cost, 1});
    Leg leg = {smoothing->stretch.corners.cells[0], route_end(&smoothing->stretch),
               .want_path = true};
    MazedStatus status = algorithm_info(choose_solver(&board))
                             ->solve(&board, &leg, smoothing->context, &smoothing->other);
    board_destroy(&board);
    if (status != MAZED_OK) {
        return status;
    }
    return pull_string(&flat, &flat, &smoothing->other, smoothing->context, line);
}

/* Makes the stretch the staircase along its line, if that is as cheap. */
static MazedStatus follow_line(Smoothing *smoothing) {
    if (smoothing->freedom != SMOOTH_REROUTES ||
        staircase_length(&smoothing->line) != smoothing->stretch.length) {
        return MAZED_OK;
    }
    MazedStatus status = staircase_along(smoothing->board->grid, cell_list_view(&smoothing->line),
                                         &smoothing->other);
    smoothing->stretch = smoothing->other;
    return status;
}

static MazedStatus shorten_line(Smoothing *smoothing) {
    MazedStatus status = pull_with_diagonals(smoothing, M_SQRT2, &smoothing->shortest);
    double enough = line_length(&smoothing->shortest) * NEARLY_AS_SHORT;
    if (status != MAZED_OK || line_length(&smoothing->line) <= enough) {
        return status;
    }
    if (smoothing->freedom == SMOOTH_REROUTES &&
        staircase_length(&smoothing->shortest) > smoothing->stretch.length) {
        status = pull_with_diagonals(smoothing, COSTLIEST_USEFUL_DIAGONAL, &smoothing->line);
    }
    if (line_length(&smoothing->line) > enough) {
        swap_lists(&smoothing->line, &smoothing->shortest);
    }
    if (status != MAZED_OK) {
        return status;
    }
    return follow_line(smoothing);
}

static MazedStatus smooth_stretch(Smoothing *smoothing, MazedResult *result) {
    const Board *board = smoothing->board;
    const MazedCellList *line = &smoothing->line;
    route_measure(&smoothing->stretch, board->grid, &board->rules);
    MazedStatus status = pull_string(board->grid, smoothing->terrain, &smoothing->stretch,
                                     smoothing->context, &smoothing->line);
    if (status == MAZED_OK && line->count > 2 && smoothing->freedom != SMOOTH_ALONG_ROUTE) {
        status = shorten_line(smoothing);
    }
    for (size_t i = 1; i < line->count && status == MAZED_OK; i++) {
        status = cell_list_push(&result->smooth, line->cells[i]);
    }
    result->smooth_length += line_length(line);
    if (status != MAZED_OK) {
        return status;
    }
    return route_append(&smoothing->rerouted, &smoothing->stretch);
}

static MazedStatus add_jump(MazedJumpList *jumps, MazedCellList *cells, MazedJump jump,
                            MazedCell landing) {
    jump.landing = cells->count;
    MazedStatus status = jump_list_push(jumps, jump);
    if (status != MAZED_OK) {
        return status;
    }
    return cell_list_push(cells, landing);
}

static MazedStatus keep_jump(MazedRoute *rerouted, MazedJump jump, MazedCell landing,
                             MazedResult *result) {
    if (jump.link < 0) {
        result->smooth_length += way_of_letter(jump.move) < STRAIGHT_DIRECTIONS ? 1 : M_SQRT2;
    }
    MazedStatus status = add_jump(&rerouted->jumps, &rerouted->corners, jump, landing);
    if (status != MAZED_OK) {
        return status;
    }
    return add_jump(&result->smooth_jumps, &result->smooth, jump, landing);
}

MazedStatus smooth_leg(const Board *board, const MazedGrid *terrain, MazedRoute *leg,
                       SmoothFreedom freedom, const MazedContext *context, MazedResult *result) {
    bool has_wide_ties = board_is(board, BOARD_ONE_COST | BOARD_STRAIGHT_ONLY);
    Smoothing smoothing = {board, terrain, context,
                           .freedom = has_wide_ties ? freedom : SMOOTH_ALONG_ROUTE};
    MazedCell *corners = leg->corners.cells;
    MazedStatus status = route_start(&smoothing.rerouted, board->grid, corners[0]);
    if (status == MAZED_OK && result->smooth.count == 0) {
        status = cell_list_push(&result->smooth, corners[0]);
    }
    for (size_t jump = 0, first = 0; first < leg->corners.count && status == MAZED_OK; jump++) {
        size_t end = jump < leg->jumps.count ? leg->jumps.jumps[jump].landing : leg->corners.count;
        smoothing.stretch = (MazedRoute){.corners = {corners + first, end - first, 0}};
        status = smooth_stretch(&smoothing, result);
        if (status == MAZED_OK && jump < leg->jumps.count) {
            status = keep_jump(&smoothing.rerouted, leg->jumps.jumps[jump], corners[end], result);
        }
        first = end;
    }
    if (status == MAZED_OK) {
        MazedRoute old = *leg;
        *leg = (MazedRoute){old.length, old.cost, smoothing.rerouted.corners,
                            smoothing.rerouted.jumps, old.hex};
        smoothing.rerouted = old;
    }
    route_free(&smoothing.rerouted);
    route_free(&smoothing.other);
    cell_list_free(&smoothing.line);
    cell_list_free(&smoothing.shortest);
    return status;
}
