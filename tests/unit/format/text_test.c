#include "base/array.h"
#include "base/memory.h"
#include "grid/grid.h"
#include "support/maze_files.h"
#include "support/random.h"
#include "support/suite.h"

static const FileRequest PLAIN;

static void reads(const char *text, FileRequest request, const char *expected) {
    assert_reads_as(text, strlen(text), request, expected);
}

static void refuses(const char *text, FileRequest request, ProblemCode code, const char *words) {
    assert_refused(text, strlen(text), request, code, words);
}

START_TEST(sheets_as_people_save_them) {
    static const char *const FILES[] = {
        "1,1,0\n0,1,1\n",
        "1;1;0\r\n0;1;1\r\n;;\r\n",
        "1\t1\t0\r0\t1\t1",
        "1,1,0\r\r\n0,1,1\r\r\n\x1a",
        "\xef\xbb\xbf 1 1  0 \n\n 0 1  1\n   \n",
        "1, 1, 0,\n0, 1, 1,\n",
        "1,\t1,\t0\n0,\t1,\t1\n",
        "1 1 0;\n0 1 1;\n",
        "\"1\",\"1\",\"0\",\"\"\n\"0\",\"1\",\"1\",\"\"\n\"\",\"\",\"\",\"\"\n",
        "\"1\" \"1\" \"0\"\n\"0\" \"1\" \"1\"\n",
        "TRUE,true,FALSE\nFalse,True,TRUE\n",
        "1.0 1.000e+00 0.\n0.0 1. +1\n",
        "1,1,Inf\nnull,1,1\n",
        "1 1 inf\ninf 1 1\n",
        "1,0;1,00;0,0\n0,0;1,0;1,0\n",
        "[ 1 1 0 ]\n[ 0 1 1 ]\n",
        "[1, 1, 0],\n[0, 1, 1]\n",
        "['.', '.', '#']\n['#', '.', '.']\n",
        "(1,1,0)\n(0,1,1)\n",
        ".,.,#\n#,.,.\n",
        ",,,\n,1,1,0\n,0,1,1\n",
        "1|1|0\n0|1|1\n",
        "| 1 | 1 | 0 |\n|---|---|---|\n| 0 | 1 | 1 |\n",
        "|a|b|c|\n|:-|:-|:-|\n|1|1|0|\n|0|1|1|\n",
        "| | a | b | c |\n|-|-|-|-|\n| 0 | 1 | 1 | 0 |\n| 1 | 0 | 1 | 1 |\n",
        "\"1\",\" 1\",\" 0\"\n\"0\",\" 1\",\" 1\"\n",
        "# 2 3\n1 1 0\n0 1 1\n# saved by numpy\n# last week\n",
        "(2, 3)\n1 1 0\n0 1 1\n",
        "2 × 3\n110\n011\n",
        "size = [2, 3]\n1 1 0\n0 1 1\n",
        "110\n011\n",
        "110  \n011\t\n",
        "[110]\n[011]\n",
        "\"110\"\n\"011\"\n",
        "```csv\n1,1,0\n0,1,1\n```\n",
        "sep=;\n1;1;0\n0;1;1\n",
        "Floor 2, east wing\n\n1,1,0\n0,1,1\n",
        "Floor 2,,\nExported,2024-01-31,\n,,\n1,1,0\n0,1,1\n",
        "# saved by numpy\n1 1 0\n0 1 1\n",
        "Level 1\n1 1 0\n0 1 1\n",
        "Gr\366\337e der Halle\n1;1;0\n0;1;1\n",
        "2 3\n1 1 0\n0 1 1\n",
        "3x2\n110\n011\n",
        "2 3\n110\n011\n",
        "My maze\n2,3,\n1,1,0\n0,1,1\n",
        "2\n3\n1 1 0\n0 1 1\n",
        "A 2 x 3 maze\n------------\n1 1 0\n0 1 1\n",
        "2\n1,1,0\n0,1,1\n",
        "a,b,c\n1,1,0\n0,1,1\n",
        "col1,col2,col3\n1,1,0\n0,1,1\n",
        ",0,1,2\n0,1,1,0\n1,0,1,1\n",
        "\t0\t1\t2\n0\t1\t1\t0\n1\t0\t1\t1\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1,1,0\n\"2\",0,1,1\n",
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        reads(FILES[i], PLAIN, "..#/#..");
    }
}
END_TEST

