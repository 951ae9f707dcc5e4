/* A thread that collects finished commands while the program makes no calls. */
#pragma once

/* Starts it, unless this process has it already. */
void watcher_start(void (*collect)(void));

/* Once this returns the thread is out of the driver, and stays out until it is started again. */
void watcher_stop(void);
