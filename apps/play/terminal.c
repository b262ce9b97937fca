#include "apps/play/terminal.h"

#include "apps/play/words.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { LINE_WIDTH = 78, MOVES_IN_BRIEF = 24, CHANCE_IN_BRIEF = 12, HALF_BAR = 10 };

struct terminal {
    struct session *session;
    struct error *error;
    struct real_table *table; /* or NULL */
    bool is_ready;            /* the table, if any, shows the position */
    bool typed;               /* by a person, who sees what they type */
    bool has_quit;
    int line;
    int told; /* the moves before this one have been announced, or stay hidden */
};

/* Prints a word of a list that is wrapped, and returns the next column. */
static int print_word(const char *word, int column)
{
    int width = 1 + text_width(word);
    if (column + width > LINE_WIDTH)
        column = printf("\n ") - 1;
    printf(" %s", word);
    return column + width;
}

static void print_legal(struct session *session, int most)
{
    const struct variant *variant = session->variant;
    int count = trial_legal(&session->trial);
    int column = printf("Legal moves:");
    char text[MOVE_TEXT_SIZE];
    for (int i = 0; i < count && i < most; i++) {
        variant->steps.move_text(variant->rules, session->seen, session->trial.legal[i], text);
        column = print_word(text, column);
    }
    if (count > most) {
        snprintf(text, sizeof text, "and %d more (\"moves\" lists all)", count - most);
        print_word(text, column);
    }
    putchar('\n');
}

static void print_lead(const struct session *session)
{
    char words[WORDS_SIZE];
    double value = words_lead_value(session);
    if (!*words_for_lead(session, words))
        return;
    if (!isnan(value)) {
        long filled = lround(HALF_BAR * (1 + value));
        printf("%s [", words_for_you(session));
        for (int i = 0; i < 2 * HALF_BAR; i++)
            putchar(i < filled ? '#' : '-');
        printf("] %s   ", words_for_opponent(session));
    }
    puts(words);
}

static bool show_board(struct terminal *terminal)
{
    struct session *session = terminal->session;
    char words[WORDS_SIZE];
    putchar('\n');
    session->variant->steps.print(session->variant->rules, session->seen, stdout);
    print_lead(session);
    if (*session->kept)
        puts(session->kept);
    if (session->rival && session_turn(session) == SESSION_PERSON)
        printf("%s to move.\n", words_for_player(session, session->trial.player, words));
    if (session_turn(session) == SESSION_PERSON)
        print_legal(session, MOVES_IN_BRIEF);
    else if (session_turn(session) == SESSION_OVER)
        printf("%s Type new, undo or quit.\n", words_for_result(session, words));
    return true;
}

/* Announces the run of chance's moves from `first`, and returns the index of its last. */
static int announce_chance(const struct session *session, int first)
{
    int last = first;
    while (last + 1 < session->move_count && session->moves[last + 1].player == PLAYER_CHANCE)
        last++;
    if (last - first >= CHANCE_IN_BRIEF) {
        printf("Chance makes %d moves.\n", last - first + 1);
        return last;
    }
    printf("Chance gives");
    for (int i = first; i <= last; i++)
        printf(" %s", session->moves[i].text);
    puts(".");
    return last;
}

/* A move that waits for the end of its round is announced then. */
static void announce(struct terminal *terminal)
{
    const struct session *session = terminal->session;
    char name[WORDS_SIZE];
    for (int i = terminal->told; i < session->move_count; i++) {
        const struct session_move *move = &session->moves[i];
        if (session->variant->simultaneous && move->player >= 0 && !session_reveals(session, i))
            break;
        /* What stayed hidden to the end would be old news. */
        if (!session_reveals(session, i) ||
            (move->player == PLAYER_CHANCE && variant_hides(session->variant)))
            continue;
        if (move->player == PLAYER_CHANCE)
            i = announce_chance(session, i);
        else if (move->player != session->seat && !session->rival)
            printf("%s plays %s.\n", words_for_player(session, move->player, name), move->text);
        terminal->told = i + 1;
    }
    fflush(stdout);
}

