/* How a game describes its board and moves. Concepts are measured from this, and pages draw it. */
#ifndef MARATHON_ENGINES_API_BOARD_H
#define MARATHON_ENGINES_API_BOARD_H

#include <stdbool.h>
#include <stdint.h>

enum site_shape {
    SITE_SQUARE,
    SITE_HEXAGON, /* with a corner at the top */
    SITE_POINT,   /* where links meet */
    SITE_PIT,     /* shows its count */
    SITE_EDGE_ACROSS,
    SITE_EDGE_DOWN,
};

/* A place for pieces. Neighbours are about 1 apart, and y points down. */
struct site {
    float x, y;
    enum site_shape shape;
    bool aside; /* drawn, but no site in the sense of the concepts: a box of Dots and Boxes */
    char name[8];
};

/* A line drawn between two sites. */
struct link {
    int from, to;
};

struct board {
    int site_count;
    const struct site *sites;
    int link_count;
    const struct link *links;
};

enum { OWNER_NONE = -1 };

/* What stands on a site. All zero when it is empty. */
struct piece {
    int16_t count;
    int8_t owner;  /* a player, or OWNER_NONE */
    char glyph[5]; /* UTF-8 text to show on it, or "" for a plain stone. "=3" is drawn
                      as a disc of size 3, seen from the side */
};

/* Ludii's kinds of move. A move may be of several. */
enum move_tag {
    TAG_ADD_DECISION = 1 << 0,
    TAG_PASS_DECISION = 1 << 1,
    TAG_SWAP_PLAYERS_DECISION = 1 << 2,
    TAG_REMOVE_DECISION = 1 << 3,
    TAG_STEP_DECISION = 1 << 4,
    TAG_STEP_DECISION_TO_EMPTY = 1 << 5,
    TAG_STEP_DECISION_TO_ENEMY = 1 << 6,
    TAG_SLIDE_DECISION = 1 << 7,
    TAG_SLIDE_DECISION_TO_EMPTY = 1 << 8,
    TAG_SHOOT_DECISION = 1 << 9,
    TAG_FROM_TO_DECISION = 1 << 10,
    TAG_FROM_TO_DECISION_WITHIN_BOARD = 1 << 11,
    TAG_FROM_TO_DECISION_BETWEEN_CONTAINERS = 1 << 12,
    TAG_FROM_TO_DECISION_EMPTY = 1 << 13,
    TAG_ADD_EFFECT = 1 << 14,
    TAG_REMOVE_EFFECT = 1 << 15,
    TAG_REPLACEMENT_CAPTURE = 1 << 16,
    TAG_FLIP = 1 << 17,
    TAG_SOW = 1 << 18,
    TAG_SOW_CAPTURE = 1 << 19,
    TAG_ROLL = 1 << 20,
    TAG_MOVE_AGAIN = 1 << 21,
    TAG_SET_NEXT_PLAYER = 1 << 22,
};

enum { SITE_NONE = -1 };

struct move_facts {
    uint32_t tags; /* what this move really does */
    int from, to; /* the sites that a person would click, or SITE_NONE; a placement has only `to` */
    int distance; /* steps from `from` to `to` on the empty board; 0 if no piece travels */
};

/* Ludii's families of end rules. */
enum end_family {
    END_FAMILY_NONE, /* no rule gave a result: a full board or a turn limit */
    END_FAMILY_LINE,
    END_FAMILY_CONNECTION,
    END_FAMILY_ELIMINATE_PIECES,
    END_FAMILY_NO_OWN_PIECES,
    END_FAMILY_FILL,
    END_FAMILY_REACH,
    END_FAMILY_SCORING,
    END_FAMILY_NO_MOVES,
    END_FAMILY_PATTERN,
};

struct ending {
    enum end_family family;
    int result; /* 1, 0 or -1 for the player that the rule speaks of: who made the line, or is stuck
                 */
};

#endif
