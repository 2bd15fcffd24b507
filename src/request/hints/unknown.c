/* What a value without a meaning stands for: one that occurs once is a mark, one that forms the
 * border is a wall, and several numbers are costs. */
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/span.h"
#include "request/hints/outline.h"

/* The counted values, by how often they occur. */
typedef struct {
    const CountedValue *once[HISTOGRAM_MOST_VALUES];
    const CountedValue *often[HISTOGRAM_MOST_VALUES];
    size_t once_count;
    size_t often_count;
    bool are_numbers;
    bool can_be_options; /* each can stand in one as it is */
} Sorted;

static Sorted sort_values(const Histogram *unknown) {
    Sorted sorted = {.are_numbers = true, .can_be_options = true};
    for (const CountedValue *value = unknown->values; value < unknown->values + unknown->count;
         value++) {
        *(value->count == 1 ? &sorted.once[sorted.once_count++]
                            : &sorted.often[sorted.often_count++]) = value;
        sorted.are_numbers &= value->is_number;
        sorted.can_be_options &=
            value->text[0] && !strpbrk(value->text, ",:`\"[{") && !strstr(value->text, "..") &&
            strcmp(excerpt_of(value->text, strlen(value->text)).text, value->text) == 0;
    }
    return sorted;
}

/* A, Begin, Start, Player, Mouse, Robot, In. */
static bool looks_like_source(const CountedValue *value) {
    return is_one_of(value->text[0], "AaSsPpMmRrIi@") || strcasecmp(value->text, "begin") == 0;
}

static bool goes_before(const CountedValue *a, const CountedValue *b) {
    if (looks_like_source(a) != looks_like_source(b)) {
        return looks_like_source(a);
    }
    return a->is_number && b->is_number ? strtod(a->text, NULL) < strtod(b->text, NULL)
                                        : strcmp(a->text, b->text) < 0;
}

