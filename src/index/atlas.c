#include "index/atlas.h"

bool atlas_build(Atlas *atlas, const Board *board, Allowance *allowance) {
    *atlas = (Atlas){0};
    /* Labels speed up queries the most, so they are sure of a share. */
    int64_t for_labels = allowance->work / 4;
    allowance->work -= for_labels;
    hierarchy_build(&atlas->hierarchy, board, allowance);
    allowance->work += for_labels;
    if (allowance_ok(allowance) && shapes_build(&atlas->shapes, &atlas->hierarchy, allowance) &&
        labels_build(&atlas->labels, &atlas->hierarchy, &atlas->shapes, allowance)) {
        return true;
    }
    atlas_free(atlas);
    return false;
}

void atlas_free(Atlas *atlas) {
    hierarchy_free(&atlas->hierarchy);
    shapes_free(&atlas->shapes);
    labels_free(&atlas->labels);
    *atlas = (Atlas){0};
}
