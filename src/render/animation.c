/* Each agent is a disc with one <animateMotion>. Its path is written so that every move has length
 * 1, and so key times are needed only where it starts or stops waiting: a few bytes for each turn.
 * A small fleet also gets numbers, and a line along each route. */
#include "render/animation.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"

enum { MOST_LABELLED_AGENTS = 24 };

/* Okabe and Ito's, less the yellow, which does not show on white. */
static const uint32_t COLOURS[] = {0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9};

typedef struct {
    Buffer *out;
    bool is_labelled;
    double radius; /* in cells; on a large map a disc must overlap its cell to be seen */
    int32_t pause; /* the steps for which all stand still, at the start and again at the end */
    int32_t steps; /* of one showing, with those */
    double seconds;
} Animation;

static void write_run(Buffer *out, char letter, int32_t count) {
    buffer_append_char(out, letter == 'L' || letter == 'R' ? 'h' : 'v');
    buffer_append_int(out, letter == 'L' || letter == 'U' ? -count : count);
}

static MazedCell offset_of(char letter) {
    return (MazedCell){(letter == 'D') - (letter == 'U'), (letter == 'R') - (letter == 'L')};
}

static bool is_jump(const MazedPlan *plan, int32_t step) {
    MazedCell offset = offset_of(plan->moves[step]);
    return plan->cells[step].row + offset.row != plan->cells[step + 1].row ||
           plan->cells[step].col + offset.col != plan->cells[step + 1].col;
}

/* Half a move out of one cell, and half a move into the other. */
static void write_jump(Buffer *out, const MazedPlan *plan, int32_t step) {
    int32_t down = plan->cells[step + 1].row - plan->cells[step].row;
    int32_t right = plan->cells[step + 1].col - plan->cells[step].col;
    MazedCell way = offset_of(plan->moves[step]);
    if (plan->moves[step] == 'J') {
        way = abs(down) > abs(right) ? (MazedCell){down > 0 ? 1 : -1, 0}
                                     : (MazedCell){0, right > 0 ? 1 : -1};
    }
    buffer_printf(out, "l%g %gm%d %dl%g %g", way.col / 2.0, way.row / 2.0, right - way.col,
                  down - way.row, way.col / 2.0, way.row / 2.0);
}

/* From wherever the pen is. Returns the number of moves. */
static int32_t write_route(Buffer *out, const MazedPlan *plan) {
    int32_t moves = 0;
    for (int32_t step = 0, end = 1; step < plan->length; step = end++) {
        char letter = plan->moves[step];
        if (is_jump(plan, step)) {
            write_jump(out, plan, step);
        } else if (letter != 'W') {
            while (plan->moves[end] == letter && !is_jump(plan, end)) {
                end++;
            }
            write_run(out, letter, end - step);
        }
        moves += letter == 'W' ? 0 : end - step;
    }
    return moves;
}

/* `part` of `whole`, to a hundredth of one part, and a semicolon. */
static void write_fraction(Buffer *out, int32_t part, int32_t whole) {
    char digits[24];
    int places = (int)log10(whole) + 3;
    snprintf(digits, sizeof digits, "%.*g;", places, (double)part / whole);
    buffer_append_text(out, digits + (digits[0] == '0' && digits[1] == '.'));
}

static void write_keys(const Animation *animation, const MazedPlan *plan, int32_t all_moves,
                       bool are_times) {
    Buffer *out = animation->out;
    buffer_append_text(out, are_times ? "\" keyTimes=\"0;" : "\" keyPoints=\"0;");
    bool was_moving = false;
    for (int32_t step = 0, moves = 0; step <= plan->length; step++) {
        bool is_moving = step < plan->length && plan->moves[step] != 'W';
        if (is_moving != was_moving) {
            write_fraction(out, are_times ? animation->pause + step : moves,
                           are_times ? animation->steps : all_moves);
        }
        moves += is_moving;
        was_moving = is_moving;
    }
    buffer_append_char(out, '1');
}

static void write_motion(const Animation *animation, const MazedPlan *plan) {
    buffer_append_text(animation->out, "<animateMotion path=\"M0 0");
    int32_t moves = write_route(animation->out, plan);
    write_keys(animation, plan, moves, false);
    write_keys(animation, plan, moves, true);
    buffer_printf(animation->out,
                  "\" calcMode=\"linear\" dur=\"%.5gs\" repeatCount=\"indefinite\"/>",
                  animation->seconds);
}

