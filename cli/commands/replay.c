#include "results/replay/replay.h"

#include "base/text.h"
#include "cli/command.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

static const struct flag replay_flags[] = {
    {"--match", "M", "a row of /matches, from 0, or a match's id (default 0)"},
    {"--trial", "T", "the trial's number, from 0 (default 0)"},
    {"--brief", NULL, "leave out all boards but the last"},
};

struct showing {
    const struct replay *replay;
    const char *names[MAX_SEATS]; /* by seat */
    bool brief;
};

static bool find_match(struct call *call, const struct experiment *experiment, int *row)
{
    const char *text = call_text(call, "--match");
    int64_t number = 0;
    if (!text || text_to_integer(text, &number)) {
        *row = (int)number;
        return (number >= 0 && number < experiment->match_count) ||
               error_set(&call->error, "%s has no match %" PRId64 "; its matches are 0 to %d",
                         call->operands[0], number, experiment->match_count - 1);
    }
    for (*row = 0; *row < experiment->match_count; ++*row) {
        char id[MATCH_ID_TEXT_SIZE];
        if (strcasecmp(match_id_text(&experiment->matches[*row], id), text) == 0)
            return true;
    }
    return error_set(&call->error,
                     "%s has no match with the id \"%s\"; `marathon report %s --table matches` "
                     "lists them",
                     call->operands[0], text, call->operands[0]);
}

static void print_standing(const struct showing *showing, const struct replay_step *step)
{
    const struct variant *variant = showing->replay->variant;
    if (variant->steps.score && step->state) {
        double points[MAX_SEATS] = {0};
        variant->steps.score(variant->rules, step->state, points);
        printf("   score %g", points[0]);
        for (int seat = 1; seat < variant->players; seat++)
            printf(" to %g", points[seat]);
    }
    if (isnan(step->values[0]))
        return;
    printf("   value%s", variant->players > 2 ? "s" : "");
    for (int seat = 0; seat < (variant->players > 2 ? variant->players : 1); seat++)
        printf(" %+.2f", step->values[seat]);
    printf("   lead: %s%s", step->leader == PLAYER_NONE ? "none" : showing->names[step->leader],
           step->swing ? "   SWING" : "");
}

static void print_steps(const struct showing *showing)
{
    const struct replay *replay = showing->replay;
    int ply = 0;
    for (int i = 0; i < replay->step_count; i++) {
        const struct replay_step *step = &replay->steps[i];
        if (!step->caption)
            continue;
        if (i == 0)
            printf("\nStart");
        else if (step->player == PLAYER_CHANCE)
            printf("Chance gives %s", step->caption);
        else
            printf("%d. %s plays %s", ++ply, showing->names[step->player], step->text);
        print_standing(showing, step);
        printf("\n");
        bool last_board = i + 1 == replay->step_count || !step[1].state;
        if (step->state && (last_board || !showing->brief)) {
            replay->variant->steps.print(replay->variant->rules, step->state, stdout);
            printf("\n");
        }
    }
    printf("Moves:");
    if (*replay->position)
        printf(" [%s]", replay->position);
    for (int i = 1; i < replay->step_count; i++)
        printf(" %s", replay->steps[i].text);
    printf("\n");
}