START_TEST(thin_mazes) {
    reads("1", PLAIN, ".");
    reads("1\n0\n1\n", PLAIN, "./#/.");
    reads("1\n1\n", PLAIN, "./.");
    reads("1,\n0,\n", PLAIN, "./#");
    reads("1.0\n0.0\n", PLAIN, "./#");
    reads("TRUE\nFALSE\n", PLAIN, "./#");
    reads("1 0 1", PLAIN, ".#.");
    reads("1 1\n1 0\n", PLAIN, "../.#");
    reads("1 1\n1\n", PLAIN, ".");
    reads("10\n11\n", PLAIN, ".#/..");
    reads("2 2\n1 0\n1 1\n", PLAIN, ".#/..");
    reads("S..E", PLAIN, "S..E");
}
END_TEST

START_TEST(drawings_as_people_save_them) {
    static const char *const FILES[] = {
        "#####\n#S  #\n# #E#\n#####",
        "#####  \r\n#S  #\r\n# #E# \r\n#####\r\n\r\n  \r\n",
        "#####\n#S  #\n\n# #E#\n  \n#####\n",
        "    #####\n    #S  #\n    # #E#\n    #####\n",
        "4 5   \n#####\n#s  #\n# #g#\n#####\n",
        "Maze, the first\n#####\n#S..#\n#.#F#\n#####\n",
        "Hello\n\n#####\n#S  #\n# #E#\n#####\n",
        "Лабиринт\n█████\n█S  █\n█ █E█\n█████\n",
        "+---+\n|S  |\n| +E|\n+---+\n",
        "XXXXX\nXS  X\nX XEX\nXXXXX\n",
        "00000\n0S  0\n0 0E0\n00000\n",
        "\"#####\",\n\"#S  #\",\n\"# #E#\",\n\"#####\"\n",
        "```\n#####\n#S  #\n# #E#\n#####\n```",
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        reads(FILES[i], PLAIN, "#####/#S..#/#.#E#/#####");
    }
}
END_TEST

START_TEST(spaces_at_the_edge_of_a_drawing_are_cells) {
    reads("###\n   \n###\n", PLAIN, "###/.../###");
    reads("S#E\n   \n", PLAIN, "S#E/...");
    reads("####\n  # \n#   \n####\n", PLAIN, "####/..#./#.../####");
    reads("S \n#E\n", PLAIN, "S./#E");
    reads("  #\n # \n", PLAIN, "..#/.#.");
    reads("# # #\n# S #\n", PLAIN, "#.#.#/#.S.#");
    reads("# # #\n# . #\n", (FileRequest){.open = ".| "}, "#.#.#/#...#");
}
END_TEST

START_TEST(open_and_costs_give_values_a_meaning) {
    reads("S, 1, 0\n0, 0, F", (FileRequest){.open = "0"}, "S#./..E");
    reads("1,2,3\n4,0,6\n", (FileRequest){.costs = "values"}, ".23/4#6");
    reads("1;2,5\n0;7\n", (FileRequest){.costs = "values"}, ".2/#7");
    reads("a~a\nbab\n", (FileRequest){.open = "a", .costs = "~3"}, ".3./#.#");
    reads("#,#\n,,#\n", (FileRequest){.costs = ",2"}, "#2#/22#");
    reads("wall floor wall\nfloor floor wall\n", (FileRequest){.open = "floor"}, "#.#/..#");
    reads("wall,floor\nwall,wall\n", (FileRequest){.open = "floor"}, "#./##");
    reads("X,,X\n,,\nX,,\n", (FileRequest){.open = ""}, "#.#/.../#..");
    reads("X,,\nX,,\n", (FileRequest){.open = ""}, "#../#..");
    reads("\"X\",\"\"\n\"X\",\"\"\n", (FileRequest){.open = ""}, "#./#.");
    reads("S . .\n# # .\nE . .\n", (FileRequest){.open = "."}, "S../##./E..");
    reads("X O X\nO O X\n", (FileRequest){.open = "O"}, "#.#/..#");
    reads("1|1\n1|1\n", (FileRequest){.open = "1", .costs = "|2"}, ".2./.2.");
    reads("S.S\n..E\n", (FileRequest){.source_given = true}, "S../..E");
}
END_TEST

