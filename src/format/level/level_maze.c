/* Lays a level's layers over one another, and makes cells of the result. */
#include <inttypes.h>

#include "base/memory.h"
#include "format/level/layers.h"
#include "format/level/tile_data.h"
#include "format/level/tile_meanings.h"
#include "grid/grid.h"

/* In the editor's tiles; `right` and `bottom` lie outside. */
typedef struct {
    int64_t left;
    int64_t top;
    int64_t right;
    int64_t bottom;
} Bounds;

typedef struct {
    Level *level;
    MazeBuilder builder;
    Bounds bounds;
    size_t cols;
    size_t cell_count;
    uint8_t *flags; /* by cell, of all its tiles */
    double *costs;  /* by cell, of its dearest tile; NULL while every tile has cost 1 */
    TileData data;
    TileMeanings meanings;
    uint8_t roles[LEVEL_MOST_LAYERS];
} Stack;

static void widen(Bounds *bounds, int64_t x, int64_t y) {
    bounds->left = x < bounds->left ? x : bounds->left;
    bounds->top = y < bounds->top ? y : bounds->top;
    bounds->right = x >= bounds->right ? x + 1 : bounds->right;
    bounds->bottom = y >= bounds->bottom ? y + 1 : bounds->bottom;
}

/* Of every layer, so that a cell keeps its place whichever layers count. */
static bool bound_tiles(Stack *stack) {
    Level *level = stack->level;
    Bounds bounds = {INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN};
    for (size_t i = 0; i < LEVEL_COUNT(level, chunks, Chunk); i++) {
        const Chunk *chunk = &LEVEL_ITEMS(level, chunks, Chunk)[i];
        bool ok = tile_data_decode(level, chunk, &stack->data);
        size_t index = 0;
        for (int64_t y = 0; ok && chunk->width > 0 && y < chunk->height; y++) {
            for (int64_t x = 0; x < chunk->width; x++) {
                if (tile_data_id(&stack->data, index++)) {
                    widen(&bounds, chunk->x + x, chunk->y + y);
                }
            }
            ok = level_go_on(level, (size_t)chunk->width);
        }
        if (!ok) {
            return false;
        }
    }
    stack->bounds = bounds.left < bounds.right ? bounds : (Bounds){0};
    return true;
}

static bool start_cells(Stack *stack, Maze *maze) {
    Level *level = stack->level;
    stack->bounds = (Bounds){.right = level->width, .bottom = level->height};
    if (level->is_infinite && !bound_tiles(stack)) {
        return false;
    }
    size_t rows = (size_t)(stack->bounds.bottom - stack->bounds.top);
    stack->cols = (size_t)(stack->bounds.right - stack->bounds.left);
    if (!builder_start(&stack->builder, level->options, rows, stack->cols, maze, level->problem)) {
        return false;
    }
    stack->cell_count = rows * stack->cols;
    stack->flags = memory_zeroed(stack->cell_count, 1);
    return stack->flags || problem_no_memory(level->problem);
}

static bool spell_out_costs(Stack *stack) {
    stack->costs = memory_alloc(stack->cell_count, sizeof *stack->costs);
    if (!stack->costs) {
        return problem_no_memory(stack->level->problem);
    }
    for (size_t cell = 0; cell < stack->cell_count; cell++) {
        stack->costs[cell] = stack->flags[cell] ? 1 : 0;
        if (!level_go_on(stack->level, 1)) {
            return false;
        }
    }
    return true;
}

static bool lay_tile(Stack *stack, size_t cell, uint32_t id) {
    const TileMeaning *meaning = tile_meaning(&stack->meanings, id);
    if (!meaning || (!stack->costs && !(meaning->flags & TILE_WALL) && meaning->cost != 1 &&
                     !spell_out_costs(stack))) {
        return false;
    }
    stack->flags[cell] |= meaning->flags;
    if (stack->costs && meaning->cost > stack->costs[cell]) {
        stack->costs[cell] = meaning->cost;
    }
    return true;
}

