/* Some rows and columns are sampled for their levels and their strokes. If the picture is grainy,
 * it is smoothed and sampled again. */
#include "format/vision/tone.h"

#include <stdlib.h>

enum {
    SAMPLED_LINES = 96,     /* rows and columns in turn */
    LONGEST_LINE = 8192,    /* no more of one is sampled */
    SMALLEST_SWING = 12,    /* in levels; less is the noise of compression */
    GREY_CHROMA = 32,       /* a colour with less passes for a grey */
    CRISP_LEVELS = 8,       /* walls, floor, marks and a few kinds of ground */
    GRAIN_SAMPLES = 1024,   /* pixels, which is plenty for a median */
    GRAIN_RATIO = 32,       /* grain matters from this fraction of the contrast on */
    CONTRAST_PER_SWING = 4, /* a stroke stands out by this fraction of the contrast, or more */
};

/* Shares of the pixels, or of the strokes. */
static const double OUTLIERS = 0.001;   /* at either end; they do not count for the contrast */
static const double CRISP_REST = 0.02;  /* may have other levels than the commonest few */
static const double NEAR_A_TONE = 0.75; /* in a drawing, lie within a swing of one of its tones */
static const double GREY_STROKES = 1.0 / 3; /* so many make the rest paint, though it be the most */

typedef struct {
    size_t counts[256];
    size_t total;
} Histogram;

static void count_level(Histogram *histogram, int level) {
    histogram->counts[level]++;
    histogram->total++;
}

static int percentile(const Histogram *histogram, double percent) {
    int level = 0;
    size_t seen = histogram->counts[0];
    while (level < 255 && (double)seen * 100 <= (double)histogram->total * percent) {
        seen += histogram->counts[++level];
    }
    return level;
}

/* The darkest or the brightest pixels of one tone's strokes. */
typedef struct {
    Histogram levels;
    Histogram red, green, blue;
    Histogram grey_levels; /* of those that have no colour */
} Strokes;

typedef struct {
    Histogram all;
    Strokes dark;
    Strokes bright;
} Survey;

static void count_stroke(Strokes *strokes, Rgba colour, int level) {
    colour = rgba_on_white(colour);
    count_level(&strokes->levels, level);
    count_level(&strokes->red, colour.red);
    count_level(&strokes->green, colour.green);
    count_level(&strokes->blue, colour.blue);
    if (rgba_chroma(colour) < GREY_CHROMA) {
        count_level(&strokes->grey_levels, level);
    }
}

/* The pixels from `first` to before `end`, `step` apart. */
typedef struct {
    size_t first;
    size_t step;
    size_t end;
} Line;

static Line sampled_line(const Image *image, uint32_t index) {
    size_t cols = (size_t)image->cols;
    MazedCell cell = box_sample(image_box(image), index / 2 + 1);
    size_t first = index % 2 ? (size_t)cell.col : (size_t)cell.row * cols;
    size_t step = index % 2 ? cols : 1;
    size_t count = (size_t)smaller(index % 2 ? image->rows : image->cols, LONGEST_LINE);
    return (Line){first, step, first + count * step};
}

/* A stroke is a low or a high from which the line turns back by `swing` or more. */
static void count_strokes(const Image *image, const uint8_t *levels, Line line, int swing,
                          Survey *survey) {
    size_t low = line.first;
    size_t high = line.first;
    int trend = 0;
    for (size_t at = line.first; at < line.end; at += line.step) {
        low = levels[at] < levels[low] ? at : low;
        high = levels[at] > levels[high] ? at : high;
        if (trend <= 0 && levels[at] - levels[low] >= swing) {
            count_stroke(&survey->dark, image_pixel(image, low), levels[low]);
            high = at;
            trend = 1;
        } else if (trend >= 0 && levels[high] - levels[at] >= swing) {
            count_stroke(&survey->bright, image_pixel(image, high), levels[high]);
            low = at;
            trend = -1;
        }
    }
    if (trend != 0) {
        size_t last = trend > 0 ? high : low;
        count_stroke(trend > 0 ? &survey->bright : &survey->dark, image_pixel(image, last),
                     levels[last]);
    }
}

static int range_of(const Histogram *all) {
    return percentile(all, 100 - 100 * OUTLIERS) - percentile(all, 100 * OUTLIERS);
}

