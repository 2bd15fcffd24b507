#include "support/reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/suite.h"

static bool same_cell(MazedCell a, MazedCell b) {
    return a.row == b.row && a.col == b.col;
}

static bool is_among(MazedCells cells, MazedCell cell) {
    for (size_t i = 0; i < cells.count; i++) {
        if (same_cell(cells.cells[i], cell)) {
            return true;
        }
    }
    return false;
}

bool reference_can_stand(const Reference *reference, MazedCell cell) {
    int32_t size = reference->rules.agent_size;
    for (int32_t i = 0; i < size * size; i++) {
        MazedCell part = {cell.row + i / size, cell.col + i % size};
        if (mazed_grid_cost(reference->grid, part) == 0 || is_among(reference->blocked, part)) {
            return false;
        }
    }
    return true;
}

double reference_cell_cost(const Reference *reference, MazedCell cell) {
    int32_t size = reference->rules.agent_size;
    double cost = 0;
    for (int32_t i = 0; i < size * size; i++) {
        MazedCell part = {cell.row + i / size, cell.col + i % size};
        cost = fmax(cost, mazed_grid_cost(reference->grid, part));
    }
    return cost;
}

/* Clockwise from the top. */
static const char LETTERS[] = "UERCDZLQ";
static const MazedCell STEPS[] = {{-1, 0}, {-1, 1}, {0, 1},  {1, 1},
                                  {1, 0},  {1, -1}, {0, -1}, {-1, -1}};

static int eighth_of(char letter) {
    return (int)(strchr(LETTERS, letter) - LETTERS);
}

int reference_eighths_turned(char from, char to) {
    if (!from || from == 'J' || to == 'J') {
        return 0;
    }
    int turned = abs(eighth_of(from) - eighth_of(to));
    return turned > 4 ? 8 - turned : turned;
}

static bool holds(MazedArea area, MazedCell cell) {
    return cell.row >= area.low.row && cell.row <= area.high.row && cell.col >= area.low.col &&
           cell.col <= area.high.col;
}

static MazedCell square_neighbour(const Reference *reference, MazedCell cell, int eighth) {
    int32_t rows = mazed_grid_rows(reference->grid);
    int32_t cols = mazed_grid_cols(reference->grid);
    MazedWrap wrap = reference->world ? reference->world->wrap : MAZED_WRAP_NONE;
    MazedCell next = {cell.row + STEPS[eighth].row, cell.col + STEPS[eighth].col};
    next.row = wrap == MAZED_WRAP_VERTICAL || wrap == MAZED_WRAP_BOTH ? (next.row + rows) % rows
                                                                      : next.row;
    next.col = wrap == MAZED_WRAP_HORIZONTAL || wrap == MAZED_WRAP_BOTH ? (next.col + cols) % cols
                                                                        : next.col;
    return next;
}

static bool is_barred(const Reference *reference, MazedCell from, int eighth) {
    const ReferenceWorld *world = reference->world;
    MazedCell to = square_neighbour(reference, from, eighth);
    char ahead = LETTERS[eighth];
    char behind = LETTERS[(eighth + 4) % 8];
    bool barred = false;
    for (size_t i = 0; world && i < world->fence_count; i++) {
        MazedArea area = world->fences[i].area;
        MazedBlocks blocks = world->fences[i].blocks;
        barred |= world->fences[i].side == ahead && holds(area, from) && blocks != MAZED_BLOCKS_IN;
        barred |= world->fences[i].side == behind && holds(area, to) && blocks != MAZED_BLOCKS_OUT;
    }
    for (size_t i = 0; world && i < world->one_way_count; i++) {
        MazedArea area = world->one_way[i].area;
        barred |= world->one_way[i].direction == behind && (holds(area, from) || holds(area, to));
    }
    return barred;
}

static bool allows_diagonal(const Reference *reference, MazedCell from, int eighth) {
    int clear = 0;
    int open = 0;
    for (int turn = 1; turn <= 7; turn += 6) {
        int first = (eighth + turn) % 8;
        MazedCell middle = square_neighbour(reference, from, first);
        bool is_clear = !is_barred(reference, from, first) &&
                        !is_barred(reference, middle, (eighth + 8 - turn) % 8);
        clear += is_clear;
        open += is_clear && reference_can_stand(reference, middle);
    }
    bool allows[] = {[MAZED_DIAGONAL_NO_CORNER_CUTTING] = open == 2,
                     [MAZED_DIAGONAL_CORNER_CUTTING] = open >= 1,
                     [MAZED_DIAGONAL_ALWAYS] = clear >= 1};
    return allows[reference->rules.diagonal];
}