START_TEST(what_is_ambiguous_is_refused_with_its_line) {
    FileRequest zero_is_open = {.open = "0"};
    FileRequest own_costs = {.costs = "values"};
    refuses("Title\n0,1,2\n1,1,0\n", zero_is_open, PROBLEM_UNREADABLE_FILE, "Line 2 counts up");
    refuses("1 2 3 4 5\n1 1 0 1 1\n", own_costs, PROBLEM_UNREADABLE_FILE, "Line 1 counts up");
    refuses("1,1,0\n2,0,1\n3,1,1\n", zero_is_open, PROBLEM_UNREADABLE_FILE, "first column");
    refuses("2 2\n1 5\n1 1\n", own_costs, PROBLEM_UNREADABLE_FILE, "Line 1, \"2 2\"");
    refuses("Maze\n#..#\n#..#\n", (FileRequest){.open = "."}, PROBLEM_UNREADABLE_FILE, "Line 1");
    refuses("Level 1 map\n1 1 0\n0 1 1\n", zero_is_open, PROBLEM_UNREADABLE_FILE, "Line 1");
    refuses("r0,1,0\nr1,0,0\n", zero_is_open, PROBLEM_UNREADABLE_FILE, "first column");
    refuses("S . .\n# # .\nE . .\n", PLAIN, PROBLEM_UNREADABLE_FILE, "line 1");
    refuses("X O X\nO O X\n", PLAIN, PROBLEM_UNREADABLE_FILE, "`open=O`");
    refuses(".|.|#\n#|.|.\n", PLAIN, PROBLEM_UNREADABLE_FILE, "\"|\"");
    refuses("|.|.|#|\n|#|.|.|\n", PLAIN, PROBLEM_UNREADABLE_FILE, "\"|\"");
    refuses("S.#\n\n..S\n", PLAIN, PROBLEM_BAD_CELL, "(line 3)");
    refuses("S #\n\n  E\n", PLAIN, PROBLEM_RAGGED_MAZE, "Line 2 could be a blank line");
    refuses("1;1,000\n1;1\n", own_costs, PROBLEM_BAD_CELL, "\"1,000\"");
}
END_TEST

START_TEST(a_header_that_is_one_short_stands_over_an_index) {
    reads("\"V1\" \"V2\"\n\"1\" 1 0\n\"2\" 1 1\n\"3\" 0 1\n", PLAIN, ".#/../#.");
    reads("   a  b\n0  1  0\n1  1  1\n2  0  1\n", PLAIN, ".#/../#.");
    reads("A B\n1 1 0\n0 1 1\n1 0 1\n", PLAIN, "..#/#../.#.");
}
END_TEST

START_TEST(open_makes_no_walls_of_what_was_not_understood) {
    FileRequest zero_is_open = {.open = "0"};
    refuses("- [0, 1]\n- [0, 0]\n", zero_is_open, PROBLEM_BAD_CELL, "\"- [0\" at row 0, column 0");
    refuses("0,1\n0,0 1\n", zero_is_open, PROBLEM_BAD_CELL, "\"0 1\" at row 1, column 1 (line 2)");
    refuses("0,\u00a00\n0,0\n", zero_is_open, PROBLEM_BAD_CELL, "not a single value");
    refuses("0\u00a01\n0\u00a00\n", zero_is_open, PROBLEM_BAD_CELL, "Line 1 has a no-break space");
    refuses("// one\n{\"maze\": [[0, 0]]}", zero_is_open, PROBLEM_UNREADABLE_FILE, "JSON");
    refuses("'{maze:[[0,0]]}'", zero_is_open, PROBLEM_UNREADABLE_FILE, "JSON");
    refuses("image: map.pgm\nnegate: 0\n", zero_is_open, PROBLEM_UNREADABLE_FILE, "ROS");
    reads("0,Room 1\n0,0\n", (FileRequest){.open = "0|Room 1"}, "../..");
}
END_TEST

