/* read, ioctl and dup. Ordinary descriptors are remembered, so that reading them costs no more. */
#pragma once

/* To be called when a number may have come to stand for a simulated file. Returns it. */
int descriptor_changed(int fd);
