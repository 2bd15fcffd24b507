#include "render/render.h"

#include <math.h>
#include <png.h>

#include "base/array.h"
#include "base/memory.h"
#include "grid/route.h"
#include "render/ink.h"
#include "render/layout.h"
#include "support/faults.h"
#include "support/grids.h"
#include "support/suite.h"

static const char DRAWING[] = "...#9/.#..3/.....";
static MazedCell corners[] = {{0, 0}, {0, 2}, {2, 4}};
static const MazedRoute ROUTE = {.length = 4, .corners = {corners, COUNT_OF(corners)}};
static const double FIELD[] = {0, 1, 2, INFINITY, 20, 1, INFINITY, 3, 4, 10, 2, 3, 4, 5, INFINITY};

static Scene route_scene(const MazedGrid *grid) {
    static const MazedCell BLOCKED = {2, 0};
    return (Scene){.grid = grid,
                   .route = &ROUTE,
                   .blocked = {&BLOCKED, 1},
                   .sources = {&corners[0], 1},
                   .stops = {&corners[1], 1},
                   .destinations = {&corners[2], 1}};
}

static Buffer rendered(const Scene *scene, PictureFormat format) {
    Buffer out = {0};
    ck_assert_int_eq(render_scene(scene, format, NULL, &out), MAZED_OK);
    ck_assert_ptr_nonnull(buffer_text(&out));
    return out;
}

static void assert_text(const Scene *scene, const char *expected) {
    Buffer text = rendered(scene, PICTURE_TEXT);
    ck_assert_str_eq(text.data, expected);
    buffer_free(&text);
}

START_TEST(text_has_a_character_for_each_thing) {
    MazedGrid *grid = grid_drawn(DRAWING);
    Scene scene = route_scene(grid);
    assert_text(&scene, "S*V#9\n.#.*6\nX...E\n");
    scene.stops.count = 0;
    scene.smooth = cell_list_view(&ROUTE.corners);
    assert_text(&scene, "S*+#9\n.#.*6\nX...E\n");
    assert_text(&(Scene){.grid = grid, .route = &(MazedRoute){.length = -1}},
                "...#9\n.#..6\n.....\n");
    assert_text(&(Scene){.grid = grid, .field = FIELD, .sources = scene.sources},
                "S01#9\n0#125\n1122.\n");
    mazed_grid_free(grid);
}
END_TEST

START_TEST(coloured_text_keeps_its_characters_and_resets_each_line) {
    MazedGrid *grid = grid_drawn("..");
    Buffer text = rendered(&(Scene){.grid = grid, .sources = {corners, 1}}, PICTURE_COLOUR_TEXT);
    ck_assert_str_eq(text.data, "\033[48;5;36;38;5;16mS \033[48;5;231;38;5;16m  \033[0m\n");
    buffer_free(&text);
    mazed_grid_free(grid);
}
END_TEST

typedef struct {
    png_image image;
    uint8_t *rgb;
    size_t scale;
} Pixels;

static Pixels pixels_of(const Scene *scene) {
    Buffer file = rendered(scene, PICTURE_PNG);
    Pixels pixels = {.image.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_memory(&pixels.image, file.data, file.size));
    pixels.image.format = PNG_FORMAT_RGB;
    pixels.rgb = memory_alloc((size_t)pixels.image.width * pixels.image.height, 3);
    ck_assert(png_image_finish_read(&pixels.image, NULL, pixels.rgb, 0, NULL));
    pixels.scale = (size_t)(pixels.image.width / layout_size(scene->grid).x);
    ck_assert_uint_eq(pixels.image.height, ceil(layout_size(scene->grid).y * (double)pixels.scale));
    buffer_free(&file);
    return pixels;
}

/* The position is in cells, so the middle of the first is (0.5, 0.5). */
static bool shows(const Pixels *pixels, double row, double col, Ink ink) {
    size_t y = (size_t)(row * (double)pixels->scale);
    size_t x = (size_t)(col * (double)pixels->scale);
    const uint8_t *rgb = pixels->rgb + 3 * (y * pixels->image.width + x);
    return (uint32_t)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]) == ink_colour(ink);
}