/* What lies outside a finite map is dropped, as the editor does not show it. */
static bool lay_chunk(Stack *stack, const Chunk *chunk, LayerRole role) {
    const Bounds *bounds = &stack->bounds;
    bool ok = tile_data_decode(stack->level, chunk, &stack->data);
    size_t index = 0;
    for (int64_t y = chunk->y; ok && chunk->width > 0 && y - chunk->y < chunk->height; y++) {
        for (int64_t x = chunk->x; ok && x - chunk->x < chunk->width; x++) {
            uint32_t id = tile_data_id(&stack->data, index++);
            if (!id || x < bounds->left || x >= bounds->right || y < bounds->top ||
                y >= bounds->bottom) {
                continue;
            }
            size_t cell = (size_t)(y - bounds->top) * stack->cols + (size_t)(x - bounds->left);
            if (role == ROLE_WALLS) {
                stack->flags[cell] |= TILE_PRESENT | TILE_WALL;
            } else {
                ok = lay_tile(stack, cell, id);
            }
        }
        ok = ok && level_go_on(stack->level, (size_t)chunk->width);
    }
    return ok;
}

static bool lay_chunks(Stack *stack) {
    for (size_t i = 0; i < LEVEL_COUNT(stack->level, chunks, Chunk); i++) {
        const Chunk *chunk = &LEVEL_ITEMS(stack->level, chunks, Chunk)[i];
        LayerRole role = stack->roles[chunk->layer];
        if (role != ROLE_IGNORED && !lay_chunk(stack, chunk, role)) {
            return false;
        }
    }
    return true;
}

/* `costs` alone will do if it names every tile, since that leaves nothing to guess. */
static bool walls_are_explained(const Stack *stack) {
    const ReadOptions *options = stack->level->options;
    return options->level.lists[WALL_LAYERS].is_given || stack->meanings.has_wall_property ||
           legend_sorts_all(options->legend) ||
           (!legend_is_default(options->legend) && !stack->meanings.met_unnamed);
}

/* 0 for a wall. The legend decides only if it names the id 0. */
static double cost_without_tile(const Stack *stack) {
    const Legend *legend = stack->level->options->legend;
    CellValue none = cell_value_of_number(0);
    if (legend_names(legend, none) || (legend->has_range && legend->min <= 0 && legend->max >= 0)) {
        return legend_meaning(legend, none).cost;
    }
    for (size_t i = 0; i < LEVEL_COUNT(stack->level, layers, Layer); i++) {
        if (LEVEL_ITEMS(stack->level, layers, Layer)[i].kind == LAYER_TILES &&
            stack->roles[i] == ROLE_FLOOR) {
            return 0;
        }
    }
    return 1;
}

static bool put_fences(Stack *stack, MazedGrid *grid, MazedCell cell, unsigned sides) {
    if (grid->hex) {
        return problem_fail(
            stack->level->problem, PROBLEM_UNSUPPORTED_COMBINATION,
            "The tiles of a hexagonal map cannot have fences, such as ge_collide_up.");
    }
    return problem_check(stack->level->problem,
                         mazed_grid_fence(grid, (MazedArea){cell, cell}, sides, MAZED_BLOCKS_IN));
}

/* Cutting off an odd number of rows or columns makes the odd ones even. */
static MazedHex hex_of(const Stack *stack) {
    const Level *level = stack->level;
    bool is_cut_odd = (level->shifts_columns ? stack->bounds.left : stack->bounds.top) % 2 != 0;
    bool shifts_even = level->shifts_even != is_cut_odd;
    if (level->shifts_columns) {
        return shifts_even ? MAZED_HEX_EVEN_Q : MAZED_HEX_ODD_Q;
    }
    return shifts_even ? MAZED_HEX_EVEN_R : MAZED_HEX_ODD_R;
}

/* These two are for a level that is drawn on nothing, as a platform game's is. */
static void propose_crossing_bare_cells(Hint *hint) {
    hint_add(hint, "Cells with no tile are walls. If they can be crossed, set `costs=0:1`.");
}