/* Text is scaled down from an ordinary size, since viewers round tiny ones. */
static void write_label(const Animation *animation, MazedCell cell, size_t agent,
                        const char *fill) {
    buffer_printf(animation->out,
                  "<text transform=\"translate(%d %d)scale(%.3g)\" y=\"4\" fill=\"%s\" "
                  "stroke=\"none\">%zu</text>",
                  cell.col, cell.row, animation->radius / 9, fill, agent);
}

static void write_destination(const Animation *animation, size_t agent, const MazedAgent *ends,
                              const MazedPlan *plan) {
    Buffer *out = animation->out;
    double side = 2.4 * animation->radius;
    buffer_printf(out, "<path d=\"M%g %gh%gv%gh%gz\"/>", ends->destination.col - side / 2,
                  ends->destination.row - side / 2, side, side, -side);
    if (animation->is_labelled) {
        write_label(animation, ends->destination, agent, "#555");
    }
    if (animation->is_labelled && plan) {
        double shift = ((double)(agent % COUNT_OF(COLOURS)) - 2.5) * 0.06; /* side by side */
        buffer_printf(out, "<path opacity=\".45\" d=\"M%g %g", ends->source.col + shift,
                      ends->source.row + shift);
        write_route(out, plan);
        buffer_append_text(out, "\"/>");
    }
}

static void write_agent(const Animation *animation, size_t agent, const MazedAgent *ends,
                        const MazedPlan *plan) {
    Buffer *out = animation->out;
    buffer_printf(out, "%s<circle cx=\"%d\" cy=\"%d\" r=\"%.3g\">",
                  animation->is_labelled ? "<g>" : "", ends->source.col, ends->source.row,
                  animation->radius);
    if (animation->is_labelled) {
        buffer_append_text(out, "</circle>");
        write_label(animation, ends->source, agent, "#fff");
    }
    if (plan && plan->length > 0) {
        write_motion(animation, plan);
    }
    buffer_append_text(out, animation->is_labelled ? "</g>\n" : "</circle>\n");
}

typedef void WritePart(const Animation *animation, size_t agent, const MazedAgent *ends,
                       const MazedPlan *plan);

/* A group for each colour, which is given to the attribute `painted`. */
static void write_layer(const Animation *animation, const MazedFleetQuery *query,
                        const MazedPlan *plans, const char *painted, WritePart *write_part) {
    for (size_t first = 0; first < COUNT_OF(COLOURS) && first < query->agent_count; first++) {
        buffer_printf(animation->out, "<g %s=\"#%06x\">\n", painted, COLOURS[first]);
        for (size_t i = first; i < query->agent_count; i += COUNT_OF(COLOURS)) {
            write_part(animation, i, &query->agents[i], plans ? &plans[i] : NULL);
        }
        buffer_append_text(animation->out, "</g>\n");
    }
}

void animate_fleet(const MazedGrid *grid, const MazedFleetQuery *query,
                   const MazedFleetResult *result, Buffer *svg) {
    static const char END[] = "</svg>\n";
    int32_t rows = mazed_grid_rows(grid);
    int32_t cols = mazed_grid_cols(grid);
    int32_t side = rows > cols ? rows : cols;
    double step_seconds = fmin(0.6, fmax(0.04, 30.0 / (result->makespan + 1)));
    bool is_labelled = query->agent_count <= MOST_LABELLED_AGENTS;
    Animation animation = {.out = svg,
                           .is_labelled = is_labelled,
                           .radius = fmax(0.35, (double)side / (is_labelled ? 100 : 400)),
                           .pause = (int32_t)ceil(1 / step_seconds)};
    animation.steps = result->makespan + 2 * animation.pause;
    animation.seconds = animation.steps * step_seconds;
    svg->size -= svg->failed ? 0 : strlen(END);
    buffer_printf(svg,
                  "<svg viewBox=\"-.5 -.5 %d %d\" font-family=\"sans-serif\" font-size=\"11\" "
                  "font-weight=\"bold\" text-anchor=\"middle\">\n"
                  "<g class=\"destinations\" fill=\"none\" stroke-width=\"%.3g\" "
                  "stroke-linejoin=\"round\">\n",
                  cols, rows, animation.radius / 6);
    write_layer(&animation, query, result->plans, "stroke", write_destination);
    buffer_append_text(svg, "</g>\n<g class=\"agents\">\n");
    write_layer(&animation, query, result->plans, "fill", write_agent);
    buffer_printf(svg, "</g>\n%s%s", END, END);
}
