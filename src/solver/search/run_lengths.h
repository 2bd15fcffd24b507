/* How far a unit can go straight on from a node, on a plain board that cuts no corners.
 *
 * Nodes that a move joins are a fixed stride apart, so they lie on one line of a table of nodes
 * that is `stride` wide. For each stride there is a bit for each move along those lines, 64 to a
 * word. The words of neighbouring lines are neighbours, and a square of them is made when it is
 * first read, so a search pays for the part of the board that it sees. */
#ifndef MAZED_SOLVER_SEARCH_RUN_LENGTHS_H
#define MAZED_SOLVER_SEARCH_RUN_LENGTHS_H

#include "base/cpu.h"
#include "solver/board.h"

/* Those of DOWN, DOWN_RIGHT and DOWN_LEFT. */
enum { RUN_STRIDES = 3 };

typedef struct {
    Node stride;
    size_t words_across; /* whole squares of them */
    uint64_t *words;     /* by band of 64 places, and then by line */
    uint8_t *is_made;    /* by square */
} RunTable;

typedef struct {
    const MazedGrid *grid;
    RunTable tables[RUN_STRIDES];
    uint64_t work; /* done in making squares and reading words, for the caller to collect */
} RunLengths;

/* It lives in the workspace. False when out of memory. */
bool run_lengths_init(RunLengths *runs, const Board *board, MazedWorkspace *workspace);

void run_table_make_square(RunLengths *runs, const RunTable *table, size_t word);

SPECIALISED uint64_t run_table_word(RunLengths *runs, const RunTable *table, size_t word) {
    if (__builtin_expect(!table->is_made[word / 64], false)) {
        run_table_make_square(runs, table, word);
    }
    return table->words[word];
}

SPECIALISED int32_t run_along_row(RunLengths *runs, Node node, int step) {
    for (int32_t moves = 0;; moves += 64, runs->work++) {
        uint64_t walls = ~grid_bits(runs->grid, step > 0 ? node + moves + 1 : node - moves - 64);
        if (walls) {
            return moves + (step > 0 ? __builtin_ctzll(walls) : __builtin_clzll(walls));
        }
    }
}

/* `cell` is open. */
SPECIALISED int32_t run_length(RunLengths *runs, MazedCell cell, Direction way) {
    if (DIRECTION_ROW[way] == 0) {
        return run_along_row(runs, grid_node(runs->grid, cell), DIRECTION_COL[way]);
    }
    int slant = DIRECTION_COL[way] * DIRECTION_ROW[way];
    const RunTable *table = &runs->tables[1 + slant];
    uint32_t place = (uint32_t)cell.row + 1;
    int32_t line = cell.col + 1 - slant * (int32_t)place;
    if (slant && (uint32_t)line >= (uint32_t)table->stride) {
        Node node = grid_node(runs->grid, cell);
        bool is_near = (uint32_t)(line + slant * table->stride) < (uint32_t)table->stride;
        place = is_near ? place - (uint32_t)slant : (uint32_t)(node / table->stride);
        line = node - (Node)place * table->stride;
    }
    place -= DIRECTION_ROW[way] < 0;
    size_t word = place / 64 * table->words_across + (size_t)line;
    int32_t skipped = (int32_t)(DIRECTION_ROW[way] > 0 ? place % 64 : 63 - place % 64);
    uint64_t ends = ~run_table_word(runs, table, word);
    ends &= DIRECTION_ROW[way] > 0 ? UINT64_MAX << skipped : UINT64_MAX >> skipped;
    int32_t moves = -skipped;
    for (; !ends; moves += 64, runs->work++) {
        word += (size_t)DIRECTION_ROW[way] * table->words_across;
        ends = ~run_table_word(runs, table, word);
    }
    return moves + (DIRECTION_ROW[way] > 0 ? __builtin_ctzll(ends) : __builtin_clzll(ends));
}

#endif