static void mention_bare_cells(Hint *hint) {
    hint_add(hint,
             "Cells with no tile are walls. If they can be crossed, give 0 a cost in `costs`.");
}

static bool put_cells(Stack *stack, Maze *maze) {
    double bare_cost = cost_without_tile(stack);
    size_t index = 0;
    size_t bare_walls = 0;
    size_t open_cells = 0;
    for (MazedCell cell = {0}; cell.row < maze->grid->rows; cell.row++) {
        for (cell.col = 0; cell.col < maze->grid->cols; cell.col++, index++) {
            uint8_t flags = stack->flags[index];
            double cost = !flags ? bare_cost : stack->costs ? stack->costs[index] : 1;
            CellKind kind = flags & TILE_SOURCE              ? CELL_SOURCE
                            : flags & TILE_DESTINATION       ? CELL_DESTINATION
                            : flags & TILE_WALL || cost == 0 ? CELL_WALL
                                                             : CELL_OPEN;
            bare_walls += !flags && kind == CELL_WALL;
            open_cells += kind != CELL_WALL;
            if (!builder_put_meaning(&stack->builder, cell, (CellMeaning){kind, cost}) ||
                (flags & TILE_FENCES &&
                 !put_fences(stack, maze->grid, cell, flags & TILE_FENCES))) {
                return false;
            }
        }
    }
    if (bare_walls > open_cells) {
        stack->builder.census->advise_without_route =
            legend_is_default(stack->level->options->legend) ? propose_crossing_bare_cells
                                                             : mention_bare_cells;
    }
    return true;
}

static void hint_if_absent(const Level *level, LevelList kind, bool is_present) {
    const LevelNames *list = &level->options->level.lists[kind];
    if (list->count > 0 && !is_present) {
        hint_add(level->options->hint, "No tile has a property that `%s` names.", list->field);
    }
}

static void add_hints(const Stack *stack) {
    const Level *level = stack->level;
    Hint *hint = level->options->hint;
    if (level->is_infinite) {
        hint_add(hint,
                 "The map is infinite, and was cut to its tiles: row 0, column 0 is Tiled's "
                 "x %" PRId64 ", y %" PRId64 ".",
                 stack->bounds.left, stack->bounds.top);
    }
    if (stack->meanings.met_missing) {
        const char *name = path_file_name(level_text(level, stack->meanings.met_missing->source));
        hint_add(hint, "The tileset \"%s\" is missing, so its tiles have no properties. %s",
                 excerpt_of(name, strlen(name)).text,
                 file_finder_advice(&level->options->level.finder));
    }
    if (stack->meanings.has_cost_by_direction) {
        hint_add(hint, "Costs by direction, such as ge_cost_left, are not read: a tile costs the "
                       "same from every side.");
    }
    hint_if_absent(level, WALL_PROPERTIES, stack->meanings.has_wall_property);
    hint_if_absent(level, COST_PROPERTIES, stack->meanings.has_cost_property);
}

static bool make_maze(Stack *stack, Maze *maze) {
    Level *level = stack->level;
    if (!layers_assign_roles(level, stack->roles) || !tile_data_check_size(level) ||
        !level_add_named_tilesets(level) || !tile_meanings_start(&stack->meanings, level) ||
        !start_cells(stack, maze) || !lay_chunks(stack)) {
        return false;
    }
    if (!walls_are_explained(stack)) {
        return layers_refuse_unexplained(level);
    }
    add_hints(stack);
    stack->builder.census->is_of_level = true;
    maze->grid->hex = level->is_hexagonal ? hex_of(stack) : MAZED_HEX_NONE;
    return put_cells(stack, maze);
}

bool level_make_maze(Level *level, Maze *maze) {
    if (level->options->threshold >= 0) {
        return problem_fail(level->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                            "`threshold` is for pictures, and this is a Tiled map.");
    }
    Stack stack = {.level = level};
    bool ok = make_maze(&stack, maze);
    memory_free(stack.flags);
    memory_free(stack.costs);
    tile_data_free(&stack.data);
    tile_meanings_free(&stack.meanings);
    return ok;
}
