/* A row per line, with separators between the cells, as spreadsheets and programs write them. */
#include "format/text/shapes.h"

typedef struct {
    Reading *reading;
    Lines rows;
    char separator;
    bool empty_is_value;  /* the request names "", so rows may be empty or end early */
    bool has_index;       /* the first cell of each row is its label */
    bool may_be_labelled; /* the names above are one short, as if over all but an index */
    size_t margin;        /* columns before the maze */
    size_t row_count;
    size_t width; /* margin included */
} Sheet;

/* The line below the top row of a Markdown table. */
static bool is_rule(const Sheet *sheet, Span line) {
    return sheet->separator == '|' && span_has(line, '-') &&
           span_is_empty(span_trim_end(line, "|+-: "));
}

/* Moves to the next line that holds a cell. */
static bool next_filled_row(const Sheet *sheet, Lines *lines) {
    while (lines_next(lines)) {
        if (!line_is_void(lines->line) && !is_rule(sheet, lines->line)) {
            return true;
        }
    }
    return false;
}

static bool next_row(const Sheet *sheet, Lines *lines) {
    if (!sheet->empty_is_value) {
        return next_filled_row(sheet, lines);
    }
    while (lines_next(lines)) {
        if (!line_is_void(lines->line) || span_has(lines->line, sheet->separator)) {
            return true;
        }
    }
    return false;
}

/* Watches for numbers that count up from 0 or 1, as the labels of rows and columns do. */
typedef struct {
    size_t count;
    double last;
    bool broken;
} Counting;

static void counting_add(Counting *counting, Span cell) {
    if (!counting->broken) {
        CellValue value = cell_value_of_span(cell);
        counting->broken = value.text || (counting->count ? value.number != counting->last + 1
                                                          : value.number != 0 && value.number != 1);
        counting->last = value.number;
        counting->count++;
    }
}

/* "0, 1" is no more than two cells, and "1, 2, 3" is how many a small example of costs begins. */
static bool counts_like_labels(const Legend *legend, const Counting *counting) {
    bool may_be_costs = counting->last == (double)counting->count && counting->count < 5 &&
                        (legend->values_are_costs || legend->has_range ||
                         legend_names(legend, cell_value_of_number(counting->last)));
    return !counting->broken && counting->count >= 3 && !may_be_costs;
}

/* What the top row holds. */
typedef struct {
    size_t cells;
    size_t numbers;
    size_t strays;
    bool repeats;
    bool has_empty_corner;
    Counting counting;
} TopRow;

static TopRow survey_row(const Sheet *sheet, Span line) {
    TopRow survey = {0};
    Span previous = {line.at, line.at};
    Cells cells = cells_of(span_head(line, HEADING_MAX_BYTES), sheet->separator);
    bool is_cut = span_size(line) > HEADING_MAX_BYTES;
    while (cells_next(&cells) && !(is_cut && span_is_empty(cells.rest))) {
        Span cell = cells.text;
        if (span_is_empty(cell) && survey.cells == 0) {
            survey.has_empty_corner = true;
            continue;
        }
        CellValue value = cell_value_of_span(cell);
        survey.cells++;
        survey.numbers += !value.text;
        survey.strays += !cell_value_is_familiar(sheet->reading->options->legend, value);
        survey.repeats |= span_equal(cell, previous);
        counting_add(&survey.counting, cell);
        previous = cell;
    }
    return survey;
}

/* Skips a row of names above numbers, and a row of numbers whose empty corner shows them to be
 * labels, as pandas and R write them. Refuses numbers that could be either. */
static bool skip_labels(Sheet *sheet) {
    const Legend *legend = sheet->reading->options->legend;
    Lines top = sheet->rows;
    if (!next_filled_row(sheet, &top)) {
        return true;
    }
    Lines second = top;
    if (!next_filled_row(sheet, &second)) {
        return true;
    }
    TopRow labels = survey_row(sheet, top.line);
    TopRow below = survey_row(sheet, second.line);
    /* Under `open` or `walls` any word has a meaning, so names stand out only above numbers. */
    size_t values_below =
        legend->has_open || legend->has_walls ? below.numbers : below.cells - below.strays;
    bool are_names = labels.numbers == 0 && !labels.repeats && 2 * labels.strays > labels.cells &&
                     2 * values_below >= below.cells;
    bool heads_an_index = labels.has_empty_corner && !below.has_empty_corner;
    if (are_names || (heads_an_index && !labels.counting.broken && labels.cells > 1)) {
        sheet->rows = top;
        sheet->has_index = heads_an_index;
        sheet->may_be_labelled =
            cells_count(top.line, sheet->separator, sheet->rows.deadline) + 1 ==
            cells_count(second.line, sheet->separator, sheet->rows.deadline);
    } else if (counts_like_labels(legend, &labels.counting)) {
        return reading_fail(
            sheet->reading,
            "Line %zu counts up, so it could be a header row or cells. Remove it "
            "if it is a header (in pandas, header=False); if not, send the maze as JSON.",
            top.number);
    }
    return true;
}