START_TEST(faults_are_named_with_their_line) {
    refuses("#,,\n,#,#\n", PLAIN, PROBLEM_RAGGED_MAZE, "`open=[\"\"]`");
    refuses("1,1\n", (FileRequest){.threshold = 9}, PROBLEM_UNSUPPORTED_COMBINATION, "pictures");
    refuses("1,1,0\n0,1\n1,1,1\n", PLAIN, PROBLEM_RAGGED_MAZE, "line 2 has 2 cells");
    refuses("1,1,0\n0,1,1\n1\n", PLAIN, PROBLEM_RAGGED_MAZE, "line 3 has 1 cell,");
    refuses("1,1\n0,1,1\n1,1,1\n", PLAIN, PROBLEM_RAGGED_MAZE, "Line 1");
    refuses("1,0\n0,1,1\n1,1,1\n", PLAIN, PROBLEM_RAGGED_MAZE, "line 1 has 2");
    refuses("5 5\n1100\n0110\n", PLAIN, PROBLEM_RAGGED_MAZE, "which is 2 by 4");
    refuses("####\n# #\n####\n", PLAIN, PROBLEM_RAGGED_MAZE, "line 2 has 3 cells");
    refuses("1101\n110 \n", PLAIN, PROBLEM_RAGGED_MAZE, "line 2 has 3 cells");
    refuses("1,1,0\n0,1,1\nThe end\n", PLAIN, PROBLEM_RAGGED_MAZE, "Line 3, \"The end\"");
    refuses("1,1,0\n0,,1\n", PLAIN, PROBLEM_BAD_CELL, "(line 2) is empty");
    refuses(",1,0\n0,1,1\n", PLAIN, PROBLEM_BAD_CELL, "(line 1) is empty");
    refuses("NaN,1,0\n0,1,1\n", PLAIN, PROBLEM_BAD_CELL, "\"NaN\" at row 0, column 0 (line 1)");
    refuses("NaN,1,0\n\n0,1,1\n", PLAIN, PROBLEM_BAD_CELL, "\"NaN\"");
    refuses("about 1,1,0\n0,1,1\n", PLAIN, PROBLEM_BAD_CELL, "\"about 1\"");
    refuses("1 1 0\n0 nan 1\n", PLAIN, PROBLEM_BAD_CELL, "\"nan\" at row 1, column 1");
    refuses("nan 1 0\n0 1 1\n", PLAIN, PROBLEM_BAD_CELL, "\"nan\" at row 0, column 0");
    refuses("#a#\n#.#\n", PLAIN, PROBLEM_BAD_CELL, "\"a\"");
    refuses("#.#\n#\xdb#\n", PLAIN, PROBLEM_UNREADABLE_FILE, "Line 2 is not UTF-8");
    refuses("", PLAIN, PROBLEM_EMPTY_MAZE, "no cells");
    refuses("\n ,,\n", PLAIN, PROBLEM_EMPTY_MAZE, "no cells");
    refuses("1,1\n1,1\n", (FileRequest){.max_cells = 3}, PROBLEM_TOO_LARGE, "--max-cells");
}
END_TEST

START_TEST(printed_matrices) {
    static const char *const FILES[] = {
        "[[1 1 0]\n [0 1 1]]\n",
        "[[1. 1.\n  0.]\n [0. 1.\n  1.]]",
        "[[True, True, False], [False, True, True]]",
        "[['.', '.', '#'], ['#', '.', '.']]",
        "array([[1, 1, 0],\n       [0, 1, 1]], dtype=int8)\n",
        "maze = [\r\n    [1, 1, 0],\r\n    [0, 1, 1],\r\n]\r\n",
        "// level one\nint maze[2][3] = {{1,1,0}, {0,1,1}};\n",
        "int maze[][3] =\n{\n{1,1,0},\n{0,1,1},\n};\n",
        "int[][] maze = new int[][] {{1,1,0}, {0,1,1}};\n",
        "((1, 1, 0), (0, 1, 1))",
        "['110', '011']",
        "const maze = [\n  \"..█\",\n  \"█  \",\n];\n",
        "[1 1 0;0 1 1]",
        "[true,true,false; false,true,true;]",
        "maze = [1 1 0;\n        0 1 1];\n",
        "int m[2][3] = { // m\n  {1, 1, 0}, // [0]\n  {0, 1/* a */, 1}  /* the\nend */\n}; // m\n",
        "/*\n * 1 = open\n */\nint m[2][3] = {\n  /* 0 */ {1, 1, 0},\n  /* 1 */ {0, 1, 1}};",
        "m = [  # it's\n  # 0  1  2\n  [1, 1, 0],  # (0)\n  [0,  # a wall\n  1, 1],\n]  # end\n",
        "maze = [  # rows\n    '110',  # top\n    '011'\n]",
        "m = [1 1 0 % top\n     0 1 1]; % end",
        "[[., ., #], [#, ., .]]",
        "[[. . #]\n [# . .]]",
        "[[ 1.  1. inf]\n [inf  1.  1.]]",
        "[[1, 1, None], [Infinity, 1, 1]]",
        "% level one\r\nmaze = [\r\n  1, 1, 0\r\n  0, 1, 1\r\n];\r\n",
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        reads(FILES[i], PLAIN, "..#/#..");
    }
    reads("[1; 1; 0]", PLAIN, "..#");
    refuses("m = [1 1;\n 1]", PLAIN, PROBLEM_RAGGED_MAZE, "line 2 has 1 cell,");
    refuses("['..',\n '.']", PLAIN, PROBLEM_RAGGED_MAZE, "line 2 has 1 cell,");
    refuses("['..', 11]", PLAIN, PROBLEM_UNREADABLE_FILE, "a row in quotes");
    refuses("[1 1;; 1 1]", PLAIN, PROBLEM_UNREADABLE_FILE, "a cell");
    refuses("[[1 1]\n [1]]", PLAIN, PROBLEM_RAGGED_MAZE, "line 2 has 1 cell,");
    refuses("[[1 1 ... 1]\n [1 1 ... 1]]", PLAIN, PROBLEM_UNREADABLE_FILE, "numpy.savetxt");
}
END_TEST

