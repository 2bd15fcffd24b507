/* What a value without a meaning stands for: one that occurs once is a mark, one that forms the
 * border is a wall, and several numbers are costs. */
#include <stdlib.h>
#include <strings.h>

#include "base/span.h"
#include "request/hints/outline.h"

/* The counted values, by how often they occur. */
typedef struct {
    const CountedValue *once[CENSUS_MAX_VALUES];
    const CountedValue *often[CENSUS_MAX_VALUES];
    size_t once_count;
    size_t often_count;
    bool are_numbers;
    bool can_be_options; /* each can stand in one as it is */
} Sorted;

static Sorted sort_values(const Census *census) {
    Sorted sorted = {.are_numbers = true, .can_be_options = true};
    for (const CountedValue *value = census->values; value < census->values + census->count;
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
        hint_add(&advice,
                 "If what occurs only once marks an end, set `source=%s` and `destination=%s`.",
                 once[swapped]->text, once[!swapped]->text);
    } else if (sorted->once_count == 1 && (missing.source || missing.destination)) {
        bool is_source = missing.source && (!missing.destination || looks_like_source(once[0]));
        hint_add(&advice, "If what occurs only once marks an end, set `%s=%s`.",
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
static bool advise_on_ground(const Census *census, const Sorted *sorted, const Maze *maze,
                             Hint *advice) {
    Gaps gaps;
    if (sorted->often_count == 0) {
        if (maze->has_zeros && census->has_floor && has_outer_wall(maze->grid, true, &gaps) &&
            (has_looks(maze->grid) || gaps.count == 0)) {
            hint_add(advice, "If the border of 1s is a wall, set `open=0`.");
        } else if (!census->has_floor && (census->floor_like || maze->has_zeros)) {
            char floor = (char)(census->floor_like ? census->floor_like : '0');
            hint_add(advice, "If \"%c\" is the floor, set `open=%c`.", floor, floor);
        }
        return true;
    }
    bool has_other_walls =
        grid_open_count(maze->grid) < (size_t)maze->grid->rows * (size_t)maze->grid->cols;
    /* Two values that are all there is: the wall is the one that forms the border. */
    bool is_pair =
        sorted->often_count == 2 && !has_other_walls && !census->has_floor && !maze->lines.kind;
    if (sorted->often_count > 1 && !is_pair) {
        return false;
    }
    const CountedValue *value =
        sorted->often[is_pair && sorted->often[1]->on_border > sorted->often[0]->on_border];
    if (maze->lines.kind) {
        hint_add(advice, "If the rooms with \"%s\" are open, set `costs=%s:1`.", value->text,
                 value->text);
        return true;
    }
    /* So it is beside 0s alone. */
    bool is_border =
        has_looks(maze->grid) && 4 * value->on_border >= 3 * (size_t)border_length(maze->grid);
    bool is_wall = has_other_walls     ? is_border && maze->has_zeros && !census->has_floor
                   : census->has_floor ? is_border || !value->is_number
                                       : is_border && is_pair;
    if (is_wall) {
        hint_add(advice, "If \"%s\" is the wall, set `walls=%s`.", value->text, value->text);
    } else if (maze->has_zeros && !census->has_floor && is_obstacle(value, maze->grid)) {
        hint_add(advice, "If 0 is the floor, set `open=0`.");
    } else if (has_other_walls && !census->has_floor) {
        hint_add(advice, "If \"%s\" is the floor, set `open=%s`.", value->text, value->text);
    }
    return advice->text[0];
}

void hint_at_unknown_values(const Census *census, const Maze *maze, MissingEnds missing,
                            Hint *hint) {
    Sorted sorted = sort_values(census);
    bool is_counted = census->count > 0 && !census->has_more && sorted.can_be_options;
    Hint marks = advice_on_marks(&sorted, missing);
    Hint ground = {0};
    if (is_counted && (marks.text[0] || sorted.once_count == 0) &&
        advise_on_ground(census, &sorted, maze, &ground)) {
        message_join(ground.text, &ground.values, marks.text, &marks.values);
        hint_add(&ground, "A value can also be given a cost in `costs`.");
        hint_join(hint, &ground);
    } else if (census->count > 0 && sorted.are_numbers &&
               (census->has_more || (sorted.often_count > 0 && sorted.once_count == 0) ||
                census->count > 2)) {
        hint_add(hint,
                 "If each number is the cost of its cell, and 0 a wall, set `costs=values`. "
                 "If not, list the floor's values in `open` or the walls' in `walls`. Masks of "
                 "each cell's walls need `wall_bits`.");
    } else {
        hint_add(hint,
                 "List the floor's values in `open` or the walls' in `walls`, or give this one a "
                 "cost in `costs`.%s",
                 sorted.once_count > 0 && (missing.source || missing.destination)
                     ? " One that marks an end can be the `source` or the `destination`."
                     : "");
    }
}
