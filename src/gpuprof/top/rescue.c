#include "gpuprof/top/rescue.h"

#include <curses.h>
#include <termios.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"
#include "gpuprof/capture/signals.h"

static struct termios modes;
static char farewell[256];

static void restore(void)
{
    if (write(STDOUT_FILENO, farewell, strlen(farewell)) >= 0)
        tcsetattr(STDOUT_FILENO, TCSANOW, &modes);
}

void rescue_note_modes(void)
{
    tcgetattr(STDOUT_FILENO, &modes);
}

void rescue_arm(void)
{
    /* Plain text, a visible cursor, ordinary keys, and the screen that was there before. */
    static const char *const capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    for (size_t i = 0; i < LENGTH(capabilities); i++) {
        const char *sequence = tigetstr(capabilities[i]);
        if (sequence)
            text_append(farewell, sizeof farewell, "%.*s", (int)strcspn(sequence, "$"), sequence);
    }
    signals_set_last_act(restore);
}

void rescue_disarm(void)
{
    signals_set_last_act(NULL);
}
