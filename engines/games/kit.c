#include "engines/games/kit.h"

void kit_print_diagram(struct kit_diagram diagram, FILE *out)
{
    fputs("  ", out);
    for (int column = 0; column < diagram.width; column++)
        fprintf(out, " %c", 'a' + column);
    fputc('\n', out);
    for (int line = 0; line < diagram.height; line++) {
        int row = diagram.order == ROW_1_AT_TOP ? line : diagram.height - 1 - line;
        const char *cells = diagram.cells + row * diagram.width;
        int width = diagram.width;
        while (width > 0 && cells[width - 1] == ' ')
            width--;
        fprintf(out, "%*d", diagram.slanted ? line + 3 : 2, row + 1);
        for (int column = 0; column < width; column++)
            fprintf(out, " %c", cells[column]);
        fputc('\n', out);
    }
}

void kit_print_status(int player, int outcome, const char *marks, FILE *out)
{
    if (player == PLAYER_NONE && outcome == 0) {
        fputs("Draw\n", out);
        return;
    }
    int subject = player == PLAYER_NONE ? outcome < 0 : player;
    fputs(subject == 0 ? "First player" : "Second player", out);
    if (marks)
        fprintf(out, " (%c)", marks[subject]);
    fputs(player == PLAYER_NONE ? " wins\n" : " to move\n", out);
}

const char *kit_seat_name(int seat)
{
    static const char *const names[MAX_SEATS] = {"First", "Second", "Third",   "Fourth",
                                                 "Fifth", "Sixth",  "Seventh", "Eighth"};
    return names[seat];
}

void kit_print_table_status(const void *rules, const void *state, int player, int players,
                            void (*payoffs)(const void *, const void *, double[MAX_SEATS]),
                            FILE *out)
{
    if (player != PLAYER_NONE) {
        fprintf(out, "%s%s to move\n", player < 0 ? "Chance" : kit_seat_name(player),
                player < 0 ? "" : " player");
        return;
    }
    double paid[MAX_SEATS];
    payoffs(rules, state, paid);
    for (int seat = 0; seat < players; seat++)
        fprintf(out, "%s%.4g", seat ? ", " : "Payoffs: ", paid[seat]);
    fputc('\n', out);
}

struct site kit_hexagon(int column, int row)
{
    struct site site = {.x = (float)column + 0.5F * (float)row,
                        .y = 0.8660254F * (float)row,
                        .shape = SITE_HEXAGON};
    snprintf(site.name, sizeof site.name, "%c%d", 'a' + column, (uint8_t)(row + 1));
    return site;
}

void kit_step_text(struct move_facts step, int width, char out[MOVE_TEXT_SIZE])
{
    int used = 0;
    if (step.from != SITE_NONE)
        used =
            snprintf(out, MOVE_TEXT_SIZE, "%c%d", 'a' + step.from % width, step.from / width + 1);
    snprintf(out + used, MOVE_TEXT_SIZE - used, "%c%d", 'a' + step.to % width, step.to / width + 1);
}
