/* Why an end is blocked in a picture, where the grid alone does not tell. */
#include "format/vision/geometry.h"
#include "format/vision/marks.h"
#include "grid/grid.h"
#include "request/hints/hints.h"

enum { SAMPLES = 1024, MIDDLE_GREY = 127 };

static bool is_closed(const RequestMap *map, MazedCell cell) {
    return !grid_cell_is_open(map->maze->grid, cell);
}

/* The brightness of an end that is a wall for its dark colour; or else 255. */
static int level_if_coloured(const RequestMap *map, MazedCell cell) {
    const Image *image = &map->picture.image;
    size_t index = image_index(image, cell);
    bool is_coloured = hue_of(image_pixel(image, index)) != HUE_NONE;
    return is_coloured && is_closed(map, cell) && image->levels[index] <= MIDDLE_GREY
               ? image->levels[index]
               : 255;
}

/* Whether the walls would stand at that threshold: all the grey ones, and most of the others. */
static bool walls_are_darker(const RequestMap *map, int threshold) {
    const Image *image = &map->picture.image;
    int standing = 0;
    int fallen = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        MazedCell cell = box_sample(image_box(image), i);
        size_t index = image_index(image, cell);
        if (is_closed(map, cell) && image->levels[index] <= threshold) {
            standing++;
        } else if (is_closed(map, cell) && hue_of(image_pixel(image, index)) == HUE_NONE) {
            return false;
        } else {
            fallen += is_closed(map, cell);
        }
    }
    return fallen <= standing || fallen < SAMPLES / 8;
}

static bool hint_at_colour(const RequestMap *map, MazedCell source, MazedCell destination,
                           Hint *hint) {
    int source_level = level_if_coloured(map, source);
    int level = smaller(source_level, level_if_coloured(map, destination));
    if (level == 255) {
        return false;
    }
    hint_add(hint, "The %s is on a colour so dark that it counts as a wall.",
             source_level < 255 ? "source" : "destination");
    if (walls_are_darker(map, level * 3 / 4)) {
        hint_add(hint, "If that is a mark, open it with `threshold=%d`.", level * 3 / 4);
    } else {
        hint_add(hint, "If that is a mark, choose a bright pixel beside it.");
    }
    return true;
}

static bool is_outside(const RequestMap *map, MazedCell cell) {
    const Picture *picture = &map->picture;
    bool is_dark = picture->image.levels[image_index(&picture->image, cell)] <= MIDDLE_GREY;
    return is_closed(map, cell) && is_dark == picture->floor_is_dark;
}

static MazedCell nearest_opening(const Picture *picture, MazedCell cell) {
    return picture
        ->openings[picture->opening_count == 2 && pixel_distance(cell, picture->openings[1]) <
                                                      pixel_distance(cell, picture->openings[0])];
}

static bool hint_at_outside(const RequestMap *map, const MazedCell ends[2], Hint *hint) {
    const Picture *picture = &map->picture;
    bool outside[2];
    char pairs[2][CELL_ROOM];
    MazedCell moved[2];
    for (int i = 0; i < 2; i++) {
        outside[i] = is_outside(map, ends[i]);
        moved[i] = outside[i] ? nearest_opening(picture, ends[i]) : ends[i];
        *put_pair(pairs[i], &map->coordinates, moved[i]) = '\0';
    }
    if (!outside[0] && !outside[1]) {
        return false;
    }
    hint_add(hint, "The %s is outside the maze or on a wall, and the outside is closed.",
             outside[0] ? "source" : "destination");
    if (picture->opening_count > 0 && !cell_equal(moved[0], moved[1])) {
        hint_add(hint, "To go by the nearest opening, set `source=%s` and `destination=%s`.",
                 pairs[0], pairs[1]);
    }
    return true;
}

bool hint_at_blocked_pixel(const RequestMap *map, MazedCell source, MazedCell destination,
                           Hint *hint) {
    const Picture *picture = &map->picture;
    if (!picture->image.levels) {
        return false;
    }
    return (picture->corridor > 0 &&
            hint_at_outside(map, (MazedCell[]){source, destination}, hint)) ||
           hint_at_colour(map, source, destination, hint);
}
