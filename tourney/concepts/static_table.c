#include "tourney/concepts/static.h"

#include <ctype.h>
#include <strings.h>

/* clang-format off */

#define ENDS(depth, name, what) \
    {"End", depth, name "End", STATIC_DECLARED, "ends by " what}, \
    {"End", (depth) + 1, name "Win", STATIC_DECLARED, "is won by " what}, \
    {"End", (depth) + 1, name "Loss", STATIC_DECLARED, "is lost by " what}

/* clang-format on */

static const struct static_concept concepts[] = {
    {"Properties", 0, "Alternating", STATIC_DERIVED, "the players take turns"},
    {"Properties", 0, "Simultaneous", STATIC_DERIVED, "the players move at once"},
    {"Properties", 0, "Stochastic", STATIC_DERIVED, "chance takes part"},
    {"Properties", 0, "HiddenInformation", STATIC_DERIVED, "a player cannot see the whole state"},
    {"Properties", 0, "Asymmetric", STATIC_DECLARED, "the sides differ in more than who starts"},
    {"Properties", 1, "AsymmetricRules", STATIC_DECLARED, "the sides have different rules"},
    {"Properties", 1, "AsymmetricForces", STATIC_DECLARED,
     "the sides have different pieces or set-ups"},
    {"Properties", 0, "NumPlayers", STATIC_NUMBER, "players"},
    {"Properties", 0, "Solitaire", STATIC_DERIVED, "one player"},
    {"Properties", 0, "TwoPlayer", STATIC_DERIVED, "two players"},
    {"Properties", 0, "Puzzle", STATIC_DERIVED, "one player, with a goal to reach"},
    {"Properties", 1, "PlanningPuzzle", STATIC_DERIVED,
     "a puzzle that is solved by a sequence of moves"},

    {"Container", 0, "Shape", STATIC_DERIVED, "the board has a named shape"},
    {"Container", 1, "SquareShape", STATIC_DERIVED, "the board is a square"},
    {"Container", 1, "RectangleShape", STATIC_DERIVED, "the board is a rectangle, and no square"},
    {"Container", 1, "HexShape", STATIC_DERIVED, "the board is a hexagon"},
    {"Container", 1, "DiamondShape", STATIC_DERIVED, "the board is a rhombus"},
    {"Container", 1, "TriangleShape", STATIC_DECLARED, "the board is a triangle"},
    {"Container", 0, "Tiling", STATIC_DERIVED, "the board has a named tiling"},
    {"Container", 1, "SquareTiling", STATIC_DERIVED, "a grid of squares"},
    {"Container", 1, "HexTiling", STATIC_DERIVED, "a grid of hexagons"},
    {"Container", 1, "TriangleTiling", STATIC_DECLARED, "a grid of triangles"},
    {"Container", 1, "MorrisTiling", STATIC_DECLARED, "nested squares, joined by lines"},
    {"Container", 1, "ConcentricTiling", STATIC_DECLARED, "rings around a centre"},
    {"Container", 0, "MancalaBoard", STATIC_DECLARED, "rows of pits"},
    {"Container", 1, "MancalaStores", STATIC_DECLARED, "with stores"},
    {"Container", 1, "MancalaTwoRows", STATIC_DECLARED, "two rows of pits"},
    {"Container", 0, "NineMensMorrisBoard", STATIC_DECLARED, "the board of Nine Men's Morris"},
    {"Container", 0, "Track", STATIC_DECLARED, "pieces follow a track"},
    {"Container", 1, "TrackLoop", STATIC_DECLARED, "the track is a loop"},
    {"Container", 0, "Region", STATIC_DECLARED, "the rules name regions of the board"},
    {"Container", 0, "Vertex", STATIC_DERIVED, "played on points or pits"},
    {"Container", 0, "Cell", STATIC_DERIVED, "played on cells"},
    {"Container", 0, "Edge", STATIC_DERIVED, "played on edges"},
    {"Container", 0, "NumPlayableSitesOnBoard", STATIC_NUMBER, "sites of the board"},
    {"Container", 0, "NumColumns", STATIC_NUMBER, "columns of the board"},
    {"Container", 0, "NumRows", STATIC_NUMBER, "rows of the board"},
    {"Container", 0, "Hand", STATIC_DERIVED, "players hold pieces off the board"},

    {"Component", 0, "Piece", STATIC_DERIVED, "there are pieces on a board"},
    {"Component", 0, "PieceRotation", STATIC_DECLARED, "pieces can be turned"},
    {"Component", 0, "PieceDirection", STATIC_DECLARED, "pieces face a way"},
    {"Component", 0, "Dice", STATIC_DERIVED, "there are dice"},
    {"Component", 1, "DiceD6", STATIC_DECLARED, "dice of six faces"},
    {"Component", 0, "Card", STATIC_DECLARED, "there are cards"},
    {"Component", 0, "LargePiece", STATIC_DECLARED, "a piece covers several sites"},
    {"Component", 0, "Tile", STATIC_DECLARED, "there are tiles"},
    {"Component", 0, "NumComponentsType", STATIC_NUMBER,
     "kinds of piece, each player's counted apart"},

    {"Meta", 0, "OpeningContract", STATIC_DERIVED, "a rule evens out the opening"},
    {"Meta", 1, "SwapOption", STATIC_DERIVED, "the second player may take over the first move",
     TAG_SWAP_PLAYERS_DECISION},
    {"Meta", 0, "Repetition", STATIC_DECLARED, "a rule restricts repeated positions"},

    {"Start", 0, "PiecesPlacedOnBoard", STATIC_DERIVED, "pieces start on the board"},
    {"Start", 0, "PiecesPlacedOutsideBoard", STATIC_DERIVED, "pieces start in hand"},
    {"Start", 0, "InitialRandomPlacement", STATIC_DECLARED, "the start is drawn by chance"},
    {"Start", 0, "InitialScore", STATIC_DERIVED, "a player starts with points"},

    {"Play", 0, "MovesDecision", STATIC_DERIVED, "a kind of move that a player chooses"},
    {"Play", 1, "NoSiteMoves", STATIC_DERIVED, "a move that names no site"},
    {"Play", 2, "SwapPlayersDecision", STATIC_DERIVED, "a move swaps sides",
     TAG_SWAP_PLAYERS_DECISION},
    {"Play", 2, "PassDecision", STATIC_DERIVED, "a move passes", TAG_PASS_DECISION},
    {"Play", 1, "SingleSiteMoves", STATIC_DERIVED, "a move that names one site"},
    {"Play", 2, "AddDecision", STATIC_DERIVED, "a move places a piece", TAG_ADD_DECISION},
    {"Play", 2, "RemoveDecision", STATIC_DERIVED, "a move chooses a piece to remove",
     TAG_REMOVE_DECISION},
    {"Play", 2, "PromotionDecision", STATIC_DECLARED, "a move promotes a piece"},
    {"Play", 1, "TwoSitesMoves", STATIC_DERIVED, "a move that names two sites"},
    {"Play", 2, "StepDecision", STATIC_DERIVED, "a move steps to a neighbouring site",
     TAG_STEP_DECISION},
    {"Play", 3, "StepDecisionToEmpty", STATIC_DERIVED, "a move steps to an empty site",
     TAG_STEP_DECISION_TO_EMPTY},
    {"Play", 3, "StepDecisionToEnemy", STATIC_DERIVED, "a move steps onto an enemy",
     TAG_STEP_DECISION_TO_ENEMY},
    {"Play", 2, "SlideDecision", STATIC_DERIVED, "a move slides along a line", TAG_SLIDE_DECISION},
    {"Play", 2, "LeapDecision", STATIC_DECLARED, "a move leaps, as a knight does"},
    {"Play", 2, "HopDecision", STATIC_DECLARED, "a move hops over a piece"},
    {"Play", 2, "FromToDecision", STATIC_DERIVED, "a move carries a piece any distance",
     TAG_FROM_TO_DECISION},
    {"Play", 2, "ShootDecision", STATIC_DERIVED, "a move shoots", TAG_SHOOT_DECISION},
    {"Play", 0, "MovesNonDecision", STATIC_DERIVED,
     "something follows from a move without a choice"},
    {"Play", 1, "MovesEffects", STATIC_DERIVED, "a move has an effect"},
    {"Play", 2, "Roll", STATIC_DERIVED, "dice are rolled", TAG_ROLL},
    {"Play", 2, "AddEffect", STATIC_DERIVED, "pieces are added as an effect", TAG_ADD_EFFECT},
    {"Play", 2, "Sow", STATIC_DERIVED, "seeds are sown", TAG_SOW},
    {"Play", 3, "SowWithEffect", STATIC_DERIVED, "sowing has an effect"},
    {"Play", 4, "SowCapture", STATIC_DERIVED, "sowing captures", TAG_SOW_CAPTURE},
    {"Play", 3, "SowProperties", STATIC_DECLARED, "sowing has rules of its own"},
    {"Play", 4, "SowSkip", STATIC_DECLARED, "sowing skips a pit"},
    {"Play", 2, "RemoveEffect", STATIC_DERIVED, "pieces are removed as an effect",
     TAG_REMOVE_EFFECT},
    {"Play", 2, "Flip", STATIC_DERIVED, "pieces are flipped", TAG_FLIP},
    {"Play", 2, "SetMove", STATIC_DERIVED, "a move sets part of the state"},
    {"Play", 3, "MoveAgain", STATIC_DERIVED, "a move gives another", TAG_MOVE_AGAIN},
    {"Play", 0, "Capture", STATIC_DERIVED, "pieces are captured"},
    {"Play", 1, "ReplacementCapture", STATIC_DERIVED, "by moving onto them",
     TAG_REPLACEMENT_CAPTURE},
    {"Play", 1, "HopCapture", STATIC_DECLARED, "by hopping over them"},
    {"Play", 1, "CustodialCapture", STATIC_DECLARED, "by flanking them"},
    {"Play", 1, "EncloseCapture", STATIC_DECLARED, "by enclosing them"},
    {"Play", 0, "Line", STATIC_DECLARED, "the rules test for a line"},
    {"Play", 0, "Connection", STATIC_DECLARED, "the rules test for a connection"},
    {"Play", 0, "Phase", STATIC_DECLARED, "the game has phases"},
    {"Play", 0, "Scoring", STATIC_DERIVED, "there is a running score"},

    {"End", 0, "SpaceEnd", STATIC_DECLARED, "ends by a figure on the board"},
    ENDS(1, "Line", "making a line"),
    ENDS(1, "Connection", "making a connection"),
    ENDS(1, "Pattern", "making a pattern"),
    ENDS(1, "Territory", "holding territory"),
    {"End", 0, "CaptureEnd", STATIC_DECLARED, "ends by capture"},
    ENDS(1, "EliminatePieces", "eliminating pieces"),
    {"End", 0, "RaceEnd", STATIC_DECLARED, "ends as a race"},
    ENDS(1, "NoOwnPieces", "running out of pieces"),
    ENDS(1, "Fill", "filling a region"),
    ENDS(1, "Reach", "reaching a goal"),
    ENDS(0, "Scoring", "counting the score"),
    ENDS(0, "NoMoves", "having no move"),
    {"End", 0, "Draw", STATIC_DECLARED, "a rule declares a draw, such as a limit on turns"},
    {"End", 0, "Misere", STATIC_DECLARED, "the usual goal loses"},
};

_Static_assert(COUNT_OF(concepts) <= MAX_STATIC_CONCEPTS, "raise MAX_STATIC_CONCEPTS");

int static_concept_count(void)
{
    return COUNT_OF(concepts);
}

const struct static_concept *static_concept_at(int index)
{
    return index < COUNT_OF(concepts) ? &concepts[index] : NULL;
}

int static_concept_find(const char *name)
{
    /* Plans ask this for each name of each variant, so most are ruled out by two letters. */
    char initial = (char)toupper((unsigned char)*name);
    for (int i = 0; i < COUNT_OF(concepts); i++)
        if (concepts[i].name[0] == initial && (concepts[i].name[1] | ' ') == (name[1] | ' ') &&
            strcasecmp(concepts[i].name, name) == 0)
            return i;
    return -1;
}
