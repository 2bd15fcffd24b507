/* Netpbm grey maps, plain (P2) and raw (P5), as robots save their occupancy grids. */
#include "base/memory.h"
#include "format/picture/decoder.h"

enum { LARGEST_MAXIMUM = 65535 };

typedef struct {
    Span rest;
    bool is_plain;
    size_t cols;
    size_t rows;
    size_t maximum;
} Pgm;

static void skip_comment(Span *text) {
    if (text->at < text->end && *text->at == '#') {
        while (text->at < text->end && *text->at != '\n' && *text->at != '\r') {
            text->at++;
        }
    }
}

static void skip_space(Span *text) {
    for (skip_comment(text); text->at < text->end && is_white_space(*text->at);
         skip_comment(text)) {
        text->at++;
    }
}

static bool take_number(Span *text, size_t *number) {
    skip_space(text);
    return span_take_number(text, number);
}

static size_t bytes_per_sample(const Pgm *pgm) {
    return pgm->maximum > 255 && !pgm->is_plain ? 2 : 1;
}

static bool read_header(Decoding *decoding, Pgm *pgm) {
    Span *rest = &pgm->rest;
    pgm->is_plain = rest->at[1] == '2';
    rest->at += 2;
    bool complete = take_number(rest, &pgm->cols) && take_number(rest, &pgm->rows) &&
                    take_number(rest, &pgm->maximum);
    skip_comment(rest);
    if (!complete || span_is_empty(*rest) || !is_white_space(*rest->at) || pgm->maximum == 0 ||
        pgm->maximum > LARGEST_MAXIMUM) {
        return problem_fail(decoding->problem, PROBLEM_UNREADABLE_FILE,
                            "The header of this PGM is damaged. It must give a width, a "
                            "height, and a largest value from 1 to 65535.");
    }
    rest->at++;
    return decoding_start(decoding, pgm->rows, pgm->cols);
}

/* One byte ends the header. A header written with CRLF shows in the size of what follows. */
static void skip_windows_line_feed(Pgm *pgm) {
    if (pgm->rest.at[-1] == '\r' &&
        span_size(pgm->rest) > pgm->rows * pgm->cols * bytes_per_sample(pgm)) {
        span_take(&pgm->rest, "\n");
    }
}

static bool take_sample(Pgm *pgm, size_t *sample) {
    if (pgm->is_plain) {
        return take_number(&pgm->rest, sample);
    }
    size_t size = bytes_per_sample(pgm);
    if (span_size(pgm->rest) < size) {
        return false;
    }
    const uint8_t *bytes = (const uint8_t *)pgm->rest.at;
    *sample = size == 2 ? (size_t)bytes[0] << 8 | bytes[1] : bytes[0];
    pgm->rest.at += size;
    return true;
}

static bool read_row(Decoding *decoding, Pgm *pgm, size_t row, uint8_t *levels) {
    for (size_t col = 0; col < pgm->cols; col++) {
        size_t sample;
        if (!take_sample(pgm, &sample)) {
            return problem_fail(decoding->problem, PROBLEM_UNREADABLE_FILE,
                                "This PGM of %zu rows of %zu pixels is cut short or damaged at row "
                                "%zu, column %zu.",
                                pgm->rows, pgm->cols, row, col);
        }
        if (sample > pgm->maximum) {
            return problem_fail(decoding->problem, PROBLEM_UNREADABLE_FILE,
                                "The pixel at row %zu, column %zu is above %zu, the largest value "
                                "that this PGM declares.",
                                row, col, pgm->maximum);
        }
        levels[col] = pgm->maximum == 255 ? (uint8_t)sample : sample_scaled(sample, pgm->maximum);
    }
    return decoding_put_indices(decoding, whole_row(row, pgm->cols), levels);
}

static bool check_end(Decoding *decoding, Pgm *pgm) {
    skip_space(&pgm->rest);
    return span_is_empty(pgm->rest) ||
           problem_fail(decoding->problem, PROBLEM_UNREADABLE_FILE,
                        "This PGM goes on after the %zu rows of %zu pixels it declares.", pgm->rows,
                        pgm->cols);
}

bool pgm_decode(Decoding *decoding, Span file) {
    Pgm pgm = {.rest = file};
    if (!read_header(decoding, &pgm)) {
        return false;
    }
    skip_windows_line_feed(&pgm);
    uint8_t *levels = memory_alloc(pgm.cols, 1);
    bool ok = levels || problem_no_memory(decoding->problem);
    for (size_t row = 0; ok && row < pgm.rows; row++) {
        ok = read_row(decoding, &pgm, row, levels);
    }
    memory_free(levels);
    return ok && check_end(decoding, &pgm);
}