/* Narrows the margin to the columns that are empty on this line too, and returns its first cell. */
static Span first_cell(Sheet *sheet, Span line) {
    Cells cells = cells_of(line, sheet->separator);
    size_t empty = 0;
    while (cells_next(&cells) && span_is_empty(cells.text) && reading_go_on(sheet->reading, 1)) {
        empty++;
    }
    sheet->margin = empty < sheet->margin ? empty : sheet->margin;
    return cells.text;
}

/* Whether the first column could be an index: it counts up, or it names rows of numbers. */
static bool may_have_index(const Sheet *sheet, const Counting *counting, size_t names) {
    Lines top = sheet->rows;
    if (sheet->width <= sheet->margin + 1 || sheet->row_count < 2 ||
        !next_filled_row(sheet, &top)) {
        return false;
    }
    TopRow survey = survey_row(sheet, top.line);
    return counts_like_labels(sheet->reading->options->legend, counting) ||
           (2 * names > sheet->row_count && survey.numbers + 1 == survey.cells);
}

static bool refuse_ragged(const Sheet *sheet, const Lines *lines, size_t width, const Lines *top) {
    bool ends_in_empty_cells =
        sheet->separator != ' ' &&
        cells_count_with_empty(lines->line, sheet->separator, sheet->rows.deadline) ==
            cells_count_with_empty(top->line, sheet->separator, sheet->rows.deadline);
    row_refuse_ragged(sheet->reading, lines->number, width, top->number, sheet->width,
                      ends_in_empty_cells ? "Fill in the empty cells." : NULL);
    if (ends_in_empty_cells) {
        Hint advice = {0};
        hint_add(&advice, "floor", "If they are the open ones, set `open=[\"\"]`.");
        problem_advise(sheet->reading->problem, &advice);
    }
    return false;
}

/* Unless it is a value, a cell left empty at the end of a row is a missing one. */
static bool measure(Sheet *sheet) {
    Reading *reading = sheet->reading;
    Counting index = {0};
    size_t names = 0;
    Span above = span_head(sheet->rows.rest, 0);
    Lines top = {0};
    sheet->margin = SIZE_MAX;
    for (Lines lines = sheet->rows; next_row(sheet, &lines);) {
        size_t width =
            sheet->empty_is_value
                ? cells_count_with_empty(lines.line, sheet->separator, sheet->rows.deadline)
                : cells_count(lines.line, sheet->separator, sheet->rows.deadline);
        if (sheet->row_count++ == 0) {
            top = lines;
        } else if (width != sheet->width && !sheet->empty_is_value) {
            return refuse_ragged(sheet, &lines, width, &top);
        }
        sheet->width = width > sheet->width ? width : sheet->width;
        Span first = first_cell(sheet, lines.line);
        counting_add(&index, first);
        names += !span_equal(first, above) &&
                 !cell_value_is_familiar(reading->options->legend, cell_value_of_span(first));
        above = first;
    }
    sheet->margin = sheet->empty_is_value || sheet->width == 0 ? 0 : sheet->margin;
    bool looks_indexed = may_have_index(sheet, &index, names);
    if ((sheet->has_index || (sheet->may_be_labelled && looks_indexed)) &&
        sheet->margin + 1 < sheet->width) {
        sheet->margin++;
    } else if (looks_indexed) {
        return reading_fail(
            reading,
            "From line %zu on, the first column could be an index or cells. Remove "
            "it if it is an index (in pandas, index=False); if not, send the maze as JSON.",
            top.number);
    }
    return true;
}

static bool put_row(const Sheet *sheet, const Lines *lines, int32_t row) {
    Reading *reading = sheet->reading;
    RowWriter writer = {.builder = &reading->builder, .first = {row, 0}};
    Cells cells = cells_of(lines->line, sheet->separator);
    reading->builder.line = lines->number;
    for (size_t col = 0; col < sheet->width; col++) {
        if (!cells_next(&cells)) {
            cells.text.at = cells.text.end;
        }
        if (!reading_go_on(reading, 1 + span_size(cells.text))) {
            return false;
        }
        if (col < sheet->margin) {
            continue;
        }
        if (span_is_empty(cells.text) && !sheet->empty_is_value) {
            return problem_fail(
                reading->problem, PROBLEM_BAD_CELL,
                "The cell at %s is empty. Fill it in, "
                "or name \"\" in `open` or `walls`.",
                builder_place(&reading->builder, (MazedCell){row, (int32_t)(col - sheet->margin)})
                    .text);
        }
        if (!row_writer_put(&writer, cells.text)) {
            return false;
        }
    }
    return row_writer_flush(&writer);
}

bool sheet_read(Reading *reading, const Text *text) {
    Sheet sheet = {.reading = reading, .rows = text->rows, .separator = text->separator};
    sheet.empty_is_value = is_one_of(text->separator, ",;\t") &&
                           legend_names(reading->options->legend, cell_value_of_text("", 0));
    if (!skip_labels(&sheet) || !measure(&sheet) ||
        !heading_start_maze(reading, text, sheet.row_count, sheet.width - sheet.margin)) {
        return false;
    }
    int32_t row = 0;
    for (Lines lines = sheet.rows; next_row(&sheet, &lines); row++) {
        if (!put_row(&sheet, &lines, row)) {
            return false;
        }
    }
    return true;
}