/* Lets the opponent move until it is the person's turn, or the table needs their help. */
static bool go_on(struct terminal *terminal)
{
    struct session *session = terminal->session;
    struct real_table *table = terminal->table;
    for (;;) {
        announce(terminal);
        if (table && !real_table_show(table, session, &terminal->is_ready, terminal->error))
            return false;
        if (!terminal->is_ready)
            return true;
        if (session_turn(session) != SESSION_OPPONENT)
            break;
        if (!session_reply(session, terminal->error))
            return false;
    }
    show_board(terminal);
    if (table && table->has_camera && session_turn(session) == SESSION_PERSON)
        puts("Make your move on the board, and press Enter.");
    return true;
}

static bool has_camera(struct terminal *terminal)
{
    return (terminal->table && terminal->table->has_camera) ||
           error_set(terminal->error, "there is no camera to look with; type your move");
}

static bool clear_view(struct terminal *terminal)
{
    return has_camera(terminal) &&
           real_table_forget(terminal->table, terminal->session, terminal->error) &&
           go_on(terminal);
}

static bool look(struct terminal *terminal)
{
    struct session *session = terminal->session;
    char *moves = NULL;
    if (!terminal->is_ready)
        return go_on(terminal);
    if (!has_camera(terminal))
        return false;
    if (session_turn(session) == SESSION_OVER)
        return show_board(terminal);
    if (!real_table_read(terminal->table, session, &moves, terminal->error))
        return false;
    if (!moves)
        return true;
    for (const char *move; (move = strtok_r(moves, " ", &moves));) {
        if (!session_play(session, move, terminal->error))
            return false;
        printf("You play %s.\n", move);
    }
    return go_on(terminal);
}

static bool introduce(struct terminal *terminal)
{
    const struct session *session = terminal->session;
    printf("%s", session->variant->spec);
    char seat[WORDS_SIZE];
    if (session->opponents[0])
        printf(" against %s. You are the %s player", session->opponents[0]->spec,
               words_for_seat(session->seat, seat));
    else if (session->rival)
        printf(". %s is the %s player, against %s", session->player,
               words_for_seat(session->seat, seat), session->rival);
    printf(". Seed %" PRId64 ".\n", session->seed);
    if (session->keeper)
        printf("Playing as %s. A hint or an undo marks the game as assisted.\n", session->player);
    terminal->told = 0;
    return go_on(terminal);
}

static bool renew(struct terminal *terminal, int seat)
{
    return session_renew(terminal->session, seat, terminal->error) && introduce(terminal);
}

static bool renew_in_seat(struct terminal *terminal)
{
    return renew(terminal, terminal->session->seat);
}

static bool renew_as_first(struct terminal *terminal)
{
    return renew(terminal, 0);
}

static bool renew_as_second(struct terminal *terminal)
{
    return renew(terminal, 1);
}

static bool undo(struct terminal *terminal)
{
    struct session *session = terminal->session;
    if (!session_undo(session, terminal->error))
        return false;
    while (terminal->told > session->move_count ||
           (terminal->told && !session_reveals(session, terminal->told - 1)))
        terminal->told--;
    return terminal->table ? go_on(terminal) : show_board(terminal);
}

static bool resign(struct terminal *terminal)
{
    return session_resign(terminal->session, terminal->error) && show_board(terminal);
}

static bool show_hint(struct terminal *terminal)
{
    struct choice hint;
    char words[WORDS_SIZE];
    if (!session_hint(terminal->session, &hint, terminal->error))
        return false;
    printf("Hint: %s\n", words_for_hint(terminal->session, hint, words));
    return true;
}

static bool show_moves(struct terminal *terminal)
{
    if (session_turn(terminal->session) == SESSION_OVER)
        return error_set(terminal->error, "the game is over, so no move is legal");
    print_legal(terminal->session, INT32_MAX);
    return true;
}

static bool show_history(struct terminal *terminal)
{
    const struct session *session = terminal->session;
    printf("History:");
    for (int i = 0; i < session->move_count; i++)
        printf(" %s", session_reveals(session, i) ? session->moves[i].text : "?");
    putchar('\n');
    return true;
}

