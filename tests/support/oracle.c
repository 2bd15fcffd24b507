#include "support/oracle.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/suite.h"
#include "support/trials.h"

static const char HEADINGS[] =
    "JUDLRQEZC"; /* after a link, as at the start, any way is straight on */

enum { CELLS = ORACLE_SIDE * ORACLE_SIDE };

static int heading_of(char letter) {
    return letter ? (int)(strchr(HEADINGS, letter) - HEADINGS) : 0;
}

bool score_improve(Score *score, Score other) {
    bool is_better = costs_equal(other.cost, score->cost)
                         ? !isinf(other.cost) && other.turns < score->turns
                         : other.cost < score->cost;
    *score = is_better ? other : *score;
    return is_better;
}

static void relax(const Reference *reference, MazedCell from, Scores *scores, bool *is_due) {
    ReferenceMove moves[REFERENCE_MOST_MOVES];
    size_t count = reference_moves(reference, from, moves);
    for (int heading = 0; heading < ORACLE_HEADINGS; heading++) {
        Score here = scores->of[from.row][from.col][heading];
        for (const ReferenceMove *move = moves; move < moves + count && !isinf(here.cost); move++) {
            int eighths = reference_eighths_turned(HEADINGS[heading], move->letter);
            Score next = {here.cost + move->cost + reference->turn_cost * eighths / 2,
                          here.turns + (eighths > 0)};
            is_due[move->to.row * ORACLE_SIDE + move->to.col] |= score_improve(
                &scores->of[move->to.row][move->to.col][heading_of(move->letter)], next);
        }
    }
}

void scores_through_any(const Reference *reference, MazedCells stops, Scores *scores) {
    bool is_due[CELLS] = {0};
    for (size_t i = 0; i < stops.count; i++) {
        is_due[stops.cells[i].row * ORACLE_SIDE + stops.cells[i].col] = true;
    }
    for (int cell = 0; cell < CELLS; cell++) {
        for (int heading = 0; heading < ORACLE_HEADINGS && !is_due[cell]; heading++) {
            scores->of[cell / ORACLE_SIDE][cell % ORACLE_SIDE][heading] = (Score){INFINITY, 0};
        }
    }
    for (int cell = 0; memchr(is_due, true, sizeof is_due); cell = (cell + 1) % CELLS) {
        if (is_due[cell]) {
            is_due[cell] = false;
            relax(reference, (MazedCell){cell / ORACLE_SIDE, cell % ORACLE_SIDE}, scores, is_due);
        }
    }
}

void scores_through(const Reference *reference, MazedCell stop, Scores *scores) {
    scores_through_any(reference, (MazedCells){&stop, 1}, scores);
}

void scores_from(const Reference *reference, MazedCell source, Scores *scores) {
    for (int heading = 0; heading < ORACLE_HEADINGS; heading++) {
        bool starts =
            heading == heading_of(reference->heading) && reference_can_stand(reference, source);
        scores->of[source.row][source.col][heading] = (Score){starts ? 0 : INFINITY, 0};
    }
    scores_through(reference, source, scores);
}

Score score_at(const Scores *scores, MazedCell cell) {
    Score best = {INFINITY, 0};
    for (int heading = 0; heading < ORACLE_HEADINGS; heading++) {
        score_improve(&best, scores->of[cell.row][cell.col][heading]);
    }
    return best;
}

Score oracle_score(const Reference *reference, const MazedQuery *query, MazedCell *end) {
    uint32_t order[] = {0, 1, 2, 3};
    Score best = {INFINITY, 0};
    Scores start;
    scores_from(reference, query->source, &start);
    do {
        Scores scores = start;
        MazedCell at = query->source;
        for (size_t i = 0; i < query->via.count; i++) {
            at = query->via.cells[order[i]];
            scores_through(reference, at, &scores);
        }
        MazedCells ends = query->destinations.count ? query->destinations : (MazedCells){&at, 1};
        for (size_t i = 0; i < ends.count; i++) {
            *end = score_improve(&best, score_at(&scores, ends.cells[i])) ? ends.cells[i] : *end;
        }
    } while (query->optimize_order && next_order(order, query->via.count));
    return best;
}

int turns_of(const Reference *reference, const MazedRoute *route) {
    char *moves = malloc((size_t)route->length + 2);
    REQUIRE(moves, "no memory for the moves");
    moves[0] = reference->heading;
    mazed_route_steps(route, NULL, moves + 1);
    int turns = 0;
    for (int64_t i = 0; i < route->length; i++) {
        turns += reference_eighths_turned(moves[i], moves[i + 1]) > 0;
    }
    free(moves);
    return turns;
}
