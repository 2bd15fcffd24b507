/* Lays a level's layers over one another, and makes cells of the result. */
#include "format/tiled/tiled.h"

#include <stdlib.h>

#include "base/memory.h"
#include "format/profiles.h"
#include "format/tiled/inventory.h"
#include "format/tiled/layers.h"
#include "format/tiled/meanings.h"
#include "format/tiled/properties.h"
#include "format/tiled/shapes.h"
#include "format/tiled/tile_data.h"
#include "format/tiled/tmx.h"
#include "grid/grid.h"

/* The cells that a tile's collision shapes close, relative to the cell that it is placed on. */
typedef struct {
    uint32_t id_and_flips;
    size_t layer;
    bool is_odd; /* on a hexagonal map, the odd rows or columns have other neighbours */
    Buffer runs; /* of Bounds */
} Footprint;

enum { FOOTPRINT_SLOTS = 2039 }; /* a prime, so that the flips count */

/* What profiles_stack_tile() gave lately. */
typedef struct {
    double below;
    uint32_t tile;
    double code;
} RecentStack;

enum { RECENT_STACK_BITS = 9 };

typedef struct {
    Level *level;
    MazeBuilder builder;
    Bounds bounds;
    size_t cols;
    size_t cell_count;
    uint8_t *flags; /* by cell, of all its tiles */
    /* By cell, the highest of its tiles'; NULL while every tile has cost 1. With profiles, the code
     * of its tiles, or 0 for none. */
    double *costs;
    RecentStack recent[1 << RECENT_STACK_BITS];
    Footprint *footprints; /* NULL until a tile has shapes */
    bool has_shapes;       /* some shape or object is a wall */
    Owner idle_shape;      /* one that covers no centre, if its `kind` is set */
    TileData data;
    Meanings meanings;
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
    if (stack->level->options->profiles) {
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

static bool refuse_missing(Level *level, const char *kind, const char *path) {
    return level_refuse(level, PROBLEM_MISSING_FIELD,
                        "The %s \"{file=%s}\" is missing, and may say where walls are. %s", kind,
                        SHOWN(path_file_name(path)),
                        file_finder_advice(&level->options->level.finder));
}

static bool lay_object(Stack *stack, const LevelObject *object, Buffer *runs) {
    Level *level = stack->level;
    bool is_on_wall_layer = stack->roles[object->layer] == ROLE_WALLS;
    if (is_on_wall_layer && object->missing_template) {
        return refuse_missing(level, "template", object->missing_template);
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

/* `costs` alone will do if it names every tile, since that leaves nothing to guess. */
static bool request_names_walls(const Stack *stack) {
    const ReadOptions *options = stack->level->options;
    const Profiles *profiles = options->profiles;
    bool sorts_all = profiles ? profiles_sort_all(profiles) : legend_sorts_all(options->legend);
    bool names_any =
        profiles ? profiles_need_values(profiles) : !legend_is_default(options->legend);
    return options->level.lists[WALL_LAYERS].is_given || sorts_all ||
           (names_any && !stack->meanings.met_unnamed);
}

static bool has_wall_property(const Stack *stack) {
    return stack->meanings.has_wall_property ||
           (!stack->level->options->level.lists[WALL_LAYERS].is_given &&
            memchr(stack->roles, ROLE_WALLS, LEVEL_COUNT(stack->level, layers, Layer)));
}

/* Shapes do not make up for a `wall_property` that nothing has. */
static bool level_declares_walls(const Stack *stack) {
    return has_wall_property(stack) ||
           (stack->has_shapes && stack->level->options->level.lists[WALL_PROPERTIES].count == 0);
}

/* Where only the level says what a wall is, all of it must be there. */
static bool check_walls_are_known(const Stack *stack) {
    const Meanings *meanings = &stack->meanings;
    if (request_names_walls(stack)) {
        return true;
    }
    if (!level_declares_walls(stack)) {
        return inventory_ask_for_walls(stack->level);
    }
    return !meanings->missing_file ||
           refuse_missing(stack->level, meanings->missing_kind, meanings->missing_file);
}

static bool has_floor_layer(const Stack *stack) {
    for (size_t i = 0; i < LEVEL_COUNT(stack->level, layers, Layer); i++) {
        if (LEVEL_ITEMS(stack->level, layers, Layer)[i].kind == LAYER_TILES &&
            stack->roles[i] == ROLE_FLOOR) {
            return true;
        }
    }
    return false;
}

/* 0 for a wall. The legend decides only if it names the id 0. */
static double cost_without_tile(const Stack *stack) {
    const Legend *legend = stack->level->options->legend;
    CellValue none = cell_value_of_number(0);
    if (stack->level->options->profiles) {
        return code_of_number(0);
    }
    if (legend_names(legend, none) || legend_has_in_range(legend, none)) {
        return legend_meaning(legend, none).cost;
    }
    return has_floor_layer(stack) ? 0 : 1;
}

static bool finish_declaring(const Stack *stack) {
    Profiles *profiles = stack->level->options->profiles;
    if (profiles && has_floor_layer(stack)) {
        legend_add_wall(&profiles->declared, cell_value_of_number(0));
    }
    if (profiles && legend_finish(&profiles->declared, &(CellValue){0}) == LEGEND_TWO_COSTS) {
        return level_fail(stack->level, "The tilesets describe one tile twice, in different ways.");
    }
    return !profiles || !profiles->declared.entries.failed ||
           problem_no_memory(stack->level->problem);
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
    hint_add(hint, "empty_tiles",
             "Cells with no tile are walls. If they can be crossed, set `costs=0:1`.");
}

static void mention_bare_cells(Hint *hint) {
    hint_add(hint, "empty_tiles",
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
        stack->builder.evidence->advise_without_route =
            legend_is_default(stack->level->options->legend) ? propose_crossing_bare_cells
                                                             : mention_bare_cells;
    }
    return true;
}

static void hint_if_absent(const Level *level, LevelList kind, bool is_present) {
    const LevelNames *list = &level->options->level.lists[kind];
    if (list->count > 0 && !is_present) {
        hint_add(level->options->hint, "ignored", "Nothing has a property that `%s` names.",
                 list->field);
    }
}

/* Many games take a layer for walls by its name alone. */
static void hint_at_collision_layer(const Stack *stack) {
    const Level *level = stack->level;
    for (size_t i = 0; i < LEVEL_COUNT(level, layers, Layer) && !request_names_walls(stack); i++) {
        const Layer *layer = &LEVEL_ITEMS(level, layers, Layer)[i];
        if (layer->kind == LAYER_OBJECTS && stack->roles[i] == ROLE_FLOOR &&
            (strcasestr(layer->name, "colli") || strcasestr(layer->name, "wall"))) {
            hint_add(
                level->options->hint, "wall_layers",
                "If every object of the layer \"{layer=%s}\" is a wall, name it in `wall_layers`.",
                SHOWN(layer->name));
            return;
        }
    }
}

static void add_hints(const Stack *stack) {
    const Level *level = stack->level;
    const Meanings *meanings = &stack->meanings;
    Hint *hint = level->options->hint;
    if (meanings->missing_file) {
        hint_add(hint, "missing_file",
                 "The %s \"{file=%s}\" is missing, so its properties and shapes are not read. %s",
                 meanings->missing_kind, SHOWN(path_file_name(meanings->missing_file)),
                 file_finder_advice(&level->options->level.finder));
    }
    if (stack->idle_shape.kind) {
        hint_add(hint, "ignored",
                 "The shape of %s covers the centre of no cell, and so closes none.",
                 owner_text(stack->idle_shape).text);
    }
    if (meanings->has_cost_by_direction) {
        hint_add(hint, "ignored",
                 "Costs by direction, such as ge_cost_left, are not read: a tile costs the "
                 "same from every side.");
    }
    hint_at_collision_layer(stack);
    hint_if_absent(level, WALL_PROPERTIES, has_wall_property(stack));
    hint_if_absent(level, COST_PROPERTIES, meanings->has_cost_property);
}

static bool make_maze(Stack *stack, Maze *maze) {
    Level *level = stack->level;
    if (!layers_assign_roles(level, stack->roles) || !tile_data_check_size(level) ||
        !meanings_start(&stack->meanings, level) || !start_cells(stack, maze) ||
        !lay_chunks(stack) || !lay_objects(stack) || !check_walls_are_known(stack)) {
        return false;
    }
    add_hints(stack);
    stack->builder.evidence->is_of_level = true;
    maze->grid->hex = level->orientation == HEXAGONAL ? hex_of(stack) : MAZED_HEX_NONE;
    maze->unsound_diagonals = stack->meanings.unsound_diagonals;
    return finish_declaring(stack) && put_cells(stack, maze);
}

static bool read_level(Level *level, const cJSON *map, Maze *maze) {
    if (level->options->threshold >= 0) {
        return problem_fail(level->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                            "`threshold` is for pictures, and this is a Tiled map.");
    }
    Stack stack = {.level = level};
    bool ok = level_load(level, map) && make_maze(&stack, maze);
    for (size_t i = 0; stack.footprints && i < FOOTPRINT_SLOTS; i++) {
        buffer_free(&stack.footprints[i].runs);
    }
    memory_free(stack.footprints);
    memory_free(stack.flags);
    memory_free(stack.costs);
    tile_data_free(&stack.data);
    meanings_free(&stack.meanings);
    return ok;
}

bool tiled_is_xml(Span text) {
    text = span_trim_start(span_head(text, 4096), " \t\r\n");
    return span_has(span_head(text, 1), '<') &&
           (span_has_text(text, "<map") || span_has_text(text, "<tileset"));
}

bool tiled_read_xml(Span text, const ReadOptions *options, Maze *maze, Problem *problem) {
    Level level = level_new(options, problem);
    const cJSON *map = tmx_parse(&level.parser, text, problem);
    bool ok = map && read_level(&level, map, maze);
    level_free(&level);
    return ok;
}

bool tiled_read_json(const cJSON *map, const ReadOptions *options, Maze *maze, Problem *problem) {
    Level level = level_new(options, problem);
    bool ok = read_level(&level, map, maze);
    level_free(&level);
    return ok;
}
