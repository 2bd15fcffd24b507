#include "request/own_maze.h"

#include "format/file.h"
#include "format/json/document.h"
#include "format/json/read.h"
#include "format/tiled/tiled.h"
#include "grid/gaps.h"
#include "request/body.h"
#include "request/frame_read.h"
#include "request/legend_read.h"
#include "request/level_read.h"
#include "request/points.h"
#include "request/profiles.h"

static bool read_cells_of_maze(Call *call, const ReadOptions *options, Maze *maze,
                               Problem *problem) {
    const Value *field = &call->fields[FIELD_MAZE];
    if (call->body_is_file && field->node) {
        return value_fail(field, problem, PROBLEM_INVALID_FIELD,
                          "`maze` is given in both the body and the query string. Keep one.");
    }
    if (call->body_is_file) {
        return check_body_is_content(&call->request, problem) &&
               file_read_maze(call->request.body, call->request.body_size, options, maze, problem);
    }
    if (!field->node) {
        return value_fail(field, problem, PROBLEM_MISSING_FIELD,
                          "The request has no maze. Give `maze`, such as [[1,1],[0,1]], or the id "
                          "of a stored `map`.");
    }
    if (options->threshold >= 0) {
        return value_fail(&call->fields[FIELD_THRESHOLD], problem, PROBLEM_UNSUPPORTED_COMBINATION,
                          "`threshold` is for pictures. For numbers, give `open` a range, such as "
                          "{\"min\": 128}.");
    }
    return json_is_level_file(field->node)
               ? tiled_read_json(field->node, options, maze, problem)
               : read_json_maze(field, &call->parser, options, maze, problem);
}

static MissingEnds missing_ends(const Call *call, const ReadOptions *options, const Maze *maze) {
    bool is_route = field_applies(FIELD_SOURCE, call->request.operation);
    return (MissingEnds){is_route && !options->source_given && !maze->has_source,
                         is_route && !options->destination_given && maze->destinations.count == 0};
}

/* Reads the maze once more, to count what has no meaning, and adds advice to the problem. */
static void advise_on_unknown_values(Call *call, ReadOptions options) {
    Histogram unknown = {0};
    Evidence evidence = {.unknown = &unknown};
    Maze maze = {0};
    Problem problem = {0};
    options.evidence = &evidence;
    options.hint = NULL;
    options.picture = NULL;
    if (!read_cells_of_maze(call, &options, &maze, &problem) && !unknown.has_more) {
        unknown.count = 0;
    }
    Hint advice = {0};
    hint_at_unknown_values(&evidence, &maze, missing_ends(call, &options, &maze), &advice);
    hint_at_tiled_csv(call, &evidence, options.legend, &advice);
    maze_free(&maze);
    if (problem.code == PROBLEM_OVERLOADED || problem.code == PROBLEM_DEADLINE_EXCEEDED) {
        *call->problem = problem;
    } else {
        problem_advise(call->problem, &advice);
    }
}

static bool check_found(Call *call, Field field, const NamedEnd *end, bool is_found) {
    if (!end->is_named || is_found) {
        return true;
    }
    return value_fail(&call->fields[field], call->problem, PROBLEM_INVALID_FIELD,
                      "No cell holds the value \"%s\" that `%s` names. Coordinates are two numbers "
                      "with a comma between, as in 7,5.",
                      cell_value_text(end->value).text, FIELDS[field].name);
}

/* A value that is both ends has marked only the source. */
static bool check_named_ends(Call *call, const Legend *legend, const Evidence *evidence) {
    Maze *maze = &call->map.own_maze;
    if (!check_found(call, FIELD_SOURCE, &legend->source, evidence->has_source)) {
        return false;
    }
    if (legend->destination.is_named &&
        legend_end_of(legend, legend->destination.value) == CELL_SOURCE) {
        maze->destinations.count = 0;
        return problem_check(call->problem, cell_list_push(&maze->destinations, maze->source));
    }
    return check_found(call, FIELD_DESTINATION, &legend->destination, evidence->has_destination);
}

/* A fault in the field is left for the operation to report. */
static bool field_is_cell(Call *call, Field field, MazedCell cell) {
    MazedCell given = {-1, -1};
    return read_cell(&call->fields[field], &call->map.coordinates, &given, &(Problem){0}) &&
           cell_equal(given, cell);
}

/* In an unmarked maze whose corners are walls, the border's two gaps stand for the ends that the
 * request leaves out, and are stored with a map. If it gives the one gap as the other's end, they
 * change places. */
static bool take_gaps_as_ends(Call *call, const MazedGrid *grid, MissingEnds *missing) {
    Maze *maze = &call->map.own_maze;
    if (maze->has_source || maze->destinations.count > 0 || maze->lacks_default_ends ||
        grid_cell_is_open(grid, (MazedCell){0, 0}) ||
        grid_cell_is_open(grid, (MazedCell){grid->rows - 1, grid->cols - 1})) {
        return true;
    }
    Gaps gaps = gaps_find(grid, 2, false);
    if (gaps.count != 2) {
        return true;
    }
    hint_at_gaps(&call->map, &gaps, &call->reply.hint);
    bool is_reversed = (missing->destination && field_is_cell(call, FIELD_SOURCE, gaps.two[1])) ||
                       (missing->source && field_is_cell(call, FIELD_DESTINATION, gaps.two[0]));
    *missing = (MissingEnds){0};
    maze->has_source = true;
    maze->source = gaps.two[is_reversed];
    return problem_check(call->problem,
                         cell_list_push(&maze->destinations, gaps.two[!is_reversed]));
}

