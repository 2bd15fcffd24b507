/* Makes cells of a level's stacked layers, if its walls are known, and hints at what was ignored.
 */
#include "format/tiled/tiled.h"

#include "format/profiles.h"
#include "format/tiled/inventory.h"
#include "format/tiled/stack.h"
#include "format/tiled/tmx.h"
#include "grid/grid.h"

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
           refuse_missing_file(stack->level, meanings->missing_kind, meanings->missing_file);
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
    if (!stack_lay_level(stack, maze) || !check_walls_are_known(stack)) {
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
    stack_free(&stack);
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