static void print_result(const struct showing *showing)
{
    const struct replay *replay = showing->replay;
    if (replay->failure) {
        printf("Failed: %s\n", replay->failure);
        return;
    }
    if (replay->variant->more->payoffs)
        for (int seat = 0; seat < replay->variant->players; seat++)
            printf("%s%s gets %g", seat ? ", " : "Result: ", showing->names[seat],
                   replay->payoffs[seat]);
    else if (replay->variant->players == 1)
        printf("Result: %s", replay->payoffs[0] > 0 ? "solved" : "ended");
    else if (replay->payoffs[0] == 0)
        printf("Result: a draw");
    else
        printf("Result: %s wins", showing->names[replay->payoffs[0] < 0]);
    printf(" after %d move%s", replay->length, replay->length == 1 ? "" : "s");
    if (replay->end == END_CAPPED)
        printf(", at the ply cap");
    else if (replay->end == END_RESIGNED)
        printf(", by resignation");
    else if (replay->end >= END_ADJUDICATED)
        printf(", %s (%s)", replay->end == END_ADJUDICATED ? "by adjudication" : "on time",
               replay->reason ? replay->reason : "no reason is stored");
    else if (replay->end != END_RULES)
        printf(", by forfeit (%s%s%s)", trial_end_name(replay->end), replay->reason ? ": " : "",
               replay->reason ? replay->reason : "");
    if (replay->quitter >= 0)
        printf(" of %s", showing->names[replay->quitter]);
    if (replay->swings >= 0)
        printf(", with %d swing%s", replay->swings, replay->swings == 1 ? "" : "s");
    printf("\n");
}

static void show(struct replay *replay, struct replay_request request, bool brief)
{
    const struct experiment *experiment = &request.store->experiment;
    const struct match *match = &experiment->matches[request.match];
    struct showing showing = {.replay = replay, .brief = brief};
    for (int player = 0; player < match->seats; player++) {
        int entrant = replay->entrants[player];
        const char *label = match_label(experiment, match, entrant);
        bool has_twin = false;
        for (int other = 0; other < match->seats; other++)
            has_twin |= other != entrant && match->agents[other] == match->agents[entrant];
        showing.names[player] =
            has_twin ? pool_format(&replay->pool, "%s (%c)", label, 'A' + entrant) : label;
    }
    char id[MATCH_ID_TEXT_SIZE];
    char *description = match_describe(experiment, match);
    printf("Match %d (%s), trial %" PRId64 ": %s\n", request.match, match_id_text(match, id),
           request.trial, description);
    free(description);
    if (match->seats == 2)
        printf("%s %s%s.\n", showing.names[0],
               replay->step_count > 1 && replay->steps[1].player == 1 &&
                       !replay->variant->has_chance
                   ? "has the first seat"
                   : "moves first",
               replay->failure || replay->referee_failure
                   ? ""
                   : "; values are from its side, from -1 to 1");
    for (int seat = 0; seat < match->seats && match->seats > 2; seat++)
        printf("%s%s%s",
               seat ? ", " : "Seats, in the order of scores and values: ", showing.names[seat],
               seat + 1 == match->seats ? ".\n" : "");
    print_steps(&showing);
    print_result(&showing);
    fflush(stdout);
    if (replay->referee_failure)
        fprintf(stderr, "marathon: the referee cannot value this trial: %s\n",
                replay->referee_failure);
}

static int replay_run(struct call *call)
{
    struct store store = {0};
    struct replay replay = {0};
    struct replay_request request = {.store = &store, .registry = call->registry};
    if (!call_integer(call, "--trial", 0, MAX_TRIALS, &request.trial))
        return call_fail(call);
    bool done = store_load(&store, call->operands[0], stderr, &call->error) &&
                find_match(call, &store.experiment, &request.match) &&
                replay_load_plugins(request, call->registry, stderr, &call->error);
    if (done) {
        store_share_inputs(&store, call->registry);
        done = replay_open(&replay, request, &call->error);
    }
    if (done)
        show(&replay, request, call_text(call, "--brief"));
    replay_close(&replay);
    store_close(&store);
    return done ? EXIT_DONE : call_fail(call);
}

const struct command replay_command = {
    .name = "replay",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "show a trial of a results file, with its boards and the lead move by move",
    .details =
        "It needs nothing but the file, and any plugin that the trial used. A trial whose moves\n"
        "were not kept is played again, with the same result. A failed trial shows its moves up\n"
        "to the failure, and the cause.",
    .example = "marathon replay marathon.h5 --match 3 --trial 17",
    COMMAND_FLAGS(replay_flags),
    .plays_here = true,
    .uses_engines = true,
    .run = replay_run,
};
