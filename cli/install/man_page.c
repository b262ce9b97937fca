#include "cli/install/manual.h"

#include "base/embed.h"
#include "base/version.h"

#include <ctype.h>
#include <string.h>

EMBED_TEXT(page_opening, "cli/install/opening.roff");
EMBED_TEXT(page_closing, "cli/install/closing.roff");

static const struct {
    enum exit_code code;
    const char *meaning;
} exit_codes[] = {
    {EXIT_DONE, "Done."},
    {EXIT_FAILED, "Failed."},
    {EXIT_BAD_INPUT, "Bad usage or input. Nothing was changed."},
    {EXIT_UNEXPECTED_VERDICT, "A verdict was not the one that --expect named."},
    {EXIT_WORK_LEFT, "Stopped with work left. Run the same command again to go on."},
};

/* What roff would read as an escape, or set as a sign that cannot be pasted into a shell. */
static const char *const escapes[128] = {
    ['\\'] = "\\e",  ['-'] = "\\-",   ['\''] = "\\(aq", ['"'] = "\\(dq",
    ['`'] = "\\(ga", ['^'] = "\\(ha", ['~'] = "\\(ti",
};

static void print_span(const char *text, size_t length, FILE *out)
{
    if (*text == '.')
        fputs("\\&", out);
    for (size_t i = 0; i < length; i++) {
        unsigned char letter = (unsigned char)text[i];
        if (letter < COUNT_OF(escapes) && escapes[letter])
            fputs(escapes[letter], out);
        else
            fputc(letter, out);
    }
}

static void print_text(const char *text, FILE *out)
{
    print_span(text, strlen(text), out);
}

static void print_bold(const char *text, FILE *out)
{
    fputs("\\fB", out);
    print_text(text, out);
    fputs("\\fR", out);
}

/* An operand or a value, after a space. Words in capitals stand for something, and are in italics.
 */
static void print_placeholders(const char *text, FILE *out)
{
    if (*text)
        fputc(' ', out);
    while (*text) {
        size_t length = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        fputs(length ? "\\fI" : "", out);
        print_span(text, length ? length : 1, out);
        fputs(length ? "\\fR" : *text == '|' ? "\\:" : "", out);
        text += length ? length : 1;
    }
}

static void print_sentence(const char *text, FILE *out)
{
    bool is_word = islower((unsigned char)*text);
    if (is_word)
        fputc(toupper((unsigned char)*text), out);
    print_text(text + is_word, out);
    fputs(".\n", out);
}

/* Paragraphs are filled anew. Indented lines are tables, and keep their shape. */
static void print_details(const char *text, FILE *out)
{
    fputs(".PP\n", out);
    while (*text) {
        size_t length = strcspn(text, "\n");
        bool is_table = *text == ' ';
        fputs(is_table ? ".nf\n" : length == 0 ? ".PP" : "", out);
        print_span(text, length, out);
        fputs(is_table ? "\n.fi\n" : "\n", out);
        text += length + (text[length] == '\n');
    }
}

static void print_flag(const struct flag *flag, FILE *out)
{
    fputs(".TP\n", out);
    if (flag->alias) {
        print_bold(flag->alias, out);
        fputs(", ", out);
    }
    print_bold(flag->name, out);
    print_placeholders(flag->value ? flag->value : "", out);
    fputc('\n', out);
    print_text(flag->help, out);
    fputc('\n', out);
}

static void print_command(const struct command *command, FILE *out)
{
    fprintf(out, ".SS marathon %s", command->name);
    fputs("\\fR", out);
    print_placeholders(command->operands, out);
    fputc('\n', out);
    print_sentence(command->summary, out);
    if (command->details)
        print_details(command->details, out);
    for (int i = 0; command_flag(command, i); i++)
        print_flag(command_flag(command, i), out);
    if (command->example) {
        fputs(".PP\nExample:\n.RS 2\n.EX\n", out);
        print_text(command->example, out);
        fputs("\n.EE\n.RE\n", out);
    }
}

static void print_param(const struct param *param, struct pool *pool, FILE *out)
{
    struct param_value value;
    struct error unused;
    fputs(".TP\n", out);
    print_bold(param->name, out);
    if (param_read(param, NULL, pool, &value, &unused) && *value.text)
        print_text(pool_format(pool, "=%s", value.text), out);
    fputc('\n', out);
    print_text(pool_format(pool, "%s (%s)\n", param->help, param_describe(param, pool)), out);
}

static void print_engines(const struct registry *registry, enum engine_kind kind, FILE *out)
{
    struct pool pool = {0};
    fputs("Each parameter is shown with its default.\n", out);
    for (int i = 0; i < registry->counts[kind]; i++) {
        const struct about *about = registry->entries[kind][i].about;
        fprintf(out, ".SS %s\n", about->name);
        print_sentence(about->help, out);
        for (int k = 0; k < about->param_count; k++)
            if (!(about->params[k].flags & PARAM_INTERNAL))
                print_param(&about->params[k], &pool, out);
    }
    pool_free(&pool);
}

void manual_print_page(const struct command *const *commands, const struct registry *registry,
                       FILE *out)
{
    fputs(".TH MARATHON 1 \"\" \"Marathon " MARATHON_VERSION "\" \"User Commands\"\n", out);
    fputs(page_opening, out);
    fputs(".SH COMMANDS\n", out);
    for (int i = 0; commands[i]; i++)
        print_command(commands[i], out);
    fputs(".SH GAMES\n", out);
    print_engines(registry, ENGINE_GAME, out);
    fputs(".SH ALGORITHMS\n", out);
    print_engines(registry, ENGINE_ALGORITHM, out);
    fputs(".SH EXIT STATUS\n", out);
    for (int i = 0; i < COUNT_OF(exit_codes); i++) {
        fprintf(out, ".TP\n.B %d\n", exit_codes[i].code);
        print_text(exit_codes[i].meaning, out);
        fputc('\n', out);
    }
    fputs(page_closing, out);
}
