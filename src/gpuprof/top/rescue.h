/* Puts the terminal right when a signal kills the program, where ncurses cannot safely be called.
 */
#pragma once

/* Before ncurses changes the terminal's modes. */
void rescue_note_modes(void);

/* Once ncurses knows the terminal. Signals that are handled or ignored already stay so. */
void rescue_arm(void);

void rescue_disarm(void);
