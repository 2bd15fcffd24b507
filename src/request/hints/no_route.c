/* Why a question has no route, where the maze seems to have been meant otherwise. */
#include "request/hints/outline.h"

enum {
    MIDDLE_GREY = 127,
    STRONG_CHROMA = 64, /* a colour that nobody would call a grey */
};

static bool explain_end(const RequestMap *map, const char *name, MazedCell cell, Hint *hint) {
    const Picture *picture = &map->picture;
    if (grid_cell_is_open(map->maze->grid, cell)) {
        return false;
    }
    Rgba pixel = image_pixel(&picture->image, image_index(&picture->image, cell));
    if (picture->corridor > 0) {
        bool looks_like_floor = (rgba_level(pixel) <= MIDDLE_GREY) == picture->floor_is_dark;
        hint_add(hint, "end_in_wall",
                 looks_like_floor ? "The %s is on a faint wall, or outside the maze. The outside "
                                    "is closed, except just in front of an opening."
                                  : "The %s is on a wall of the maze, or outside it.",
                 name);
        return true;
    }
    if (rgba_chroma(rgba_on_white(pixel)) < STRONG_CHROMA) {
        return false;
    }
    hint_add(hint, "end_in_wall",
             picture->is_read_as_cells
                 ? "The %s is on a colour that counts as a wall. Marks and drawn lines are open "
                   "only when `read` is left at its default."
                 : "The %s is on an area whose colour counts as a wall. Choose a pixel beside it.",
             name);
    return true;
}

/* Why an end is blocked in a picture, where the grid alone does not tell. Returns whether it is. */
static bool hint_at_blocked_pixel(const RequestMap *map, MazedCell source, MazedCell destination,
                                  Hint *hint) {
    return map->picture.image.levels && (explain_end(map, "source", source, hint) ||
                                         explain_end(map, "destination", destination, hint));
}

static bool is_shut_in(const MazedGrid *grid, MazedCell cell) {
    Node node = grid_node(grid, cell);
    return !grid_is_open(grid, node - 1) && !grid_is_open(grid, node + 1) &&
           !grid_is_open(grid, node - grid->pitch) && !grid_is_open(grid, node + grid->pitch);
}

/* A mark is open whatever it stands on, so it shows an inversion only by the walls around it. */
static bool looks_inverted(const Maze *maze, const MazedQuery *query, MazedCell destination) {
    const MazedGrid *grid = maze->grid;
    int walls = !grid_cell_is_open(grid, query->source) + !grid_cell_is_open(grid, destination);
    int marks =
        (maze->has_source && cell_equal(query->source, maze->source)) +
        (query->destinations.count && query->destinations.cells == maze->destinations.cells);
    Gaps gaps;
    if (walls == 0) {
        return marks == 2 && has_looks(grid) &&
               (is_shut_in(grid, query->source) || is_shut_in(grid, destination) ||
                (!has_outer_wall(grid, false, &gaps) &&
                 walls_join(grid, query->source, destination)));
    }
    return walls + marks >= 2 || (has_looks(grid) && has_outer_wall(grid, true, &gaps));
}

static bool is_in_outer_wall(const MazedGrid *grid, MazedCell cell) {
    return !grid_cell_is_open(grid, cell) &&
           (cell.row == 0 || cell.col == 0 || cell.row == grid->rows - 1 ||
            cell.col == grid->cols - 1);
}

/* Two gaps are the ends of a file, so they are worth proposing for any maze that has an inside. */
static bool has_gaps_for_ends(const MazedGrid *grid, MissingEnds blocked) {
    return blocked.source && blocked.destination && grid->rows > 2 && grid->cols > 2 &&
           gaps_find(grid, 2, false).count == 2;
}

static void hint_at_corners(const RequestMap *map, const Gaps *gaps, MissingEnds blocked,
                            MissingEnds missing, Hint *hint) {
    Hint advice = {0};
    hint_add(&advice, "end_in_wall", "The default %s",
             blocked.source && blocked.destination ? "ends, the corners, are walls"
             : blocked.source                      ? "source, the top left corner, is a wall"
                              : "destination, the bottom right corner, is a wall");
    bool has_two_gaps = gaps->count == 2 && missing.source && missing.destination;
    advise_on_ends(map, gaps, has_two_gaps ? missing : blocked, ": ", &advice);
    hint_continue(&advice, ".");
    hint_join(hint, &advice);
}

