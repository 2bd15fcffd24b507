#include "base/array.h"
#include "grid/world.h"
#include "support/maze_files.h"
#include "support/random.h"
#include "support/suite.h"

enum { MOST_ROOMS = 12 };

static const FileRequest AS_SEEN = {.mode = READ_MAZE};

/* The side above, and the side to the left of, each room and of one more row and column. */
typedef struct {
    int32_t rows;
    int32_t cols;
    bool above[MOST_ROOMS + 1][MOST_ROOMS + 1];
    bool left[MOST_ROOMS + 1][MOST_ROOMS + 1];
} Plan;

/* Random lines within a whole outline. The first room is shut, which shows the pitch. */
static Plan random_plan(Random *random) {
    Plan plan = {.rows = random_between(random, 2, MOST_ROOMS),
                 .cols = random_between(random, 2, MOST_ROOMS)};
    for (int32_t row = 0; row <= plan.rows; row++) {
        for (int32_t col = 0; col <= plan.cols; col++) {
            plan.above[row][col] =
                col < plan.cols && (row % plan.rows == 0 || random_chance(random, 45));
            plan.left[row][col] =
                row < plan.rows && (col % plan.cols == 0 || random_chance(random, 45));
        }
    }
    plan.above[1][0] = plan.left[0][1] = true;
    return plan;
}

typedef struct {
    const char *post; /* NULL for box characters */
    const char *floor;
    const char *bar;
    int32_t narrowest;
    int32_t bar_lines; /* between two lines of floors */
    bool floors_have_bars;
} Pen;

static const char *box_post(const Plan *plan, int32_t row, int32_t col) {
    static const char *const POSTS[] = {" ", "╷", "╶", "┌", "╵", "│", "└", "├",
                                        "╴", "┐", "─", "┬", "┘", "┤", "┴", "┼"};
    return POSTS[plan->left[row][col] | plan->above[row][col] << 1 |
                 (row > 0 && plan->left[row - 1][col]) << 2 |
                 (col > 0 && plan->above[row][col - 1]) << 3];
}

static void draw_line(const Plan *plan, const Pen *pen, int32_t width, int32_t row, bool is_floor,
                      Buffer *out) {
    for (int32_t col = 0; col <= plan->cols; col++) {
        bool has_bar = row > 0 && plan->left[row - 1][col] && (!is_floor || pen->floors_have_bars);
        buffer_append_text(out, has_bar     ? pen->bar
                                : !is_floor ? " "
                                : pen->post ? pen->post
                                            : box_post(plan, row, col));
        for (int32_t i = 0; i < width && col < plan->cols; i++) {
            buffer_append_text(out, is_floor && plan->above[row][col] ? pen->floor : " ");
        }
    }
}

#define PICK(random, choices) (choices)[random_next(random) % COUNT_OF(choices)]

static void draw(Random *random, const Plan *plan, Buffer *out) {
    static const Pen PENS[] = {{"+", "-", "|", 1, 1, false},  {"o", "-", "|", 1, 1, false},
                               {".", "-", "|", 1, 1, false},  {"+", "=", "|", 2, 2, false},
                               {" ", "_", "|", 1, 0, true},   {"_", "_", "|", 1, 0, true},
                               {".", "_", "|", 1, 0, true},   {" ", "_", "|", 1, 1, true},
                               {NULL, "─", "│", 0, 0, false}, {NULL, "─", "│", 1, 1, false}};
    static const char *const TITLES[] = {"", "Maze no. 4\n==========\n", "```\n", "\xef\xbb\xbf",
                                         "5 5\n\n"};
    static const char *const FOOTERS[] = {"", "", "```\n", "--------\n", "\nS - start, E - end\n"};
    static const char *const ENDS[] = {"\n", "\r\n", "  \n", "\n\n", "\r"};
    static const char *const INDENTS[] = {"", "", "    ", "\t"};
    const Pen *pen = &PICK(random, PENS);
    int32_t width = random_between(random, pen->narrowest, 5);
    const char *end = PICK(random, ENDS);
    const char *indent = PICK(random, INDENTS);
    buffer_append_text(out, PICK(random, TITLES));
    for (int32_t row = 0; row <= plan->rows; row++) {
        for (int32_t line = row > 0 ? pen->bar_lines : 0; line >= 0; line--) {
            buffer_append_text(out, indent);
            draw_line(plan, pen, width, row, line == 0, out);
            buffer_append_text(out, end);
        }
    }
    buffer_append_text(out, PICK(random, FOOTERS));
}

