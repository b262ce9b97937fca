/* Declares the sub-commands that cli/companions/tspin.c runs. */
#include "cli/tspin/tspin.h"

static const struct flag fit_flags[] = {
    {"--output", "MODEL", "where the model goes (default " TSPIN_DEFAULT_MODEL ")", "-o"},
    {"--fresh", NULL, "replace a file that is no model"},
    {"--player", "NAME", "learn this player's ratings alone, and not the group's means"},
    {"--format", "text|json", "of the report (default text)"},
};

const struct command tspin_fit_command = {
    .name = "tspin fit",
    .operands = "[RATINGS...]",
    .max_operands = ANY_NUMBER,
    .summary = "learn interest and difficulty from ratings",
    .details =
        "RATINGS are logs of the trainer (default " TSPIN_DEFAULT_LOG "), or problems to which\n"
        "\"interest\", \"difficulty\" or both were added, from 1 to 5. It reports the errors of\n"
        "10-fold cross-validation beside those of predicting the mean.",
    .example = "marathon tspin fit " TSPIN_DEFAULT_LOG " -o group.json\n"
               "marathon tspin fit --player Player",
    COMMAND_FLAGS(fit_flags),
};

static const struct flag predict_flags[] = {
    {"--by", "interest|difficulty", "what to rank by, highest first (default interest)"},
    {"--top", "N", "print only the first so many"},
};

const struct command tspin_predict_command = {
    .name = "tspin predict",
    .operands = "MODEL PROBLEMS",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "rank problems by their predicted ratings",
    .details =
        "PROBLEMS is a file of JSON Lines, or - for standard input. Each problem is printed with\n"
        "\"predicted_interest\" and \"predicted_difficulty\".",
    .example =
        "marathon tspin generate --count 1000 | marathon tspin predict group.json - --top 75",
    COMMAND_FLAGS(predict_flags),
};

static const struct flag train_flags[] = {
    {"--log", "FILE", "keeps all attempts, ratings and games (default " TSPIN_DEFAULT_LOG ")"},
    {"--player", "NAME", "the name that the page offers (default: the last in the log)"},
    {"--port", "N", "on 127.0.0.1 (default 0: any that is free)"},
    {"--seed", "N", "decides the problems for rating and for the test (default 1)"},
    {"--count", "N", "problems in a set (default: 50 for rating, 15 for a test, 75 for training)"},
    {"--seconds", "S", "for a timed problem (default: 30 in a test, 20 in training)"},
    {"--problems", "FILE", "rate and train on these, in place of generated ones"},
    {"--model", "MODEL", "picks the problems of players who have rated too few themselves"},
};

const struct command tspin_train_command = {
    .name = "tspin train",
    .operands = "",
    .summary = "serve the trainer's page to a browser on this machine",
    .details =
        "It prints the page's address, and runs until Ctrl-C. Every attempt is saved at once.",
    .example = "marathon tspin train\n"
               "marathon tspin train --log club.jsonl --model group.json --port 8000",
    COMMAND_FLAGS(train_flags),
};
