#include "mpi/master/status.h"

#include "base/bytes.h"
#include "base/clock.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double redraw_interval = 0.2;
static const double first_log_line = 5;
static const double longest_log_interval = 600;

enum { WIDEST_BAR = 30, NARROWEST_BAR = 5 };

struct progress_bar progress_bar_open(FILE *out)
{
    const char *terminal = getenv("TERM");
    struct progress_bar bar = {.out = out, .started_at = clock_now()};
    bar.is_terminal = out && isatty(fileno(out)) && !(terminal && strcmp(terminal, "dumb") == 0);
    bar.next_at = bar.started_at + (bar.is_terminal ? 0 : first_log_line);
    return bar;
}

const char *rate_text(double rate, char out[32])
{
    if (rate >= 999500)
        snprintf(out, 32, "%.3gM", rate / 1e6);
    else if (rate >= 999.5)
        snprintf(out, 32, "%.3gk", rate / 1e3);
    else
        snprintf(out, 32, "%.3g", rate);
    return out;
}

static double share_done(const struct run_status *status)
{
    return status->trials_total ? (double)status->trials_done / status->trials_total : 1;
}

static void describe(const struct run_status *status, struct bytes *line)
{
    char done[NUMBER_TEXT_SIZE];
    char total[NUMBER_TEXT_SIZE];
    bytes_printf(line, "%3d%%  %s of %s trials", (int)(100 * share_done(status)),
                 text_from_count(status->trials_done, done),
                 text_from_count(status->trials_total, total));
    if (!isnan(status->trials_per_second))
        bytes_printf(line, "  %s/s", rate_text(status->trials_per_second, done));
    if (!isnan(status->seconds_left))
        bytes_printf(line, "  %s left", text_from_seconds(status->seconds_left, done));
    if (!isnan(status->llr))
        bytes_printf(line, "  LLR %.2f (%.2f, %.2f)", status->llr, status->llr_low,
                     status->llr_high);
}

static int terminal_width(FILE *out)
{
    struct winsize size;
    return ioctl(fileno(out), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

static void draw(struct progress_bar *bar, const struct run_status *status, struct bytes *text)
{
    int columns = terminal_width(bar->out) - 1;
    int room = columns - (int)text->size - 3;
    int width = room < WIDEST_BAR ? room : WIDEST_BAR;
    struct bytes line = {0};
    if (width >= NARROWEST_BAR) {
        bytes_printf(&line, "[");
        for (int i = 0; i < width; i++)
            bytes_printf(&line, "%c", i + 1 <= share_done(status) * width ? '#' : '-');
        bytes_printf(&line, "] ");
    }
    bytes_printf(&line, "%s", bytes_text(text));
    fprintf(bar->out, "\r%-*.*s", columns, columns, bytes_text(&line));
    bytes_free(&line);
    bar->is_drawn = true;
}

void progress_bar_show(struct progress_bar *bar, const struct run_status *status)
{
    double now = clock_now();
    if (!bar->out || now < bar->next_at || status->phase != PHASE_PLAYING)
        return;
    struct bytes text = {0};
    describe(status, &text);
    if (bar->is_terminal)
        draw(bar, status, &text);
    else
        fprintf(bar->out, "%s\n", bytes_text(&text));
    bytes_free(&text);
    bar->next_at = now + (bar->is_terminal ? redraw_interval
                                           : fmin(now - bar->started_at, longest_log_interval));
}

void progress_bar_clear(struct progress_bar *bar)
{
    if (bar->is_drawn)
        fprintf(bar->out, "\r%*s\r", terminal_width(bar->out) - 1, "");
    bar->is_drawn = false;
}
