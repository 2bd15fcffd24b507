/* Text is a line drawing, or else cells. */
#include <stdio.h>

#include "format/rooms/rooms.h"
#include "format/text/shapes.h"

static bool is_unreadable(const Reading *reading) {
    ProblemCode code = reading->problem->code;
    return code == PROBLEM_BAD_CELL || code == PROBLEM_RAGGED_MAZE ||
           code == PROBLEM_UNREADABLE_FILE || code == PROBLEM_TOO_LARGE;
}

static void start_again(Reading *reading) {
    maze_free(reading->maze);
    *reading->problem = (Problem){0};
    if (reading->options->evidence) {
        Evidence *evidence = reading->options->evidence;
        *evidence = (Evidence){.is_of_text = true, .unknown = evidence->unknown};
    }
}

/* Dashes and bars are walls as cells too. Other lines mean nothing then. */
static bool read_uneven_lines(Reading *reading, const Lattice *lattice, Span all) {
    char fault[64] = "its bottom line is missing";
    if (lattice->odd_line) {
        snprintf(fault, sizeof fault, "line %zu is out of step with the rest", lattice->odd_line);
    }
    if (text_read_cells(reading, all)) {
        hint_add(reading->options->hint, "read_as_cells",
                 "Each character was read as a cell. As a line drawing of rooms, %s.", fault);
        return true;
    }
    if (lattice->style.kind == LINES_DASHES || !is_unreadable(reading) ||
        !legend_is_default(reading->options->legend)) {
        return false;
    }
    start_again(reading);
    return reading_fail(reading,
                        "This looks like a line drawing, but %s. Its rooms must all be of one "
                        "size, and drawn with spaces, not tabs.",
                        fault);
}

bool text_read(Reading *reading, Span all) {
    const ReadOptions *options = reading->options;
    if (options->evidence) {
        options->evidence->is_of_text = true;
    }
    Lattice lattice = {.reading = reading};
    LatticeFit fit =
        options->mode == READ_CELLS || options->masks ? LATTICE_NONE : lattice_find(&lattice, all);
    bool ok = reading_go_on(reading, span_size(all)) &&
              (fit == LATTICE_FOUND    ? rooms_read(&lattice)
               : fit == LATTICE_UNEVEN ? read_uneven_lines(reading, &lattice, all)
                                       : text_read_cells(reading, all));
    lattice_free(&lattice);
    return ok;
}