START_TEST(png_tells_things_apart_by_shape_too) {
    MazedGrid *grid = grid_drawn(DRAWING);
    Scene scene = route_scene(grid);
    Pixels pixels = pixels_of(&scene);
    ck_assert(shows(&pixels, 0.5, 1.5, INK_ROUTE) && shows(&pixels, 1.5, 3.5, INK_ROUTE));
    ck_assert(shows(&pixels, 1.5, 1.5, INK_WALL) && shows(&pixels, 1.5, 0.5, INK_OPEN));
    ck_assert(shows(&pixels, 0.5, 4.5, INK_TERRAIN + TERRAIN_SHADES - 1));
    ck_assert(shows(&pixels, 2.5, 0.5, INK_WALL) && shows(&pixels, 2.5, 0.2, INK_BLOCKED));
    /* On the way to a cell's corner the diamond ends first, then the disc, then the square. */
    ck_assert(shows(&pixels, 0.35, 2.35, INK_STOP) && !shows(&pixels, 0.27, 2.27, INK_STOP));
    ck_assert(shows(&pixels, 0.27, 0.27, INK_SOURCE) && !shows(&pixels, 0.2, 0.2, INK_SOURCE));
    ck_assert(shows(&pixels, 2.2, 4.2, INK_DESTINATION));
    memory_free(pixels.rgb);
    mazed_grid_free(grid);
}
END_TEST

START_TEST(png_shows_every_wall_at_any_size) {
    static const int32_t SIZES[][2] = {{1, 1}, {1, 1500}, {1500, 1}, {37, 130}, {301, 1203}};
    Random random = {3};
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        MazedGrid *grid = grid_generated(&random, LAYOUT_NOISE, SIZES[i][0], SIZES[i][1], false);
        Pixels pixels = pixels_of(&(Scene){.grid = grid});
        for (MazedCell cell = {0}; cell.row < grid->rows; cell.row++) {
            for (cell.col = 0; cell.col < grid->cols; cell.col++) {
                REQUIRE(shows(&pixels, cell.row + 0.5, cell.col + 0.5, INK_OPEN) ==
                            grid_cell_is_open(grid, cell),
                        "size %zu differs at %d, %d", i, cell.row, cell.col);
            }
        }
        memory_free(pixels.rgb);
        mazed_grid_free(grid);
    }
}
END_TEST

/* The route takes the link, crosses the wrapped edge, and goes down a ledge. */
static MazedGrid *small_world(MazedRoute *route) {
    MazedGrid *grid = grid_drawn("..../....");
    mazed_grid_fence(grid, (MazedArea){{0, 1}, {0, 1}}, MAZED_RIGHT, MAZED_BLOCKS_BOTH);
    mazed_grid_fence(grid, (MazedArea){{0, 0}, {0, 0}}, MAZED_DOWN, MAZED_BLOCKS_IN);
    mazed_grid_one_way(grid, (MazedArea){{1, 2}, {1, 3}}, MAZED_LEFT);
    mazed_grid_link(grid, &(MazedLink){{1, 1}, {0, 3}, .one_way = true}, 1);
    mazed_grid_set_wrap(grid, MAZED_WRAP_HORIZONTAL);
    route_start(route, grid, (MazedCell){1, 1});
    route_add_move(route, WAY_LINK, (MazedCell){0, 3});
    route_add_move(route, RIGHT, (MazedCell){0, 0});
    route_add_move(route, DOWN, (MazedCell){1, 0});
    return grid;
}

