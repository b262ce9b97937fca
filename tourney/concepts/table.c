#include "tourney/concepts/table.h"

#include "tourney/concepts/catalogue.h"

/* clang-format off */

#define MEAN(name, function, help) {{name, help}, SUMMARY_MEAN, .formula = (function)}
#define SPARSE(name, function, help) {{name, help}, SUMMARY_SPARSE_MEAN, .formula = (function)}

#define AGGREGATE(name, which, help, sampler, summary) \
    {{name, help}, SUMMARY_##summary, .series = (sampler), .aggregate = AGGREGATE_##which}

/* `stray` and `change` are for the odd spellings of one of Ludii's families. */
#define SPELLED_SERIES(name, stray, change, what, ...) \
    AGGREGATE(name "Average", AVERAGE, "mean of " what, __VA_ARGS__), \
    AGGREGATE(name "Median", MEDIAN, "upper median of " what, __VA_ARGS__), \
    AGGREGATE(name "Maximum", MAXIMUM, "highest value of " what, __VA_ARGS__), \
    AGGREGATE(name "Minimum", MINIMUM, "lowest value of " what, __VA_ARGS__), \
    AGGREGATE(name "Variance", VARIANCE, "variance of " what, __VA_ARGS__), \
    AGGREGATE(name "ChangeAverage", CHANGE_AVERAGE, "mean step of " what, __VA_ARGS__), \
    AGGREGATE(name "ChangeSign", CHANGE_SIGN, \
              "rises less falls, per step, of " what, __VA_ARGS__), \
    AGGREGATE(name "ChangeLineBestFit", CHANGE_LINE_BEST_FIT, \
              "least-squares slope of " what, __VA_ARGS__), \
    AGGREGATE(name "ChangeNumTimes" stray, CHANGE_NUM_TIMES, \
              "changes of direction, per step, of " what, __VA_ARGS__), \
    AGGREGATE(name change "MaxIncrease", MAX_INCREASE, "largest rise of " what, __VA_ARGS__), \
    AGGREGATE(name change "MaxDecrease", MAX_DECREASE, "largest fall of " what, __VA_ARGS__)

#define SERIES(name, what, sampler, summary) SPELLED_SERIES(name, "", "", what, sampler, summary)

#define MOVES(name, kind, what) \
    {{name "Frequency", "share of legal moves that " what}, SUMMARY_SPARSE_MEAN, .tag = TAG_##kind}

#define END(name, family, result, help) \
    {{name "Frequency", "share of trials " help}, SUMMARY_SPARSE_MEAN, \
     .ending = {END_FAMILY_##family, result}}

#define ENDS(name, family, what) \
    END(name "End", family, ANY_RESULT, "ended by " what), \
    END(name "Win", family, 1, "won by " what), \
    END(name "Loss", family, -1, "lost by " what), \
    END(name "Draw", family, 0, "drawn by " what)

/* clang-format on */

const struct concept_entry concept_table[] = {
    MEAN("DurationMoves", formula_moves, "moves in a trial"),
    MEAN("DurationTurns", formula_turns, "turns in a trial: runs of moves by one player"),
    {{"DurationTurnsStdDev", "standard deviation of the turns across trials"},
     SUMMARY_DEVIATION,
     "DurationTurns"},
    {{"DurationTurnsNotTimeouts", "turns in a trial that was not capped"},
     SUMMARY_MEAN_OR_SOURCE,
     "DurationTurns",
     formula_turns_not_capped},

    MEAN("AdvantageP1", formula_advantage, "the first player's score; a draw is half"),
    {{"Balance", "1 less the gap between the two seats' scores"}, SUMMARY_BALANCE, "AdvantageP1"},
    SPARSE("Completion", formula_completion, "share of trials with a winner"),
    MEAN("Drawishness", formula_drawishness, "share of trials drawn by the rules"),
    SPARSE("Timeouts", formula_timeouts, "share of trials that reached the ply cap"),
    {{"OutcomeUniformity", "1 less the variance of a seat's result"},
     SUMMARY_UNIFORMITY,
     "AdvantageP1"},

    SPARSE("DecisionMoves", formula_decision_moves, "share of moves that had an alternative"),
    SPARSE("GameTreeComplexity", formula_game_tree, "moves times log10 of the mean branching"),
    MEAN("StateTreeComplexity", formula_state_tree, "log10 of the ways to fill the board"),

    MEAN("BoardCoverageDefault", formula_coverage, "share of sites that ever held a piece"),
    MEAN("BoardCoverageUsed", formula_coverage, "share of the sites in use that ever held a piece"),
    MEAN("BoardCoverageFull", formula_coverage_full,
         "share of all cells, vertices and edges that ever held a piece"),

    MEAN("PositionalRepetition", formula_positional_repetition,
         "share of positions that repeat an earlier board"),
    SPARSE("SituationalRepetition", formula_situational_repetition,
           "share of positions that repeat an earlier state in full"),

    SPARSE("NumStartComponentsBoard", formula_start_board, "pieces that start on the board"),
    SPARSE("NumStartComponentsHand", formula_start_hand, "pieces that start in hand"),
    SPARSE("NumStartComponents", formula_start_all, "pieces at the start"),
    SPARSE("NumStartComponentsBoardPerPlayer", formula_start_board_each,
           "pieces that start on the board, per player"),
    SPARSE("NumStartComponentsHandPerPlayer", formula_start_hand_each,
           "pieces that start in hand, per player"),
    SPARSE("NumStartComponentsPerPlayer", formula_start_all_each,
           "pieces at the start, per player"),

    MEAN("LeadChange", formula_lead_change, "share of positions where the value changes sign"),
    MEAN("Stability", formula_stability, "variance of the value, summed over both players"),
    MEAN("DecisivenessThreshold", formula_decisiveness_threshold,
         "the highest value that the loser ever had"),
    MEAN("DecisivenessMoves", formula_decisiveness_moves,
         "share of the trial before the winner first passed that threshold"),
    MEAN("Variance", formula_move_variance, "variance of the legal moves' values; needs clarity"),
    MEAN("Narrowness", formula_narrowness, "share of legal moves near the best; needs clarity"),

    SERIES("BoardSitesOccupied", "the share of occupied sites", series_occupied, MEAN),
    SERIES("PieceNumber", "the number of pieces on the board", series_pieces, MEAN),
    SERIES("ScoreDifference", "the gap in score", series_score_difference, SPARSE_MEAN),
    SPELLED_SERIES("BranchingFactor", "n", "Change", "the number of legal moves", series_branching,
                   SPARSE_MEAN),
    SERIES("DecisionFactor", "the number of legal moves, where above one", series_decisions,
           SPARSE_MEAN),
    SERIES("MoveDistance", "the distance that a piece travels", series_distance, SPARSE_MEAN),
    SERIES("StateEvaluationDifference", "the gap between the players' values",
           series_evaluation_difference, MEAN),
    SERIES("MoveEvaluation", "the value for the player who just moved", series_move_evaluation,
           MEAN),
    SERIES("Drama", "how far the eventual winner is behind", series_drama, MEAN),

    MOVES("AddDecision", ADD_DECISION, "place a piece"),
    MOVES("PassDecision", PASS_DECISION, "pass"),
    MOVES("SwapPlayersDecision", SWAP_PLAYERS_DECISION, "swap sides"),
    MOVES("RemoveDecision", REMOVE_DECISION, "choose a piece to remove"),
    MOVES("StepDecision", STEP_DECISION, "step to a neighbouring site"),
    MOVES("StepDecisionToEmpty", STEP_DECISION_TO_EMPTY, "step to an empty site"),
    MOVES("StepDecisionToEnemy", STEP_DECISION_TO_ENEMY, "step onto an enemy"),
    MOVES("SlideDecision", SLIDE_DECISION, "slide along a line"),
    MOVES("SlideDecisionToEmpty", SLIDE_DECISION_TO_EMPTY, "slide to an empty site"),
    MOVES("ShootDecision", SHOOT_DECISION, "shoot"),
    MOVES("FromToDecision", FROM_TO_DECISION, "carry a piece any distance"),
    MOVES("FromToDecisionWithinBoard", FROM_TO_DECISION_WITHIN_BOARD,
          "carry a piece across the board"),
    MOVES("FromToDecisionBetweenContainers", FROM_TO_DECISION_BETWEEN_CONTAINERS,
          "carry a piece between hand and board"),
    MOVES("FromToDecisionEmpty", FROM_TO_DECISION_EMPTY, "carry a piece to an empty site"),
    MOVES("AddEffect", ADD_EFFECT, "add pieces as an effect"),
    MOVES("RemoveEffect", REMOVE_EFFECT, "remove pieces as an effect"),
    MOVES("ReplacementCapture", REPLACEMENT_CAPTURE, "capture by replacement"),
    MOVES("Flip", FLIP, "flip pieces"),
    MOVES("Sow", SOW, "sow seeds"),
    MOVES("SowCapture", SOW_CAPTURE, "capture by sowing"),
    MOVES("Roll", ROLL, "roll dice"),
    MOVES("MoveAgain", MOVE_AGAIN, "give another move"),
    MOVES("SetNextPlayer", SET_NEXT_PLAYER, "set who moves next"),

    ENDS("Line", LINE, "making a line"),
    ENDS("Connection", CONNECTION, "making a connection"),
    ENDS("Pattern", PATTERN, "making a pattern"),
    ENDS("EliminatePieces", ELIMINATE_PIECES, "eliminating pieces"),
    ENDS("NoOwnPieces", NO_OWN_PIECES, "running out of pieces"),
    ENDS("Fill", FILL, "filling a region"),
    ENDS("Reach", REACH, "reaching a goal"),
    ENDS("Scoring", SCORING, "counting the score"),
    ENDS("NoMoves", NO_MOVES, "having no move"),
    SPARSE("DrawFrequency", formula_plain_draw, "share of trials drawn by no such rule, or capped"),
};

const int concept_table_size = COUNT_OF(concept_table);

_Static_assert(COUNT_OF(concept_table) <= MAX_CONCEPTS, "raise MAX_CONCEPTS");