START_TEST(damaged_json_is_no_matrix) {
    static const char *const FILES[] = {
        "[[1,1],[1,1]",   "[[1,1],[1",        "[[1,1],\n[1,1],\n", "[[1 1],[1,1]]", "[[1,1][1,1]]",
        "[[1,1]\n[1,1]]", "[[1,1],[1 1]]",    "[[1 1],[1 1]]",     "[[1,,1]]",      "[[1,1]] x",
        "[[1,1]]]",       "[[1,1]]\n[[1,1]]", "[[1,tru]]",         "[[1,\"1]]",     "[[[1]]]",
        "[[1,1),(1,1]]",  "[[1,1]],",         "[[\"1\"\"1\"]]",    "[[1,1],1]",     "[[",
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        refuses(FILES[i], (FileRequest){.open = "1"}, PROBLEM_UNREADABLE_FILE, "ine ");
    }
}
END_TEST

START_TEST(utf16_is_text_too) {
    assert_reads_as("\xff\xfe\x31\0\t\0\x30\0\r\0\n\0", 12, PLAIN, ".#");
    assert_reads_as("\xfe\xff\0S\x25\x88", 6, PLAIN, "S#");
    assert_refused("\xff\xfe\0\xdc\x31\0", 6, PLAIN, PROBLEM_UNREADABLE_FILE, "UTF-16");
}
END_TEST

#define PICK(random, choices) (choices)[random_between(random, 0, COUNT_OF(choices) - 1)]

START_TEST(any_mix_of_habits_gives_the_same_maze) {
    static const char *const TITLES[] = {"", "\xef\xbb\xbf", "Warehouse, level 2\n\n", "# map\n"};
    static const char *const SEPARATORS[] = {",", ";", "\t", " ", ", ", " ; ", "   "};
    static const char *const ENDS[] = {"\n", "\r\n", "\r", " \n", "\n\n"};
    static const char *const BRACKETS[][2] = {{"", ""}, {"[", "]"}, {"[ ", " ],"}};
    static const char *const VALUES[][2] = {
        {"0", "1"}, {"0.0", "1.0"}, {"FALSE", "TRUE"}, {"\"0\"", "\"1\""}, {"0e0", "1.0e+00"}};
    Random random = {6};
    for (int round = 0; round < 3000; round++) {
        const char *separator = PICK(&random, SEPARATORS);
        const char *const *brackets = PICK(&random, BRACKETS);
        const char *const *values = PICK(&random, VALUES);
        bool has_trailing_separator = random_chance(&random, 30);
        int32_t cols = random_between(&random, 2, round % 10 ? 6 : 140);
        Buffer file = {0};
        Buffer expected = {0};
        buffer_append_text(&file, PICK(&random, TITLES));
        for (int32_t rows = random_between(&random, 1, 5); rows > 0; rows--) {
            buffer_append_text(&file, brackets[0]);
            for (int32_t col = 0; col < cols; col++) {
                bool is_open = random_chance(&random, 60);
                buffer_printf(&file, "%s%s", values[is_open],
                              col + 1 < cols || has_trailing_separator ? separator : "");
                buffer_append_text(&expected, is_open ? "." : "#");
            }
            buffer_printf(&file, "%s%s", brackets[1], PICK(&random, ENDS));
            buffer_append_text(&expected, rows > 1 ? "/" : "");
        }
        assert_reads_as(file.data, file.size, PLAIN, buffer_text(&expected));
        buffer_free(&file);
        buffer_free(&expected);
    }
}
END_TEST