static void take_survey(const Image *image, const uint8_t *levels, Survey *survey) {
    *survey = (Survey){0};
    for (uint32_t index = 0; index < SAMPLED_LINES; index++) {
        Line line = sampled_line(image, index);
        for (size_t at = line.first; at < line.end; at += line.step) {
            count_level(&survey->all, levels[at]);
        }
    }
    int swing = larger(range_of(&survey->all) / CONTRAST_PER_SWING, SMALLEST_SWING);
    for (uint32_t index = 0; index < SAMPLED_LINES; index++) {
        count_strokes(image, levels, sampled_line(image, index), swing, survey);
    }
}

static Tone tone_of(const Strokes *strokes, bool is_dark) {
    bool is_grey =
        (double)strokes->grey_levels.total >= GREY_STROKES * (double)strokes->levels.total;
    const Histogram *levels = is_grey ? &strokes->grey_levels : &strokes->levels;
    Tone tone = {.strong = percentile(levels, is_dark ? 10 : 90),
                 .usual = percentile(levels, 50),
                 .faint = percentile(levels, is_dark ? 75 : 25)};
    tone.colour = is_grey ? rgba_grey((uint8_t)tone.usual)
                          : (Rgba){percentile(&strokes->red, 50), percentile(&strokes->green, 50),
                                   percentile(&strokes->blue, 50), 255};
    return tone;
}

static bool is_crisp(Histogram all) {
    size_t rest = all.total;
    for (int round = 0; round < CRISP_LEVELS; round++) {
        int commonest = 0;
        for (int level = 1; level <= 255; level++) {
            commonest = all.counts[level] > all.counts[commonest] ? level : commonest;
        }
        rest -= all.counts[commonest];
        all.counts[commonest] = 0;
    }
    return (double)rest <= CRISP_REST * (double)all.total;
}

static bool is_two_tone(const Histogram *all, const Tones *tones) {
    int reach = (tones->bright.usual - tones->dark.usual) / CONTRAST_PER_SWING;
    size_t near = 0;
    for (int level = 0; level <= 255; level++) {
        bool is_near =
            abs(level - tones->dark.usual) <= reach || abs(level - tones->bright.usual) <= reach;
        near += is_near ? all->counts[level] : 0;
    }
    return (double)near >= NEAR_A_TONE * (double)all->total;
}

/* Most pixels differ from both the one to their right and the one below. Lines, however fine, are
 * alike along their length. */
static bool is_grainy(const Image *image, const Survey *survey) {
    Histogram steps = {0};
    Box box = {{0, 0}, {image->rows - 2, image->cols - 2}};
    for (uint32_t i = 0; i < GRAIN_SAMPLES && box_height(box) > 0 && box_width(box) > 0; i++) {
        const uint8_t *level = image->levels + image_index(image, box_sample(box, i));
        count_level(&steps, smaller(abs(level[0] - level[1]), abs(level[0] - level[image->cols])));
    }
    return steps.total > 0 && percentile(&steps, 50) > range_of(&survey->all) / GRAIN_RATIO;
}

/* The mean of 3 by 3 pixels. Those on the border stay as they are. */
static void smooth(Analysis *analysis, const Image *image, uint8_t *levels) {
    size_t cols = (size_t)image->cols;
    memcpy(levels, image->levels, image_pixel_count(image));
    for (size_t row = 1;
         row + 1 < (size_t)image->rows && deadline_allows(&analysis->deadline, cols); row++) {
        const uint8_t *above = image->levels + (row - 1) * cols;
        int sums[2] = {0}; /* of the last two columns */
        for (size_t col = 0; col < cols; col++) {
            int sum = above[col] + above[col + cols] + above[col + 2 * cols];
            if (col >= 2) {
                levels[row * cols + col - 1] = (uint8_t)((sums[0] + sums[1] + sum) / 9);
            }
            sums[0] = sums[1];
            sums[1] = sum;
        }
    }
}

Tones tones_measure(Analysis *analysis, const Image *image) {
    Survey survey;
    take_survey(image, image->levels, &survey);
    Tones tones = {.levels = image->levels,
                   .is_blank = survey.dark.levels.total == 0,
                   .is_crisp = is_crisp(survey.all)};
    if (tones.is_blank) {
        tones.dark.colour = tones.bright.colour = rgba_on_white(image_pixel(image, 0));
        return tones;
    }
    if (!tones.is_crisp && is_grainy(image, &survey)) {
        tones.smoothed = analysis_alloc(analysis, image_pixel_count(image), 1);
    }
    if (tones.smoothed) {
        smooth(analysis, image, tones.smoothed);
        tones.levels = tones.smoothed;
        take_survey(image, tones.levels, &survey);
    }
    tones.dark = tone_of(&survey.dark, true);
    tones.bright = tone_of(&survey.bright, false);
    tones.is_two_tone = is_two_tone(&survey.all, &tones);
    return tones;
}
