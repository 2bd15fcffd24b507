/* Turns cell values into a Maze, for every format: it checks the size, applies the legend and
 * collects the marks. On any failure the caller still frees the maze. */
#ifndef MAZED_FORMAT_BUILDER_H
#define MAZED_FORMAT_BUILDER_H

#include "base/hint.h"
#include "base/stop.h"
#include "format/alphabet.h"
#include "format/evidence.h"
#include "format/level_options.h"
#include "format/masks.h"
#include "format/typed_cells.h"
#include "grid/maze.h"

/* What to make of a file. */
typedef enum {
    READ_CELLS, /* a character or a pixel is a cell, and nothing more is made of it */
    READ_MAZE,  /* as a person sees it */
} ReadMode;

typedef struct {
    const Legend *legend;
    /* NULL unless the maze is to keep its values for these. `legend` is then only for telling how
     * the file is laid out. */
    struct Profiles *profiles;
    size_t max_cells;
    bool source_given;      /* by the request, so that several source marks do no harm */
    bool destination_given; /* by the request */
    int threshold;          /* for pictures: 0 to 255, or -1 for the format's default */
    ReadMode mode;
    bool may_lack_line_ends; /* it came as `curl -d` sends a file, which drops them */
    const MaskSides *masks;  /* NULL unless the values are masks */
    MazedCell offset;        /* the request's, for the cells that messages name */
    TypedCells typed_cells;
    LevelOptions level;
    Hint *hint;              /* the answer's, for hint_add(); may be NULL */
    struct Picture *picture; /* receives what is kept of a picture; may be NULL */
    Evidence *evidence;      /* may be NULL */
    const MazedStop *stop;
} ReadOptions;

static inline bool read_options_take_digit_masks(const ReadOptions *options) {
    return options->masks && options->masks->key_count == 0;
}

typedef struct {
    const ReadOptions *options;
    Maze *maze;
    Problem *problem;
    size_t line;        /* a file's reader keeps this current, and errors then name it */
    MazedCell bad_cell; /* after a bad_cell error */
    StopMeter meter;
    ValueDialect dialect;
    CellMeaning by_character[128];
    Alphabet alphabet;
    struct Picture *picture; /* receives what is kept of a picture; may be NULL */
    Evidence *evidence;      /* the options', or else `unasked` */
    Evidence unasked;
} MazeBuilder;

/* Makes the grid, all walls; or fails with empty_maze or too_large before spending memory. */
bool builder_start(MazeBuilder *builder, const ReadOptions *options, size_t rows, size_t cols,
                   Maze *maze, Problem *problem);

/* For a format with meanings of its own, before any cell is put. */
void builder_set_dialect(MazeBuilder *builder, ValueDialect dialect);

/* What to put for a value. With profiles, its cost is the value's code. */
CellMeaning builder_meaning(const MazeBuilder *builder, CellValue value);

/* For a reader that asks the profiles itself: sets the problem if they have failed. */
bool builder_check_profiles(MazeBuilder *builder, MazedCell cell);

/* A cell as a message names it, such as "row 3, column 4 (line 5)". */
typedef struct {
    char text[80];
} CellPlace;

CellPlace builder_place(const MazeBuilder *builder, MazedCell cell);

/* Each cell is put at most once, in reading order. These fail with bad_cell (which a second
 * source mark is too), for lack of memory, or at the deadline. */
bool builder_put(MazeBuilder *builder, MazedCell cell, CellValue value);

/* Puts a value that means nothing where it stands, whatever the legend says. */
bool builder_put_unknown(MazeBuilder *builder, MazedCell cell, CellValue value);

/* For a reader that has settled the meaning itself. It is not CELL_UNKNOWN. */
bool builder_put_meaning(MazeBuilder *builder, MazedCell cell, CellMeaning meaning);

/* Puts `count` cells of one row, from `first`. Infinities and NaN are the texts "inf" and "nan". */
bool builder_put_numbers(MazeBuilder *builder, MazedCell first, const double *numbers,
                         size_t count);

/* Only where the options have `masks`. */
bool builder_put_masks(MazeBuilder *builder, MazedCell first, const MaskRun *run);

/* Puts valid UTF-8 that fits the row, a character per cell, from `first`. */
bool builder_put_characters(MazeBuilder *builder, MazedCell first, const char *text, size_t size);

/* Puts `count` cells of one row, from `first`: the value 1 where a bit is set, else 0. */
bool builder_put_bits(MazeBuilder *builder, MazedCell first, const uint64_t *bits, size_t count);

#endif
