#include "solver/board.h"

#include "base/memory.h"
#include "solver/expansion/expansion.h"

/* A list that only grows, at its head, so readers need no lock. */
struct BuiltView {
    const BoardView *view;
    void *block;
    BuiltView *next;
};

void board_init(Board *board, const MazedGrid *grid, MazedRules rules) {
    static _Atomic uint64_t boards_made;
    board->grid = grid;
    board->rules = rules;
    board->serial = atomic_fetch_add_explicit(&boards_made, 1, memory_order_relaxed) + 1;
    expansion_describe(board);
    atomic_init(&board->views, NULL);
    atomic_init(&board->fits_diagonal, -1);
    atomic_init(&board->mean_maze_run, -1);
    atomic_init(&board->texture, -1);
}

void board_destroy(Board *board) {
    for (BuiltView *built = atomic_exchange(&board->views, NULL); built;) {
        BuiltView *next = built->next;
        memory_free(built->block);
        memory_free(built);
        built = next;
    }
}

static const void *find(const BuiltView *built, const BoardView *view) {
    while (built && built->view != view) {
        built = built->next;
    }
    return built ? built->block : NULL;
}

/* Threads that race here each build the view, and all but one drop theirs. */
static const void *publish(Board *board, const BoardView *view, void *block) {
    BuiltView *built = memory_alloc(1, sizeof *built);
    const void *published = NULL;
    if (built) {
        *built = (BuiltView){view, block, atomic_load(&board->views)};
        while ((published = find(built->next, view)) == NULL) {
            if (atomic_compare_exchange_weak(&board->views, &built->next, built)) {
                return block;
            }
        }
    }
    memory_free(block);
    memory_free(built);
    return published;
}

MazedStatus board_view(const Board *board, const BoardView *view, const MazedContext *context,
                       const void **block) {
    *block = find(atomic_load(&board->views), view);
    if (*block) {
        return MAZED_OK;
    }
    void *built = NULL;
    MazedStatus status = view->build(board, context, &built);
    if (status != MAZED_OK) {
        memory_free(built);
        return status;
    }
    *block = publish((Board *)board, view, built);
    return *block ? MAZED_OK : MAZED_NO_MEMORY;
}

/* Threads that race here store the same answer. */
int board_remembered(const Board *board, const atomic_int *memo, int (*ask)(const Board *)) {
    int answer = atomic_load_explicit(memo, memory_order_relaxed);
    if (answer < 0) {
        answer = ask(board);
        atomic_store_explicit((atomic_int *)memo, answer, memory_order_relaxed);
    }
    return answer;
}

/* Tries both diagonals of each square of four cells, 64 squares at a time. */
static int find_diagonal_move(const Board *board) {
    const MazedGrid *grid = board->grid;
    MazedDiagonal rule = board->rules.diagonal;
    for (Node node = 0; node < grid->node_count - grid->pitch; node += 64) {
        uint64_t top_left = grid_bits(grid, node);
        uint64_t top_right = grid_bits(grid, node + 1);
        uint64_t bottom_left = grid_bits(grid, node + grid->pitch);
        uint64_t bottom_right = grid_bits(grid, node + grid->pitch + 1);
        if ((top_left & bottom_right & diagonal_passes(rule, top_right, bottom_left)) |
            (top_right & bottom_left & diagonal_passes(rule, top_left, bottom_right))) {
            return true;
        }
    }
    return false;
}

bool board_has_diagonal_move(const Board *board) {
    return board->rules.diagonal != MAZED_DIAGONAL_NEVER &&
           (!board_is(board, BOARD_PLAIN) ||
            board_remembered(board, &board->fits_diagonal, find_diagonal_move));
}

size_t board_bytes(const Board *board) {
    size_t bytes = 0;
    for (const BuiltView *built = atomic_load(&board->views); built; built = built->next) {
        bytes += memory_size(built->block);
    }
    return bytes;
}
