#include "format/tiled/stack.h"

#include <stdlib.h>

#include "base/memory.h"
#include "format/profiles.h"
#include "grid/grid.h"

/* The cells that a tile's collision shapes close, relative to the cell that it is placed on. */
struct Footprint {
    uint32_t id_and_flips;
    size_t layer;
    bool is_odd; /* on a hexagonal map, the odd rows or columns have other neighbours */
    Buffer runs; /* of Bounds */
};

enum { FOOTPRINT_SLOTS = 2039 }; /* a prime, so that the flips count */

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
                if (tile_data_at(&stack->data, index++) & TILE_ID_MASK) {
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
    if (llabs(stack->bounds.left) > FRAME_MAX_OFFSET ||
        llabs(stack->bounds.top) > FRAME_MAX_OFFSET) {
        return level_fail(level, "The tiles of this map lie more than %d cells from its origin.",
                          FRAME_MAX_OFFSET);
    }
    if (!frame_has_offset(maze->frame)) {
        maze->frame.offset = (MazedCell){(int32_t)stack->bounds.top, (int32_t)stack->bounds.left};
    }
    stack->cell_count = rows * stack->cols;
    stack->flags = memory_zeroed(stack->cell_count, 1);
    builder_set_dialect(&stack->builder, DIALECT_TILES);
    if (level->options->profiles &&
        !(stack->costs = memory_zeroed(stack->cell_count, sizeof *stack->costs))) {
        return problem_no_memory(level->problem);
    }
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

static size_t cell_at(const Stack *stack, int64_t x, int64_t y) {
    return (size_t)(y - stack->bounds.top) * stack->cols + (size_t)(x - stack->bounds.left);
}

static int64_t clamp(int64_t number, int64_t low, int64_t high) {
    return number < low ? low : number > high ? high : number;
}

/* Closes the cells of the runs, moved by (x, y), as far as they lie on the map. */
static bool close_runs(Stack *stack, const Buffer *runs, int64_t x, int64_t y) {
    const Bounds *map = &stack->bounds;
    for (size_t i = 0; i < runs->size / sizeof(Bounds); i++) {
        Bounds run = ((const Bounds *)runs->data)[i];
        int64_t left = clamp(run.left + x, map->left, map->right);
        size_t width = (size_t)(clamp(run.right + x, map->left, map->right) - left);
        int64_t top = clamp(run.top + y, map->top, map->bottom);
        int64_t bottom = clamp(run.bottom + y, map->top, map->bottom);
        for (int64_t row = top; row < bottom; row++) {
            uint8_t *flags = stack->flags + cell_at(stack, left, row);
            for (size_t col = 0; col < width; col++) {
                flags[col] |= TILE_PRESENT | TILE_WALL;
            }
        }
        if (!level_go_on(stack->level, 1 + width * (size_t)(bottom - top))) {
            return false;
        }
    }
    return true;
}

/* The footprint is found once, on a cell beside the origin, and then moved to each tile's place. */
static bool lay_shapes(Stack *stack, uint32_t id_and_flips, bool is_settled, size_t layer,
                       int64_t x, int64_t y) {
    Level *level = stack->level;
    if (!stack->footprints &&
        !(stack->footprints = memory_zeroed(FOOTPRINT_SLOTS, sizeof *stack->footprints))) {
        return problem_no_memory(level->problem);
    }
    bool is_odd = level->orientation == HEXAGONAL && (level->shifts_columns ? x : y) % 2 != 0;
    Footprint *footprint =
        &stack->footprints[(2 * (uint64_t)id_and_flips + is_odd) % FOOTPRINT_SLOTS];
    if (footprint->id_and_flips != id_and_flips || footprint->layer != layer ||
        footprint->is_odd != is_odd) {
        int64_t cols = (int64_t)stack->cols + 1;
        int64_t rows = stack->bounds.bottom - stack->bounds.top + 1;
        *footprint = (Footprint){id_and_flips, layer, is_odd, footprint->runs};
        footprint->runs.size = 0;
        if (!shapes_cover_tile(level, id_and_flips, is_settled,
                               &LEVEL_ITEMS(level, layers, Layer)[layer], is_odd, is_odd,
                               (Bounds){-cols, -rows, cols, rows}, &footprint->runs)) {
            return false;
        }
        stack->has_shapes = true;
    }
    if (footprint->runs.size == 0 && !(stack->flags[cell_at(stack, x, y)] & TILE_WALL)) {
        stack->idle_shape = (Owner){"tile", "", id_and_flips & TILE_ID_MASK};
    }
    return close_runs(stack, &footprint->runs, x - is_odd, y - is_odd);
}

static bool keep_tile(Stack *stack, uint32_t tile, double *code) {
    size_t slot = (double_hash(*code, RECENT_STACK_BITS) + tile) % (1 << RECENT_STACK_BITS);
    RecentStack *recent = &stack->recent[slot];
    if (recent->tile != tile || recent->below != *code) {
        *recent = (RecentStack){*code, tile,
                                profiles_stack_tile(stack->level->options->profiles, *code, tile)};
    }
    *code = recent->code;
    return builder_check_profiles(&stack->builder, (MazedCell){0});
}

static bool lay_floor_tile(Stack *stack, uint32_t id_and_flips, size_t layer, int64_t x,
                           int64_t y) {
    const TileMeaning *meaning = meaning_of_tile(&stack->meanings, id_and_flips & TILE_ID_MASK);
    if (!meaning || (!stack->costs && !(meaning->flags & TILE_WALL) && meaning->cost != 1 &&
                     !spell_out_costs(stack))) {
        return false;
    }
    size_t cell = cell_at(stack, x, y);
    stack->flags[cell] |= meaning->flags;
    if (stack->costs && stack->level->options->profiles) {
        if (!keep_tile(stack, meaning->id, &stack->costs[cell])) {
            return false;
        }
    } else if (stack->costs && meaning->cost > stack->costs[cell]) {
        stack->costs[cell] = meaning->cost;
    }
    return !meaning->has_shapes ||
           lay_shapes(stack, id_and_flips, meaning->is_settled, layer, x, y);
}

/* What lies outside a finite map is dropped, as the editor does not show it. */
static bool lay_chunk(Stack *stack, const Chunk *chunk, LayerRole role) {
    const Bounds *bounds = &stack->bounds;
    bool ok = tile_data_decode(stack->level, chunk, &stack->data);
    size_t index = 0;
    for (int64_t y = chunk->y; ok && chunk->width > 0 && y - chunk->y < chunk->height; y++) {
        for (int64_t x = chunk->x; ok && x - chunk->x < chunk->width; x++) {
            uint32_t id = tile_data_at(&stack->data, index++);
            if (!(id & TILE_ID_MASK) || x < bounds->left || x >= bounds->right || y < bounds->top ||
                y >= bounds->bottom) {
                continue;
            }
            if (role == ROLE_WALLS) {
                stack->flags[cell_at(stack, x, y)] |= TILE_PRESENT | TILE_WALL;
            } else {
                ok = lay_floor_tile(stack, id, chunk->layer, x, y);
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

bool refuse_missing_file(Level *level, const char *kind, const char *path) {
    return level_refuse(level, PROBLEM_MISSING_FIELD,
                        "The %s \"{file=%s}\" is missing, and may say where walls are. %s", kind,
                        SHOWN(path_file_name(path)),
                        file_finder_advice(&level->options->level.finder));
}

static bool lay_object(Stack *stack, const LevelObject *object, Buffer *runs) {
    Level *level = stack->level;
    bool is_on_wall_layer = stack->roles[object->layer] == ROLE_WALLS;
    if (is_on_wall_layer && object->missing_template) {
        return refuse_missing_file(level, "template", object->missing_template);
    }
    bool is_wall = is_on_wall_layer || object_is_wall(&stack->meanings, object);
    if (!is_wall && !tile_has_shapes(level, object->tile)) {
        return level_go_on(level, 16);
    }
    runs->size = 0;
    stack->has_shapes = true;
    if (!shapes_cover_object(level, object, is_wall, stack->bounds, runs)) {
        return false;
    }
    if (runs->size == 0) {
        stack->idle_shape = owner_of_object(level, object);
    }
    return close_runs(stack, runs, 0, 0);
}

static bool lay_objects(Stack *stack) {
    Buffer runs = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < LEVEL_COUNT(stack->level, objects, LevelObject); i++) {
        const LevelObject *object = &LEVEL_ITEMS(stack->level, objects, LevelObject)[i];
        ok = stack->roles[object->layer] == ROLE_IGNORED || lay_object(stack, object, &runs);
    }
    buffer_free(&runs);
    return ok;
}

bool stack_lay_level(Stack *stack, Maze *maze) {
    Level *level = stack->level;
    return layers_assign_roles(level, stack->roles) && tile_data_check_size(level) &&
           meanings_start(&stack->meanings, level) && start_cells(stack, maze) &&
           lay_chunks(stack) && lay_objects(stack);
}

void stack_free(Stack *stack) {
    for (size_t i = 0; stack->footprints && i < FOOTPRINT_SLOTS; i++) {
        buffer_free(&stack->footprints[i].runs);
    }
    memory_free(stack->footprints);
    memory_free(stack->flags);
    memory_free(stack->costs);
    tile_data_free(&stack->data);
    meanings_free(&stack->meanings);
}