MazedCell reference_half_cells(MazedHex hex, MazedCell cell) {
    bool right =
        (hex == MAZED_HEX_ODD_R && cell.row % 2) || (hex == MAZED_HEX_EVEN_R && cell.row % 2 == 0);
    bool down =
        (hex == MAZED_HEX_ODD_Q && cell.col % 2) || (hex == MAZED_HEX_EVEN_Q && cell.col % 2 == 0);
    return (MazedCell){2 * cell.row + down, 2 * cell.col + right};
}

/* Hexagons touch where their shifted squares do. */
static char hex_letter(MazedHex hex, MazedCell from, MazedCell to) {
    int32_t down = reference_half_cells(hex, to).row - reference_half_cells(hex, from).row;
    int32_t right = reference_half_cells(hex, to).col - reference_half_cells(hex, from).col;
    for (int eighth = 0; eighth < 8 && abs(down) <= 2 && abs(right) <= 2; eighth++) {
        if (same_cell(STEPS[eighth],
                      (MazedCell){(down > 0) - (down < 0), (right > 0) - (right < 0)})) {
            return LETTERS[eighth];
        }
    }
    return 0;
}

static ReferenceMove step_from(const Reference *reference, MazedCell from, int eighth) {
    MazedCell to = square_neighbour(reference, from, eighth);
    ReferenceMove move = {to, reference_cell_cost(reference, to), LETTERS[eighth], -1};
    bool exists = !same_cell(from, to) && reference_can_stand(reference, to);
    if (reference->world && reference->world->hex) {
        move.letter = hex_letter(reference->world->hex, from, to);
        exists = exists && move.letter;
    } else if (eighth % 2) {
        move.cost *= reference->rules.diagonal_cost;
        exists = exists && reference->rules.diagonal && allows_diagonal(reference, from, eighth);
    } else {
        exists = exists && !is_barred(reference, from, eighth);
    }
    move.cost = exists ? move.cost : INFINITY;
    return move;
}

size_t reference_moves(const Reference *reference, MazedCell from, ReferenceMove *moves) {
    size_t count = 0;
    if (!reference_can_stand(reference, from)) {
        return 0;
    }
    for (int eighth = 0; eighth < 8; eighth++) {
        moves[count] = step_from(reference, from, eighth);
        count += !isinf(moves[count].cost);
    }
    for (size_t end = 0; reference->world && end < 2 * reference->world->link_count; end++) {
        const MazedLink *link = &reference->world->links[end / 2];
        MazedCell to = end % 2 ? link->from : link->to;
        if (same_cell(from, end % 2 ? link->to : link->from) && !(end % 2 && link->one_way) &&
            reference_can_stand(reference, to)) {
            double cost = link->has_cost ? link->cost : reference_cell_cost(reference, to);
            moves[count++] = (ReferenceMove){to, cost, 'J', (int32_t)(end / 2)};
        }
    }
    return count;
}

double reference_move_cost(const Reference *reference, MazedCell from, MazedCell to) {
    ReferenceMove moves[REFERENCE_MOST_MOVES];
    double cost = INFINITY;
    for (size_t i = reference_moves(reference, from, moves); i-- > 0;) {
        cost = same_cell(moves[i].to, to) ? fmin(cost, moves[i].cost) : cost;
    }
    return cost;
}

/* The frontier is an unsorted list: slow, and plainly right. */
static int32_t take_cheapest(int32_t *frontier, size_t *count, const double *costs) {
    size_t best = 0;
    for (size_t i = 1; i < *count; i++) {
        best = costs[frontier[i]] < costs[frontier[best]] ? i : best;
    }
    int32_t cheapest = frontier[best];
    frontier[best] = frontier[--*count];
    return cheapest;
}