START_TEST(a_world_shows_in_each_format) {
    MazedRoute route = {0};
    MazedGrid *grid = small_world(&route);
    Scene scene = {.grid = grid, .route = &route};
    assert_text(&scene, "+   +   +   +   +\n"
                        "* *     |     a *\n"
                        "+-v-+   +   +   +\n"
                        "  *   a   <   <  \n"
                        "+   +   +   +   +\n");
    Pixels pixels = pixels_of(&scene);
    ck_assert(shows(&pixels, 0.2, 2, INK_WALL) && shows(&pixels, 1.8, 2, INK_ONE_WAY));
    ck_assert(shows(&pixels, 1.5, 3.33, INK_ARROW) && shows(&pixels, 1.5, 3.7, INK_ONE_WAY));
    ck_assert(shows(&pixels, 1.85, 1.5, INK_LINK) && shows(&pixels, 0.5, 1.5, INK_OPEN));
    ck_assert(shows(&pixels, 0.5, 3.99, INK_ROUTE) && shows(&pixels, 0.5, 0, INK_ROUTE));
    memory_free(pixels.rgb);
    Buffer svg = rendered(&scene, PICTURE_SVG);
    static const char *const PARTS[] = {"\"fence\"", "\"one-way\"", "\"link\"",
                                        "\"jump\"",  "\"wrap\"",    "h0.5M-0.5 0h0.5v1\""};
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        ck_assert_msg(strstr(svg.data, PARTS[i]), "no %s", PARTS[i]);
    }
    buffer_free(&svg);
    route_free(&route);
    mazed_grid_free(grid);
}
END_TEST

START_TEST(a_line_drawing_keeps_its_style) {
    MazedGrid *grid = grid_drawn("..");
    mazed_grid_fence(grid, (MazedArea){{0, 0}, {0, 1}}, MAZED_UP | MAZED_LEFT, MAZED_BLOCKS_BOTH);
    Scene scene = {.grid = grid, .sources = {corners, 1}, .lines = {LINES_DASHES, 2, 'o'}};
    assert_text(&scene, "o--o--o\n|S |   \no  o  o\n");
    scene.lines = (LineStyle){LINES_BOX, .room_width = 1};
    assert_text(&scene, "┌─┬─╴\n│S│  \n╵ ╵ ·\n");
    mazed_grid_free(grid);
}
END_TEST

START_TEST(hexagons_are_staggered_and_touch_their_neighbours) {
    static const char *const TEXTS[] = {NULL, ". # \n # .\n", " . #\n# . \n",
                                        ".  \n  #\n#  \n  .\n", "  #\n.  \n  .\n#  \n"};
    for (MazedHex hex = MAZED_HEX_ODD_R; hex <= MAZED_HEX_EVEN_Q; hex++) {
        MazedGrid *grid = grid_drawn(".#/#.");
        mazed_grid_set_hex(grid, hex);
        assert_text(&(Scene){.grid = grid}, TEXTS[hex]);
        Pixels pixels = pixels_of(&(Scene){.grid = grid});
        MazedCell wall = {0, 1};
        for (Direction way = 0; way <= DOWN_LEFT; way++) {
            Point from = layout_centre(grid, wall);
            Point step = point_way(from, layout_centre(grid, hex_step(hex, wall, way)));
            Point inside = point_along(from, step, 0.45);
            ck_assert(!hex_has_direction(hex, way) ||
                      (fabs(point_length(step) - 1) < 1e-9 &&
                       shows(&pixels, inside.y, inside.x, INK_WALL)));
        }
        memory_free(pixels.rgb);
        mazed_grid_free(grid);
    }
}
END_TEST

static double lightness(Ink ink) {
    uint32_t colour = ink_colour(ink);
    return 0.2126 * (colour >> 16) + 0.7152 * (colour >> 8 & 0xff) + 0.0722 * (colour & 0xff);
}

START_TEST(scales_can_be_read_in_grey) {
    for (Ink ink = INK_TERRAIN; ink < INK_COUNT; ink++) {
        bool is_first = ink == INK_TERRAIN || ink == INK_HEAT;
        ck_assert(lightness(ink) < lightness(is_first ? INK_OPEN : ink - 1));
        ck_assert(lightness(ink) > lightness(INK_WALL) + 40);
    }
}
END_TEST

static void assert_holds(const Buffer *picture, const char *text) {
    ck_assert_msg(strstr(picture->data, text), "no %s in %.2000s", text, picture->data);
}

