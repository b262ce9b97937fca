#include "engines/games/stones/picture.h"

static int column_width(struct stone_picture picture)
{
    return picture.numbered_columns && picture.width > 9 ? 3 : 2;
}

static void print_column_names(struct stone_picture picture, FILE *out)
{
    fputs(picture.numbered_columns ? "" : "  ", out);
    for (int column = 0; column < picture.width; column++) {
        if (picture.numbered_columns)
            fprintf(out, "%*d", column_width(picture), column + 1);
        else
            fprintf(out, " %c", 'a' + column);
    }
    fputc('\n', out);
}

void stone_picture_print(struct stone_picture picture, const struct piece *pieces, FILE *out)
{
    if (picture.order == ROW_1_AT_TOP)
        print_column_names(picture, out);
    for (int i = 0; i < picture.height; i++) {
        int row = picture.order == ROW_1_AT_TOP ? i : picture.height - 1 - i;
        if (!picture.numbered_columns)
            fprintf(out, "%2d", row + 1);
        for (int column = 0; column < picture.width; column++) {
            struct piece piece = pieces[row * picture.width + column];
            fprintf(out, "%*c", column_width(picture), piece.count ? "XO"[piece.owner] : '.');
        }
        fputc('\n', out);
    }
    if (picture.order == ROW_1_AT_BOTTOM)
        print_column_names(picture, out);
}

void stone_picture_name(int column, int row, char out[MOVE_TEXT_SIZE])
{
    snprintf(out, MOVE_TEXT_SIZE, "%c%d", 'a' + column, row + 1);
}