double *reference_costs(const Reference *reference, MazedCell source) {
    int32_t cols = mazed_grid_cols(reference->grid);
    size_t cells = (size_t)mazed_grid_rows(reference->grid) * (size_t)cols;
    double *costs = calloc(cells, sizeof *costs);
    int32_t *frontier = calloc(cells, sizeof *frontier);
    REQUIRE(costs && frontier, "no memory for the reference");
    for (size_t i = 0; i < cells; i++) {
        costs[i] = INFINITY;
    }
    size_t count = reference_can_stand(reference, source);
    frontier[0] = source.row * cols + source.col;
    costs[frontier[0]] = count ? 0 : INFINITY;
    while (count > 0) {
        int32_t at = take_cheapest(frontier, &count, costs);
        MazedCell from = {at / cols, at % cols};
        ReferenceMove moves[REFERENCE_MOST_MOVES];
        for (size_t i = reference_moves(reference, from, moves); i-- > 0;) {
            double cost = costs[at] + moves[i].cost;
            int32_t next = moves[i].to.row * cols + moves[i].to.col;
            if (cost < costs[next]) {
                if (isinf(costs[next])) {
                    frontier[count++] = next;
                }
                costs[next] = cost;
            }
        }
    }
    free(frontier);
    return costs;
}

double reference_cost(const Reference *reference, MazedCell source, MazedCell destination) {
    double *costs = reference_costs(reference, source);
    double cost = costs[destination.row * mazed_grid_cols(reference->grid) + destination.col];
    free(costs);
    return cost;
}

bool costs_equal(double a, double b) {
    return a == b || fabs(a - b) <= 1e-9 * fmin(a, b);
}

static ReferenceMove require_move(const Reference *reference, MazedCell from, char letter,
                                  int32_t link) {
    ReferenceMove moves[REFERENCE_MOST_MOVES];
    size_t left = reference_moves(reference, from, moves);
    while (left > 0 && (moves[left - 1].letter != letter || moves[left - 1].link != link)) {
        left--;
    }
    REQUIRE(left > 0, "no move %c from [%d,%d]", letter, from.row, from.col);
    return moves[left - 1];
}

static char letter_of_run(const Reference *reference, MazedCell from, MazedCell to) {
    MazedHex hex = reference->world ? reference->world->hex : MAZED_HEX_NONE;
    int32_t rows = reference_half_cells(hex, to).row - reference_half_cells(hex, from).row;
    int32_t cols = reference_half_cells(hex, to).col - reference_half_cells(hex, from).col;
    REQUIRE(rows || cols, "corner [%d,%d] is repeated", from.row, from.col);
    MazedCell step = {(rows > 0) - (rows < 0), (cols > 0) - (cols < 0)};
    return hex_letter(MAZED_HEX_NONE, (MazedCell){0, 0}, step);
}

void reference_check_route(const Reference *reference, const MazedRoute *route, MazedCell source,
                           MazedCell destination, MazedCells stops) {
    const MazedCell *corners = route->corners.cells;
    REQUIRE(route->corners.count > 0 && same_cell(corners[0], source), "the route starts astray");
    MazedCell at = source;
    char heading = reference->heading;
    bool must_turn = false;
    size_t jumps = 0;
    int64_t length = 0;
    double cost = 0;
    for (size_t i = 1; i < route->corners.count; i++) {
        bool is_jump = jumps < route->jumps.count && route->jumps.jumps[jumps].landing == i;
        MazedJump run = is_jump ? route->jumps.jumps[jumps++]
                                : (MazedJump){i, -1, letter_of_run(reference, at, corners[i])};
        REQUIRE(is_jump || !must_turn || run.move != heading || is_among(stops, at),
                "no turn at corner [%d,%d]", at.row, at.col);
        cost += reference->turn_cost * reference_eighths_turned(heading, run.move) / 2;
        do {
            ReferenceMove move = require_move(reference, at, run.move, run.link);
            cost += move.cost;
            at = move.to;
            REQUIRE(++length <= route->length, "more than %lld moves", (long long)route->length);
        } while (!is_jump && !same_cell(at, corners[i]));
        REQUIRE(same_cell(at, corners[i]), "a jump lands astray");
        heading = run.move;
        must_turn = !is_jump;
    }
    REQUIRE(same_cell(at, destination), "the route ends at [%d,%d]", at.row, at.col);
    REQUIRE(length == route->length && jumps == route->jumps.count, "%lld moves, not %lld",
            (long long)length, (long long)route->length);
    REQUIRE(costs_equal(cost, route->cost), "the moves cost %.12g, not %.12g", cost, route->cost);
}