START_TEST(svg_of_a_small_maze_is_all_strokes) {
    MazedGrid *grid = grid_drawn(DRAWING);
    Scene scene = route_scene(grid);
    scene.smooth = (MazedCells){(MazedCell[]){{0, 0}, {2, 4}}, 2};
    Buffer svg = rendered(&scene, PICTURE_SVG);
    assert_holds(&svg, "d=\"M3 0.5h1M1 1.5h1\"");
    assert_holds(&svg, "d=\"M0 0h2l2 2\"");
    assert_holds(&svg, "d=\"M0 0l4 2\"");
    buffer_free(&svg);
    svg = rendered(&(Scene){.grid = grid, .field = FIELD}, PICTURE_SVG);
    assert_holds(&svg, ">10</text>");
    assert_holds(&svg, "text-anchor=\"end\">20</text>");
    buffer_free(&svg);
    mazed_grid_free(grid);
}
END_TEST

/* A route that turns at every step, with a destination on each of its cells. */
static MazedRoute zigzag(int32_t side) {
    MazedRoute route = {.length = (int64_t)side * side / 2};
    for (int32_t row = 0; row < side; row += 2) {
        for (int32_t step = 0; step < side; step++) {
            MazedCell cell = {row + step % 2, row % 4 ? side - 1 - step : step};
            REQUIRE(cell_list_push(&route.corners, cell) == MAZED_OK, "no memory");
        }
    }
    return route;
}

START_TEST(large_pictures_stay_small_and_heed_the_deadline) {
    enum { SIDE = 1000 };
    MazedGrid *grid = grid_generated(&(Random){4}, LAYOUT_NOISE, SIDE, SIDE, false);
    MazedRoute route = zigzag(SIDE);
    Scene scene = {.grid = grid, .route = &route, .destinations = cell_list_view(&route.corners)};
    for (PictureFormat format = PICTURE_TEXT; format <= PICTURE_PNG; format++) {
        Buffer out = {0};
        ck_assert_int_eq(render_scene(&scene, format, &(MazedStop){.deadline_ns = 1}, &out),
                         MAZED_TIMED_OUT);
        buffer_free(&out);
        if (format >= PICTURE_SVG) {
            out = rendered(&scene, format);
            ck_assert_uint_lt(out.size, SIDE * SIDE / 2);
            buffer_free(&out);
        }
    }
    cell_list_free(&route.corners);
    mazed_grid_free(grid);
}
END_TEST

static void assert_survives_faults(const Scene *scene, PictureFormat format) {
    for (long successes = 0;; successes++) {
        Buffer out = {0};
        faults_fail_allocation(successes);
        MazedStatus status = render_scene(scene, format, NULL, &out);
        bool failed = faults_disarm();
        buffer_free(&out);
        ck_assert_int_eq(status, failed ? MAZED_NO_MEMORY : MAZED_OK);
        if (!failed) {
            return;
        }
    }
}

START_TEST(any_allocation_may_fail) {
    MazedGrid *small = grid_drawn(DRAWING);
    MazedGrid *large = grid_generated(&(Random){5}, LAYOUT_ROOMS, 14, 1200, true);
    MazedRoute route = {0};
    MazedGrid *world = small_world(&route);
    Scene seen = route_scene(small);
    seen.backdrop = &(Image){.rows = 3, .cols = 5, .levels = (uint8_t[15]){0}};
    seen.corridor = 3;
    seen.blocked.count = 0;
    for (PictureFormat format = PICTURE_TEXT; format <= PICTURE_PNG; format++) {
        Scene scenes[] = {route_scene(small),
                          route_scene(large),
                          seen,
                          {.grid = small, .field = FIELD},
                          {.grid = world, .route = &route, .lines.kind = LINES_BOX}};
        for (size_t i = 0; i < COUNT_OF(scenes); i++) {
            assert_survives_faults(&scenes[i], format);
        }
    }
    mazed_grid_free(small);
    mazed_grid_free(large);
    mazed_grid_free(world);
    route_free(&route);
}
END_TEST

SUITE("pictures", text_has_a_character_for_each_thing,
      coloured_text_keeps_its_characters_and_resets_each_line, png_tells_things_apart_by_shape_too,
      png_shows_every_wall_at_any_size, a_world_shows_in_each_format,
      a_line_drawing_keeps_its_style, hexagons_are_staggered_and_touch_their_neighbours,
      scales_can_be_read_in_grey, svg_of_a_small_maze_is_all_strokes,
      large_pictures_stay_small_and_heed_the_deadline, any_allocation_may_fail)
