#include "solver/search/run_lengths.h"

#include "solver/bit_square.h"
#include "solver/workspace.h"

static const ScratchKey WORDS[RUN_STRIDES] = {{"rising runs"}, {"upright runs"}, {"falling runs"}};

bool run_lengths_init(RunLengths *runs, const Board *board, MazedWorkspace *workspace) {
    const MazedGrid *grid = board->grid;
    *runs = (RunLengths){.grid = grid};
    for (int slant = -1; slant <= 1; slant++) {
        if (slant && board_is(board, BOARD_STRAIGHT_ONLY)) {
            continue;
        }
        RunTable *table = &runs->tables[1 + slant];
        table->stride = grid->pitch + slant;
        size_t across = ((size_t)table->stride + SQUARE_SIDE - 1) / SQUARE_SIDE;
        size_t squares = across * ((size_t)(grid->node_count / table->stride) / SQUARE_SIDE + 1);
        table->words_across = across * SQUARE_SIDE;
        table->words = scratch_get(workspace, &WORDS[1 + slant], squares, sizeof(BitSquare) + 1);
        if (!table->words) {
            return false;
        }
        table->is_made = memset(table->words + squares * SQUARE_SIDE, 0, squares);
    }
    return true;
}

SPECIALISED void make_square(const MazedGrid *grid, const RunTable *table, size_t word) {
    Node slant = table->stride - grid->pitch;
    int64_t first = (int64_t)(word / table->words_across) * SQUARE_SIDE * table->stride +
                    (int64_t)(word % table->words_across);
    BitSquare square = {0};
    for (int place = 0; place < SQUARE_SIDE && first + table->stride < grid->node_count;
         place++, first += table->stride) {
        Node node = (Node)first;
        square.lines[place] = grid_bits(grid, node + table->stride) & grid_bits(grid, node);
        if (slant) {
            square.lines[place] &=
                grid_bits(grid, node + slant) & grid_bits(grid, node + grid->pitch);
        }
    }
    square_transpose(square.fours);
    memcpy(table->words + word, &square, sizeof square);
}

CPU_AVX2 static void make_square_with_avx2(const MazedGrid *grid, const RunTable *table,
                                           size_t word) {
    make_square(grid, table, word);
}

void run_table_make_square(RunLengths *runs, const RunTable *table, size_t word) {
    table->is_made[word / SQUARE_SIDE] = true;
    runs->work += SQUARE_SIDE;
    word -= word % SQUARE_SIDE;
    if (cpu_uses_avx2()) {
        make_square_with_avx2(runs->grid, table, word);
    } else {
        make_square(runs->grid, table, word);
    }
}