/* Under profiles, a gap is one for any of them. */
static bool look_for_gaps(Call *call, const ReadOptions *options, MissingEnds *missing) {
    const Maze *maze = &call->map.own_maze;
    if (options->source_given && options->destination_given) {
        return true;
    }
    MazedGrid *floor = NULL;
    bool ok = problem_check(call->problem,
                            profiles_floor(profiles_of(maze), maze->grid, &call->stop, &floor)) &&
              take_gaps_as_ends(call, floor ? floor : maze->grid, missing);
    mazed_grid_free(floor);
    return ok;
}

static bool give_profiles(Call *call, Profiles *profiles) {
    Maze *maze = &call->map.own_maze;
    maze->profiles = shared_hold(&profiles->shared);
    bool has_values = grid_has_values(maze->grid) || call->map.evidence.is_of_level;
    return has_values || !profiles_need_values(profiles) ||
           value_fail(&call->fields[FIELD_PROFILES], call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                      "This maze is made of rooms and the lines between them, so its cells have no "
                      "values for `open`, `walls` or `costs` to name. Its profiles may differ in "
                      "their rules alone.");
}

static bool read_with_legend(Call *call, const Legend *legend, Profiles *profiles,
                             const LevelOptions *level, bool ends_matter, MissingEnds *missing) {
    const Value *fields = call->fields;
    RequestMap *map = &call->map;
    Maze *maze = &map->own_maze;

    ReadOptions options = {.legend = legend,
                           .profiles = profiles,
                           .max_cells = call->front_end->limits.max_cells,
                           .source_given = !ends_matter || fields[FIELD_SOURCE].node,
                           .destination_given = !ends_matter || fields[FIELD_DESTINATION].node ||
                                                fields[FIELD_DESTINATIONS].node,
                           .threshold = (int)call->options.threshold,
                           .mode = call->body_is_file ? (ReadMode)call->options.read : READ_CELLS,
                           .may_lack_line_ends = call->request.is_url_encoded,
                           .typed_cells = call->request.typed_cells,
                           .level = *level,
                           .hint = &call->reply.hint,
                           .picture = &map->picture,
                           .evidence = &map->evidence,
                           .stop = &call->stop};
    const Value *masks = masks_field(fields);
    MaskSides sides;
    if (!read_offset(&fields[FIELD_OFFSET], &options.offset, call->problem) ||
        (masks && !read_mask_sides(fields, &sides, call->problem))) {
        return false;
    }
    options.masks = masks ? &sides : NULL;
    if (!read_cells_of_maze(call, &options, maze, call->problem)) {
        if (call->problem->code == PROBLEM_BAD_CELL && map->evidence.has_unknown) {
            advise_on_unknown_values(call, options);
        }
        return false;
    }
    if (masks && !map->evidence.has_masks) {
        return value_fail(masks, call->problem, PROBLEM_INVALID_FIELD,
                          "`%s` is for %s, and this is none.", masks->name,
                          sides.key_count ? "a JSON matrix of objects"
                                          : "a matrix or a text of numbers");
    }
    if (!check_level_fields_apply(call) || (profiles && !give_profiles(call, profiles))) {
        return false;
    }
    hint_at_tiled_csv(call, &map->evidence, legend, options.hint);
    hint_at_zero_cost(map, legend, options.hint);
    map->has_default_walls = !profiles && !legend->has_open && !legend->has_walls &&
                             !legend->values_are_costs &&
                             legend_meaning(legend, cell_value_of_number(0)).kind == CELL_WALL;
    if (!check_named_ends(call, legend, &map->evidence) || !read_coordinates(call)) {
        return false;
    }
    *missing = missing_ends(call, &options, maze);
    return !(call->body_is_file || map->evidence.is_of_level) ||
           look_for_gaps(call, &options, missing);
}

/* The legend of masks only tells how their text is laid out. */
static bool read_with_profiles(Call *call, const Legend *legend, const LevelOptions *level,
                               bool ends_matter, MissingEnds *missing) {
    bool has_masks = masks_field(call->fields) != NULL;
    Profiles *profiles = NULL;
    Legend widened = {0};
    bool ok = read_profile_legends(call, has_masks ? &(Legend){0} : legend, &profiles) &&
              (profiles_reading_legend(profiles, &widened) || problem_no_memory(call->problem)) &&
              read_with_legend(call, has_masks ? legend : &widened, profiles, level, ends_matter,
                               missing);
    legend_free(&widened);
    shared_release(profiles ? &profiles->shared : NULL);
    return ok;
}

bool own_maze_read(Call *call, bool ends_matter, MissingEnds *missing) {
    Legend legend = {0};
    LevelOptions level = {0};
    bool ok = read_legend(call->fields, call_list_limit(call), &legend, call->problem) &&
              read_level_options(call, &level) &&
              (call_has(call, FIELD_PROFILES)
                   ? read_with_profiles(call, &legend, &level, ends_matter, missing)
                   : read_with_legend(call, &legend, NULL, &level, ends_matter, missing));
    level_options_free(&level);
    legend_free(&legend);
    return ok;
}