START_TEST(large_text_needs_only_its_grid_and_heeds_the_deadline) {
    enum { REPEATS = 1 << 18 };
    static const char *const SHAPES[][3] = {
        {"", "1\r", ""}, {"", "1,0\n", ""}, {"", "1 ", ""}, {"", "#.", ""}, {"[", "[1 0]", "]"}};
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++) {
        Buffer file = {0};
        buffer_append_text(&file, SHAPES[i][0]);
        for (int n = 0; n < REPEATS; n++) {
            buffer_append_text(&file, SHAPES[i][1]);
        }
        buffer_append_text(&file, SHAPES[i][2]);
        Maze maze;
        Problem problem;
        memory_set_budget(memory_in_use() + REPEATS);
        ck_assert_msg(read_maze_file(file.data, file.size, PLAIN, &maze, &problem), "%s",
                      problem.detail);
        ck_assert_uint_eq(grid_open_count(maze.grid), REPEATS);
        maze_free(&maze);
        memory_set_budget(SIZE_MAX);
        FileRequest late = {.stop = &(MazedStop){.deadline_ns = 1}};
        assert_refused(file.data, file.size, late, PROBLEM_DEADLINE_EXCEEDED, "deadline");
        buffer_free(&file);
    }
}
END_TEST

START_TEST(too_many_rows_are_refused_before_they_are_measured) {
    Buffer file = {0};
    for (int n = 0; n < 1000; n++) {
        buffer_append_text(&file, "1\r\n\r\n,\r\n");
    }
    assert_refused(file.data, file.size, (FileRequest){.max_cells = 500}, PROBLEM_TOO_LARGE,
                   "more than 999 lines");
    Maze maze;
    Problem problem;
    ck_assert(
        read_maze_file(file.data, file.size, (FileRequest){.max_cells = 1000}, &maze, &problem));
    ck_assert_int_eq(maze.grid->rows, 1000);
    maze_free(&maze);
    buffer_free(&file);
}
END_TEST

/* How soon the reader stops is for the `deadlines` benchmark to measure. */
START_TEST(a_long_run_of_anything_heeds_the_deadline) {
    static const char *const FRAMES[][2] = {{"1,1", ""},        {"", "1,1"},
                                            {"1,1\n", "\n1,1"}, {"m = [[1,", "1]]"},
                                            {"[[1,", "1]]"},    {"+-+-+\n|", "|\n+-+-+"}};
    static const char *const RUNS[] = {",", " ", "\n", " \n", "1", "█", "\"1\","};
    FileRequest late = {.stop = &(MazedStop){.deadline_ns = 1}};
    for (size_t i = 0; i < COUNT_OF(FRAMES) * COUNT_OF(RUNS); i++) {
        const char *const *frame = FRAMES[i / COUNT_OF(RUNS)];
        const char *run = RUNS[i % COUNT_OF(RUNS)];
        Buffer file = {0};
        buffer_append_text(&file, frame[0]);
        for (int n = 0; n < 100000; n++) {
            buffer_append_text(&file, run);
        }
        buffer_append_text(&file, frame[1]);
        assert_refused(file.data, file.size, late, PROBLEM_DEADLINE_EXCEEDED, "deadline");
        buffer_free(&file);
    }
}
END_TEST

SUITE("text files", sheets_as_people_save_them, thin_mazes, drawings_as_people_save_them,
      spaces_at_the_edge_of_a_drawing_are_cells, open_and_costs_give_values_a_meaning,
      what_is_ambiguous_is_refused_with_its_line, faults_are_named_with_their_line,
      a_header_that_is_one_short_stands_over_an_index,
      open_makes_no_walls_of_what_was_not_understood, printed_matrices, damaged_json_is_no_matrix,
      utf16_is_text_too, any_mix_of_habits_gives_the_same_maze,
      large_text_needs_only_its_grid_and_heeds_the_deadline,
      too_many_rows_are_refused_before_they_are_measured, a_long_run_of_anything_heeds_the_deadline)
