/* How a game from a rule file looks: its board, its pieces and the text of its moves. */
#ifndef MARATHON_ENGINES_RULES_MODEL_DISPLAY_H
#define MARATHON_ENGINES_RULES_MODEL_DISPLAY_H

#include "engines/api/game.h"
#include "engines/rules/model/model.h"

/* Points into the model. Only relevant locations are sites. */
struct display {
    const struct model *model;
    struct board board;
    int *sites;          /* by location; SITE_NONE if it is not relevant */
    const char **labels; /* by location: short, and distinct in any letter case */
    int *lines[2];       /* by site: its column and row in print */
    int line_counts[2];
    bool has_axes;     /* the sites lie on a grid, by their two indices */
    bool is_numbered;  /* moves are written with numbers, so columns are too */
    int *owners;       /* by element: the one player whose rules move it, or 0 */
    char (*glyphs)[2]; /* by element: stands for its type */
    bool *is_shared;   /* by element: either player may have pieces of its type */
};

/* In layout.c. */
struct display display_open(const struct model *model, struct pool *pool);

/* Sorts the sites into columns and rows, so that points that nearly line up are printed in line. */
void display_align(struct display *display, struct site *sites, struct pool *pool);

/* The player, from 1, whose piece it is; or 0. */
int display_owner(const struct display *display, const int32_t *cells, int element);

void display_pieces(const struct display *display, const int32_t *cells, struct piece *pieces);
void display_print(const struct display *display, const int32_t *cells, FILE *out);

/* A state with all its legal moves. */
struct site_position {
    const int32_t *cells;
    const move_t *moves;
    int count;
};

/* In notation.c. The shortest text that tells `move` from the others. */
void display_move(const struct display *display, struct site_position position, move_t move,
                  char out[MOVE_TEXT_SIZE]);

#endif
