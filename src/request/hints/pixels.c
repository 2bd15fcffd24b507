/* Why an end is blocked in a picture, where the grid alone does not tell. */
#include "grid/grid.h"
#include "request/hints/hints.h"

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

bool hint_at_blocked_pixel(const RequestMap *map, MazedCell source, MazedCell destination,
                           Hint *hint) {
    return map->picture.image.levels && (explain_end(map, "source", source, hint) ||
                                         explain_end(map, "destination", destination, hint));
}