static bool quit(struct terminal *terminal)
{
    terminal->has_quit = true;
    return true;
}

static bool show_help(struct terminal *terminal);

static const struct order {
    const char *name, *help;
    bool (*obey)(struct terminal *terminal);
} orders[] = {
    {"moves", "list every legal move", show_moves},
    {"hint", "suggest a move", show_hint},
    {"undo", "take back your last move, and what followed it", undo},
    {"resign", "give the game up as lost", resign},
    {"board", "show the position again", show_board},
    {"look", "at a real board: the same as Enter", look},
    {"clear", "at a real board: nothing is in the way, so learn its look anew", clear_view},
    {"history", "list the moves so far", show_history},
    {"new", "begin a new game", renew_in_seat},
    {"first", "begin a new game as the first player", renew_as_first},
    {"second", "begin a new game as the second player, and so on up to eighth", renew_as_second},
    {"help", "show this list", show_help},
    {"quit", "leave; so does Ctrl-D", quit},
};

static bool show_help(struct terminal *terminal)
{
    (void)terminal;
    puts("Type a move, or a command. Put / before one that is also the name of a move.");
    for (int i = 0; i < COUNT_OF(orders); i++)
        printf("  %-9s%s\n", orders[i].name, orders[i].help);
    return true;
}

static bool obey(struct terminal *terminal, const char *word)
{
    if (!terminal->is_ready)
        error_set(terminal->error, "the table is not ready; put it right, and press Enter");
    else if (session_play(terminal->session, word, terminal->error))
        return go_on(terminal);
    if (!terminal->error->bad_input)
        return false;
    const char *name = word + (*word == '/');
    struct suggestion suggestion = {.typed = name};
    for (int i = 0; i < COUNT_OF(orders); i++) {
        if (strcasecmp(name, orders[i].name) == 0)
            return orders[i].obey(terminal);
        suggestion_offer(&suggestion, orders[i].name);
    }
    if (words_read_seat(name) >= 0)
        return renew(terminal, words_read_seat(name));
    return suggestion_append(&suggestion, "\"help\" lists the commands", terminal->error);
}

/* What follows a refused word was meant for another position, so it is dropped. */
static bool obey_line(struct terminal *terminal, char *line)
{
    const char *word = NULL;
    char enter[] = "/look";
    if (terminal->table && !line[strspn(line, " \t\r\n")])
        line = enter;
    while (!terminal->has_quit && (word = strtok_r(line, " \t\r\n", &line)) && *word != '#') {
        if (!terminal->typed)
            printf("> %s\n", word);
        if (obey(terminal, word))
            continue;
        if (!terminal->error->bad_input)
            return false;
        if (!terminal->typed)
            error_locate(terminal->error, "stdin", terminal->line);
        fflush(stdout);
        fprintf(stderr, "%s\n", terminal->error->message);
        break;
    }
    return true;
}

static bool read_line(struct terminal *terminal, char **line, size_t *capacity)
{
    if (terminal->typed)
        printf("> ");
    fflush(stdout);
    terminal->line++;
    if (getline(line, capacity, stdin) >= 0)
        return true;
    if (terminal->typed)
        putchar('\n');
    return false;
}

bool terminal_play(struct session *session, struct real_table *table, struct error *error)
{
    struct terminal terminal = {session, error, table, .is_ready = true,
                                .typed = isatty(STDIN_FILENO)};
    if (terminal.typed)
        puts("Type a move, or hint, undo, new, help or quit.");
    char *line = NULL;
    size_t capacity = 0;
    bool sound = introduce(&terminal);
    while (sound && !terminal.has_quit && read_line(&terminal, &line, &capacity))
        sound = obey_line(&terminal, line);
    free(line);
    if (sound && session_turn(session) != SESSION_OVER)
        puts(session->keeper ? "The game was left unfinished, so it is not kept."
                             : "The game was left unfinished.");
    return sound;
}
