#include "format/scenario.h"

#include "base/span.h"

enum { WIDTH = 2, HEIGHT, SOURCE_X, SOURCE_Y, DESTINATION_X, DESTINATION_Y, COST, COLUMNS };

static const char *const COLUMN_NAMES[COLUMNS] = {
    [WIDTH] = "width", "height", "source x", "source y", "destination x", "destination y"};

static Span bare(Span text) {
    return span_trim_end(span_trim_start(text, " \t,;\""), " \t,;\"");
}

/* A spreadsheet saves commas or semicolons in place of the tabs. Returns how many there are. */
static size_t split_columns(Span line, Span columns[COLUMNS]) {
    const char *separators = span_has(line, '\t')            ? "\t"
                             : span_has(line, ';')           ? ";"
                             : span_count(line, ",") >= COST ? ","
                                                             : " ";
    size_t count = 0;
    for (; !span_is_empty(line); count++) {
        const char *end = span_find(line, separators);
        if (count < COLUMNS) {
            columns[count] = bare((Span){line.at, end});
        }
        line = span_trim_start((Span){end + (end < line.end), line.end}, " ");
    }
    return count;
}

static bool read_agent(const Lines *lines, MazedAgent *agent, Problem *problem) {
    Span columns[COLUMNS];
    size_t count = split_columns(bare(lines->line), columns);
    if (count != COLUMNS) {
        return problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                            "Line %zu has %zu columns, and a scenario has 9: bucket, map, width, "
                            "height, the source's x and y, the destination's x and y, and cost.",
                            lines->number, count);
    }
    size_t numbers[COLUMNS];
    for (size_t column = WIDTH; column < COST; column++) {
        Span text = columns[column];
        if (!span_take_number(&text, &numbers[column]) || !span_is_empty(text) ||
            numbers[column] > MAZED_MAX_CELLS) {
            return problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                                "On line %zu the %s is \"%s\", and must be a count of cells.",
                                lines->number, COLUMN_NAMES[column],
                                excerpt_of(columns[column].at, span_size(columns[column])).text);
        }
    }
    *agent = (MazedAgent){{(int32_t)numbers[SOURCE_Y], (int32_t)numbers[SOURCE_X]},
                          {(int32_t)numbers[DESTINATION_Y], (int32_t)numbers[DESTINATION_X]}};
    return true;
}

bool scenario_read(const char *bytes, size_t size, size_t most, Buffer *agents, Problem *problem) {
    Span text = {bytes, bytes + size};
    span_take(&text, "\xef\xbb\xbf");
    if (span_has(text, '\0')) {
        return problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                            "This is UTF-16, or no text at all. Save the scenario as UTF-8.");
    }
    size_t count = 0;
    Deadline deadline = {0};
    for (Lines lines = lines_of(text, &deadline); count < most && lines_next(&lines);) {
        Span line = bare(lines.line);
        if (span_is_empty(line) || span_take(&line, "#") || span_take(&line, "version")) {
            continue;
        }
        MazedAgent agent;
        if (!read_agent(&lines, &agent, problem)) {
            return false;
        }
        buffer_append(agents, &agent, sizeof agent);
        count++;
    }
    if (count == 0) {
        return problem_fail(problem, PROBLEM_UNREADABLE_FILE, "The scenario lists no agents.");
    }
    return !agents->failed || problem_no_memory(problem);
}