/* A number, a character or a word, but not what a spreadsheet leaves for a missing value. */
static bool may_be_mark(const CountedValue *value) {
    Span text = {value->text, value->text + strlen(value->text)};
    bool is_word = span_is_empty(span_trim_start(
                       text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")) &&
                   strcasecmp(value->text, "nan") != 0 && strcasecmp(value->text, "na") != 0;
    return value->is_number || is_word || (span_character_count(text) == 1 && *text.at != '?');
}

static bool are_tile_ids(const Evidence *evidence) {
    return evidence->is_of_layer || evidence->has_flipped_tile;
}

/* People choose small or round costs, and measured ones have fractions. Ids are any whole numbers,
 * with -1 for no tile in Tiled's CSV export. */
static bool may_be_tile_ids(const Evidence *evidence) {
    enum { LARGEST_SMALL_COST = 12 };
    const Histogram *unknown = evidence->unknown;
    bool has_id = evidence->has_minus_one;
    for (size_t i = 0; i < unknown->count; i++) {
        double number = strtod(unknown->values[i].text, NULL);
        if (number != floor(number)) {
            return false;
        }
        has_id |= number > LARGEST_SMALL_COST && fmod(number, 5) != 0;
    }
    return has_id || are_tile_ids(evidence);
}

/* A number that occurs once may as well be a rare tile or a cost. Numbers pass for ends only as two
 * digits in a maze that is otherwise of 0s and 1s. */
static bool numbers_may_be_marks(const Evidence *evidence, const Sorted *sorted, const Maze *maze) {
    size_t numbers = 0;
    size_t digits = 0;
    for (size_t i = 0; i < sorted->once_count; i++) {
        numbers += sorted->once[i]->is_number;
        digits += sorted->once[i]->is_number && strlen(sorted->once[i]->text) == 1;
    }
    return numbers == 0 ||
           (digits == 2 && sorted->often_count == 0 && maze->has_zeros && !are_tile_ids(evidence));
}

/* Nothing unless the values that occur once can be the ends that are missing. */
static Hint advice_on_marks(const Sorted *sorted, MissingEnds missing) {
    Hint advice = {0};
    const CountedValue *const *once = sorted->once;
    if (sorted->once_count == 0 || !may_be_mark(once[0]) ||
        !may_be_mark(once[sorted->once_count - 1])) {
        return advice;
    }
    if (sorted->once_count == 2 && missing.source && missing.destination) {
        bool swapped = goes_before(once[1], once[0]);
        hint_add(&advice, "marks",
                 "If what occurs only once marks an end, set `source=%s` and `destination=%s`.",
                 once[swapped]->text, once[!swapped]->text);
    } else if (sorted->once_count == 1 && (missing.source || missing.destination)) {
        bool is_source = missing.source && (!missing.destination || looks_like_source(once[0]));
        hint_add(&advice, "marks", "If what occurs only once marks an end, set `%s=%s`.",
                 is_source ? "source" : "destination", once[0]->text);
    }
    return advice;
}

/* As in an occupancy grid, where 0 is free and 100 or -1 is not. In a picture's values, 255 is. */
static bool is_obstacle(const CountedValue *value, const MazedGrid *grid) {
    return value->is_number && strcmp(value->text, "255") != 0 &&
           !grid_cell_is_open(grid, (MazedCell){0, 0}) &&
           !grid_cell_is_open(grid, (MazedCell){grid->rows - 1, grid->cols - 1}) &&
           !has_outer_wall(grid, false, &(Gaps){0});
}

/* What to make of all but the marks. Returns false if that is not clear. */
static bool advise_on_ground(const Evidence *evidence, const Sorted *sorted, const Maze *maze,
                             Hint *advice) {
    Gaps gaps;
    if (sorted->often_count == 0) {
        if (maze->has_zeros && evidence->has_floor && has_outer_wall(maze->grid, true, &gaps) &&
            (has_looks(maze->grid) || gaps.count == 0)) {
            hint_add(advice, "floor", "If the border of 1s is a wall, set `open=0`.");
        } else if (!evidence->has_floor && (evidence->floor_like || maze->has_zeros)) {
            char floor = (char)(evidence->floor_like ? evidence->floor_like : '0');
            hint_add(advice, "floor", "If \"%c\" is the floor, set `open=%c`.", floor, floor);
        }
        return true;
    }
    bool has_other_walls =
        grid_open_count(maze->grid) < (size_t)maze->grid->rows * (size_t)maze->grid->cols;
    /* Two values that are all there is: the wall is the one that forms the border. */
    bool is_pair =
        sorted->often_count == 2 && !has_other_walls && !evidence->has_floor && !maze->lines.kind;
    if (sorted->often_count > 1 && !is_pair) {
        return false;
    }
    const CountedValue *value =
        sorted->often[is_pair && sorted->often[1]->on_border > sorted->often[0]->on_border];
    if (maze->lines.kind) {
        hint_add(advice, "cell_values", "If the rooms with \"%s\" are open, set `costs=%s:1`.",
                 value->text, value->text);
        return true;
    }
    /* So it is beside 0s alone. */
    bool is_border =
        has_looks(maze->grid) && 4 * value->on_border >= 3 * (size_t)border_length(maze->grid);
    bool is_wall = has_other_walls       ? is_border && maze->has_zeros && !evidence->has_floor
                   : evidence->has_floor ? is_border || !value->is_number
                                         : is_border && is_pair;
    if (is_wall) {
        hint_add(advice, "cell_values", "If \"%s\" is the wall, set `walls=%s`.", value->text,
                 value->text);
    } else if (maze->has_zeros && !evidence->has_floor && is_obstacle(value, maze->grid)) {
        hint_add(advice, "floor", "If 0 is the floor, set `open=0`.");
    } else if (has_other_walls && !evidence->has_floor) {
        hint_add(advice, "floor", "If \"%s\" is the floor, set `open=%s`.", value->text,
                 value->text);
    }
    return advice->text[0];
}

void hint_at_unknown_values(const Evidence *evidence, const Maze *maze, MissingEnds missing,
                            Hint *hint) {
    const Histogram *unknown = evidence->unknown;
    Sorted sorted = sort_values(unknown);
    bool is_counted = unknown->count > 0 && !unknown->has_more && sorted.can_be_options;
    Hint marks = numbers_may_be_marks(evidence, &sorted, maze) ? advice_on_marks(&sorted, missing)
                                                               : (Hint){0};
    Hint ground = {0};
    if (is_counted && (marks.text[0] || sorted.once_count == 0) &&
        advise_on_ground(evidence, &sorted, maze, &ground)) {
        message_join(ground.text, &ground.values, marks.text, &marks.values);
        hint_add(&ground, "cell_values", "A value can also be given a cost in `costs`.");
        hint_join(hint, &ground);
    } else if (unknown->count > 0 && sorted.are_numbers && !may_be_tile_ids(evidence) &&
               (unknown->has_more || (sorted.often_count > 0 && sorted.once_count == 0) ||
                unknown->count > 2)) {
        hint_add(hint, "cell_values",
                 "If each number is the cost of its cell, and 0 a wall, set `costs=values`. "
                 "If not, list the floor's values in `open` or the walls' in `walls`. Masks of "
                 "each cell's walls need `wall_bits`.");
    } else {
        hint_add(hint, "cell_values",
                 "List the floor's values in `open` or the walls' in `walls`, or give this one a "
                 "cost in `costs`.%s%s",
                 unknown->count > 0 && sorted.are_numbers && !are_tile_ids(evidence)
                     ? " If each number is the cost of its cell, set `costs` to \"values\"."
                     : "",
                 sorted.once_count > 0 && (missing.source || missing.destination)
                     ? " One that marks an end can be the `source` or the `destination`."
                     : "");
    }
}

/* Tiled's CSV export writes -1 for no tile, counts tiles within their tileset from 0, and leaves a
 * flipped tile's high bits in its number. */
void hint_at_tiled_csv(const Call *call, const Evidence *evidence, const Legend *legend,
                       Hint *hint) {
    if (!call->body_is_file || !evidence->is_of_text) {
        return;
    }
    bool expects_minus_one = legend->has_range || legend->values_are_costs ||
                             legend_names(legend, cell_value_of_number(-1));
    if (evidence->has_flipped_tile || (evidence->has_minus_one && !expects_minus_one)) {
        hint_add(hint, "tiled_csv",
                 "If this is Tiled's CSV export, -1 is no tile and ids count from 0%s. The map "
                 "itself can be sent instead.",
                 evidence->has_flipped_tile
                     ? ", and the huge numbers are flipped tiles, which match "
                       "no id here"
                     : "");
    }
}
