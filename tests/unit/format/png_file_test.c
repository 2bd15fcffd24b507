#include <png.h>

#include "base/array.h"
#include "base/memory.h"
#include "support/maze_files.h"
#include "support/random.h"
#include "support/suite.h"

enum { MOST_COLS = 70 };

static const FileRequest PLAIN;

typedef struct {
    int type;
    int depth;
    bool opens_by_transparency; /* open cells are then black too, or nearly, but clear */
} Kind;

static void on_bytes(png_structp png, png_bytep bytes, size_t size) {
    buffer_append(png_get_io_ptr(png), bytes, size);
}

/* A byte for each sample, or two at 16 bits. */
static uint8_t *put_pixel(uint8_t *out, Kind kind, bool is_open) {
    bool has_alpha = kind.type & PNG_COLOR_MASK_ALPHA;
    int colours = kind.type == PNG_COLOR_TYPE_RGB || kind.type == PNG_COLOR_TYPE_RGBA ? 3 : 1;
    unsigned full = (1U << kind.depth) - 1;
    unsigned bright = kind.type == PNG_COLOR_TYPE_PALETTE ? 1 : full / 2 + 1;
    unsigned dark = kind.type == PNG_COLOR_TYPE_PALETTE ? 0 : full / 2;
    unsigned colour = kind.opens_by_transparency ? !is_open : is_open ? bright : dark;
    for (int channel = 0; channel < colours + has_alpha; channel++) {
        unsigned sample = channel < colours                       ? colour
                          : is_open && kind.opens_by_transparency ? 0
                                                                  : full;
        if (kind.depth == 16) {
            *out++ = (uint8_t)(sample >> 8);
        }
        *out++ = (uint8_t)sample;
    }
    return out;
}

static void describe(png_structp png, png_infop info, Kind kind) {
    png_color palette[] = {{200, 0, 200}, {0, 255, 0}};
    if (kind.opens_by_transparency) {
        palette[1] = palette[0];
    }
    if (kind.type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, palette, 2);
    }
    if (kind.opens_by_transparency && !(kind.type & PNG_COLOR_MASK_ALPHA)) {
        png_set_tRNS(png, info, (uint8_t[]){0}, 1, &(png_color_16){0});
    }
    png_set_gAMA(png, info, 1.0); /* which must not shift the threshold */
}

/* `cells` has rows of '#' and '.', each with one byte after it. */
static Buffer png_of(const char *cells, uint32_t rows, uint32_t cols, Kind kind, int interlace) {
    Buffer file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, on_bytes, NULL);
    png_set_IHDR(png, info, cols, rows, kind.depth, kind.type, interlace, 0, 0);
    describe(png, info, kind);
    png_write_info(png, info);
    png_set_packing(png);
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--) {
        for (size_t row = 0; row < rows; row++) {
            uint8_t samples[MOST_COLS * 8];
            uint8_t *out = samples;
            for (size_t col = 0; col < cols; col++) {
                out = put_pixel(out, kind, cells[row * (cols + 1) + col] == '.');
            }
            png_write_row(png, samples);
        }
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return file;
}

static void assert_round_trip(Random *random, Kind kind, int interlace) {
    int32_t rows = random_between(random, 1, 10);
    int32_t cols = random_between(random, 1, random_chance(random, 50) ? 5 : MOST_COLS);
    Buffer cells = {0};
    for (int32_t i = 1; i < rows * (cols + 1); i++) {
        buffer_append_text(&cells, i % (cols + 1) == 0         ? "/"
                                   : random_chance(random, 50) ? "."
                                                               : "#");
    }
    Buffer file = png_of(buffer_text(&cells), (uint32_t)rows, (uint32_t)cols, kind, interlace);
    assert_reads_as(file.data, file.size,
                    (FileRequest){.source_given = true, .destination_given = true}, cells.data);
    buffer_free(&file);
    buffer_free(&cells);
}

START_TEST(every_colour_type_and_depth_reads_alike) {
    static const int TYPES[][3] = {{PNG_COLOR_TYPE_GRAY, 1, 16},
                                   {PNG_COLOR_TYPE_PALETTE, 1, 8},
                                   {PNG_COLOR_TYPE_GRAY_ALPHA, 8, 16},
                                   {PNG_COLOR_TYPE_RGB, 8, 16},
                                   {PNG_COLOR_TYPE_RGBA, 8, 16}};
    Random random = {15};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        for (int depth = TYPES[i][1]; depth <= TYPES[i][2]; depth *= 2) {
            bool has_two_darks = TYPES[i][0] != PNG_COLOR_TYPE_GRAY || depth > 1;
            for (int round = 0; round < 24; round++) {
                Kind kind = {TYPES[i][0], depth, round % 2 && has_two_darks};
                assert_round_trip(&random, kind, round / 2 % 2);
            }
        }
    }
}
END_TEST

static Buffer small_png(void) {
    return png_of("#.#/#.#/#.#", 3, 3, (Kind){PNG_COLOR_TYPE_GRAY, 8, false}, PNG_INTERLACE_NONE);
}

START_TEST(gaps_and_threshold) {
    Buffer file = small_png();
    assert_reads_as(file.data, file.size, PLAIN, "#S#/#.#/#E#");
    assert_reads_as(file.data, file.size, (FileRequest){.threshold = 128}, "###/###/###");
    assert_reads_as(file.data, file.size, (FileRequest){.threshold = 126}, ".../.../...");
    buffer_free(&file);
}
END_TEST

START_TEST(the_size_is_checked_before_any_pixel) {
    Buffer file = small_png();
    size_t headers = (size_t)((char *)memmem(file.data, file.size, "IDAT", 4) - file.data) + 4;
    assert_refused(file.data, headers, (FileRequest){.max_cells = 8}, PROBLEM_TOO_LARGE, "3 rows");
    buffer_free(&file);
}
END_TEST

START_TEST(damage_is_noticed_wherever_it_lies) {
    enum { SIGNATURE_START = 4, END_CHUNK = 12 };
    Buffer file = small_png();
    for (size_t at = SIGNATURE_START; at < file.size - END_CHUNK; at++) {
        assert_refused(file.data, at, PLAIN, PROBLEM_UNREADABLE_FILE, "cut short");
        file.data[at] ^= 1;
        assert_refused(file.data, file.size, PLAIN, PROBLEM_UNREADABLE_FILE, "damaged");
        file.data[at] ^= 1;
    }
    buffer_free(&file);
}
END_TEST

START_TEST(the_decoder_counts_against_the_budget) {
    Buffer file = small_png();
    memory_set_budget(memory_in_use() + 4000); /* ample for the grid, but not for zlib */
    Maze maze;
    Problem problem;
    ck_assert(!read_maze_file(file.data, file.size, PLAIN, &maze, &problem));
    ck_assert_ptr_nonnull(strstr(problem.detail, "--memory"));
    memory_set_budget(SIZE_MAX);
    maze_free(&maze);
    buffer_free(&file);
}
END_TEST

SUITE("PNG files", every_colour_type_and_depth_reads_alike, gaps_and_threshold,
      the_size_is_checked_before_any_pixel, damage_is_noticed_wherever_it_lies,
      the_decoder_counts_against_the_budget)