static bool follows_plan(const MazedGrid *grid, const Plan *plan) {
    bool follows = grid->rows == plan->rows && grid->cols == plan->cols;
    for (MazedCell cell = {0}; follows && cell.row < grid->rows; cell.row++) {
        for (cell.col = 0; cell.col < grid->cols; cell.col++) {
            Node node = grid_node(grid, cell);
            follows &= grid_is_open(grid, node) &&
                       grid_bars(grid, node, UP) == plan->above[cell.row][cell.col] &&
                       grid_bars(grid, node, DOWN) == plan->above[cell.row + 1][cell.col] &&
                       grid_bars(grid, node, LEFT) == plan->left[cell.row][cell.col] &&
                       grid_bars(grid, node, RIGHT) == plan->left[cell.row][cell.col + 1];
        }
    }
    return follows;
}

START_TEST(every_pen_draws_the_same_fences) {
    for (uint64_t seed = 0; seed < 4000; seed++) {
        Random random = {seed};
        Plan plan = random_plan(&random);
        Buffer file = {0};
        draw(&random, &plan, &file);
        Maze maze;
        Problem problem;
        REQUIRE(read_maze_file(file.data, file.size, AS_SEEN, &maze, &problem) &&
                    follows_plan(maze.grid, &plan),
                "seed %d: %s\n%.900s", (int)seed, problem.detail, buffer_text(&file));
        maze_free(&maze);
        buffer_free(&file);
    }
}
END_TEST

static void reads(const char *text, const char *expected) {
    assert_reads_as(text, strlen(text), AS_SEEN, expected);
}

static void refuses(const char *text, ProblemCode code, const char *words) {
    assert_refused(text, strlen(text), AS_SEEN, code, words);
}

START_TEST(the_ends_are_the_marks_else_the_gaps) {
    reads("o---o---o\n| G   G |\no   o---o\n| S     |\no---o---o\n", "EE/S.");
    reads("+--+--+\n|SS .E|\n+--+--+\n", "SE");
    reads("+--+  +\n|     |\n+  +--+\n|\n+--+--+\n", ".S/.E");
    reads("+--+  +\n|     |\n+  +--+\n|   S |\n+--+--+\n", ".E/.S");
    reads("+--+E +\n|     |\n+  +--+\nS     |\n+--+--+\n", ".E/S.");
    reads("    E\n+--+  +\n|     |\n+  +--+\n|     |\n+  +--+\n S\n", ".E/S.");
    reads("    +--+--+\n          |\n    +  +--+\n--> |      --> Exit\n    +--+--+\n", "S./.E");
    reads("_ ___\n|_  |\n|___ \n", "S./.E");
    reads(" ___\n|S_ |\n|E__|\n", "S./E.");
    reads("╷ ┌─┐\n│ ╵ │\n└─╴ ╵\n", "S./.E");
    reads("+ - + - +\n|       |\n+ - +   +\n|###|   |\n+ - + - +\n", "../#.");
    reads("+  +--+\n|##   |\n+--+  +\n", "#.");
    reads("maze = [\n \"+--+--+\",\n \"|S   E|\",\n \"+--+--+\"]\n", "SE");
}
END_TEST

START_TEST(what_only_looks_like_rooms_stays_cells) {
    reads("+---+\n|S.#|\n|#.E|\n+---+\n", "#####/#S.##/##.E#/#####");
    reads("+---+\n|S E|\n+---+\n", "#####/#S.E#/#####");
    reads("+-------+\n|S      |\n+--- ---+\n|      E|\n+-------+\n",
          "#########/#S......#/####.####/#......E#/#########");
    reads("+---+---+\n|S  |   |\n|       |\n|   |  E|\n+---+---+\n",
          "#########/#S..#...#/#.......#/#...#..E#/#########");
    reads("+--+--+\n       \n+--+  +\n|     |\n+--+--+\n",
          "#######/......./####..#/#.....#/#######");
    reads("+---+---+---+\n| S | 1 | # |\n+---+---+---+\n| 0 |   | E |\n+---+---+---+\n", "S.#/#.E");
    reads("| 1 | 1 |\n|---|---|\n| 0 | 1 |\n", "../#.");
}
END_TEST

START_TEST(what_is_doubtful_is_refused) {
    refuses("+---+---+\n| S   X |\n+---+---+\n", PROBLEM_BAD_CELL,
            "\"X\" at row 0, column 1 (line 2)");
    refuses("┌───┬───┐\n│   │   │\n│  ╵    │\n│       │\n└───────┘\n", PROBLEM_UNREADABLE_FILE,
            "line 3");
}
END_TEST

SUITE("line drawings", every_pen_draws_the_same_fences, the_ends_are_the_marks_else_the_gaps,
      what_only_looks_like_rooms_stays_cells, what_is_doubtful_is_refused)