static void hint_at_end_in_outer_wall(const RequestMap *map, MazedCell source,
                                      MazedCell destination, Hint *hint) {
    bool is_source = is_in_outer_wall(map->maze->grid, source);
    if (is_source || is_in_outer_wall(map->maze->grid, destination)) {
        hint_add(
            hint, "end_in_wall",
            "The %s, %s, lies in the maze's outer wall, whose rows and columns count too, from 0.",
            is_source ? "source" : "destination",
            cell_text(&map->coordinates, is_source ? source : destination).text);
    }
}

/* An end that is open, and yet blocked. */
static bool is_crowded_by_radius(const RequestMap *map, const MazedQuery *query,
                                 const MazedResult *result) {
    const MazedGrid *grid = map->maze->grid;
    const MazedCell *cell =
        result->outcome == MAZED_SOURCE_BLOCKED        ? &query->source
        : result->outcome == MAZED_DESTINATION_BLOCKED ? query->destinations.cells
        : result->outcome == MAZED_VIA_BLOCKED         ? &query->via.cells[result->via_index]
                                                       : NULL;
    return cell && grid->clearance.radius >= 1 && grid_cell_is_open(grid, *cell);
}

void hint_at_no_route(const RequestMap *map, MissingEnds missing, const MazedQuery *query,
                      const MazedResult *result, Hint *hint) {
    if (is_crowded_by_radius(map, query, result)) {
        hint_add(hint, "end_near_wall",
                 "That cell is within `radius` of a wall or a blocked cell. With enough "
                 "`snap` it moves to where the unit can stand.");
        return;
    }
    if ((result->outcome != MAZED_SOURCE_BLOCKED && result->outcome != MAZED_DESTINATION_BLOCKED &&
         result->outcome != MAZED_NO_PATH) ||
        hint_proposes_options(hint)) {
        return;
    }
    const MazedGrid *grid = map->maze->grid;
    MazedCell destination =
        query->destinations.count ? query->destinations.cells[0] : query->via.cells[0];
    if (hint_at_blocked_pixel(map, query->source, destination, hint)) {
        return;
    }
    MissingEnds blocked = {missing.source && !grid_cell_is_open(grid, query->source),
                           missing.destination && !grid_cell_is_open(grid, destination)};
    Gaps gaps;
    bool is_walled =
        result->outcome != MAZED_NO_PATH && has_looks(grid) && has_outer_wall(grid, false, &gaps);
    if (!map->kept.maze && grid->max_cost == 0 && has_looks(grid)) {
        hint_add(hint, "floor",
                 "No cell is open. See that `open` names a value that the maze has, or for a "
                 "picture that `threshold` is low enough.");
    } else if (!is_walled && map->has_default_walls && map->maze->has_zeros &&
               looks_inverted(map->maze, query, destination)) {
        hint_add(hint, "floor",
                 "0 (or black) is a wall unless `open` says otherwise. If it is the floor in "
                 "this maze, set `open=0`.");
    } else if (!map->kept.maze && grid->rows == 1 && grid->cols >= SMALLEST_SIDE * SMALLEST_SIDE) {
        hint_add(hint, "one_row",
                 "The maze has only one row. If it was sent with `curl -d @FILE`, which "
                 "removes line ends, use --data-binary.");
    } else if (((blocked.source || blocked.destination) && has_looks(grid)) ||
               has_gaps_for_ends(grid, blocked)) {
        gaps = gaps_find(grid, 2, false);
        gaps.count = gaps.cells <= border_length(grid) / 2 ? gaps.count : 0;
        hint_at_corners(map, &gaps, blocked, missing, hint);
    } else if (is_walled) {
        hint_at_end_in_outer_wall(map, query->source, destination, hint);
    } else if (map->picture.ends && result->outcome == MAZED_NO_PATH) {
        hint_add(hint, "ends_taken",
                 "The ends were taken to be the picture's %s. An arrow, a word or a line that is "
                 "drawn across the way counts as a wall.",
                 map->picture.ends);
    }
    if (map->evidence.advise_without_route) {
        map->evidence.advise_without_route(hint);
    }
}
