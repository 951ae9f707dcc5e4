#include "gpuprof/top/rescue.h"

#include <curses.h>
#include <signal.h>
#include <termios.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"

static struct termios modes;
static char farewell[256];
static volatile sig_atomic_t is_armed;

static void restore_and_die(int number)
{
    if (is_armed && write(STDOUT_FILENO, farewell, strlen(farewell)) >= 0)
        tcsetattr(STDOUT_FILENO, TCSANOW, &modes);
    raise(number);
}

static bool is_fatal(int number)
{
    static const int survivable[] = {SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};
    for (size_t i = 0; i < LENGTH(survivable); i++)
        if (number == survivable[i])
            return false;
    return true;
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
    is_armed = true;
    struct sigaction rescue = {.sa_handler = restore_and_die, .sa_flags = (int)SA_RESETHAND};
    for (int number = 1; number < NSIG; number++) {
        struct sigaction present;
        if (is_fatal(number) && sigaction(number, NULL, &present) == 0 &&
            present.sa_handler == SIG_DFL)
            sigaction(number, &rescue, NULL);
    }
}

void rescue_disarm(void)
{
    is_armed = false;
}
