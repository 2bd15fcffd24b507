/* Tells a picture's format by its first bytes, and hands it to that decoder. */
#include "base/array.h"
#include "base/memory.h"
#include "format/picture/decoder.h"

static const struct {
    const char *name;
    bool (*decode)(Decoding *decoding, Span file);
} FORMATS[] = {
    [IMAGE_PNG] = {"PNG", png_decode},    [IMAGE_JPEG] = {"JPEG", jpeg_decode},
    [IMAGE_GIF] = {"GIF", gif_decode},    [IMAGE_BMP] = {"BMP", bmp_decode},
    [IMAGE_WEBP] = {"WebP", webp_decode}, [IMAGE_PGM] = {"PGM", pgm_decode},
};

/* In a signature, ? is any byte, ~ is a zero and _ is white space. */
static const struct {
    const char *signature;
    ImageFormat format;
} SIGNATURES[] = {
    {"\x89PNG", IMAGE_PNG}, {"\xff\xd8\xff", IMAGE_JPEG}, {"GIF87a", IMAGE_GIF},
    {"GIF89a", IMAGE_GIF},  {"BM????~~~~", IMAGE_BMP},    {"RIFF????WEBP", IMAGE_WEBP},
    {"P2_", IMAGE_PGM},     {"P5_", IMAGE_PGM},
};

static bool opens_with(Span file, const char *signature) {
    for (; *signature && !span_is_empty(file); signature++, file.at++) {
        bool matches = *signature == '_'   ? is_white_space(*file.at)
                       : *signature == '~' ? *file.at == '\0'
                                           : *signature == '?' || *signature == *file.at;
        if (!matches) {
            return false;
        }
    }
    return !*signature;
}

static bool find_format(Span file, ImageFormat *format) {
    for (size_t i = 0; i < COUNT_OF(SIGNATURES); i++) {
        if (opens_with(file, SIGNATURES[i].signature)) {
            *format = SIGNATURES[i].format;
            return true;
        }
    }
    return false;
}

bool image_is_picture(Span file) {
    return find_format(file, &(ImageFormat){0});
}

bool image_decode(Span file, const ImageOptions *options, Image *image, Problem *problem) {
    if (!find_format(file, &image->format)) {
        return problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                            "The picture is not a PNG, JPEG, GIF, BMP, WebP or PGM.");
    }
    Decoding decoding = {.options = options,
                         .format_name = FORMATS[image->format].name,
                         .image = image,
                         .problem = problem,
                         .meter.stop = options->stop,
                         .orientation = 1};
    for (int level = 0; level <= 255; level++) {
        decoding_set_palette(&decoding, (uint8_t)level, rgba_grey((uint8_t)level));
    }
    bool ok = FORMATS[image->format].decode(&decoding, file);
    memory_release(decoding.reserved);
    return ok;
}
