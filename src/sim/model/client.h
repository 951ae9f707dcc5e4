/*
 * A node is an empty file in the tree. Each open of it is a client: the file offset holds the
 * client's slot, and a lock on that byte shows the slot to be taken. Both belong to the open file,
 * so they follow it through dup, fork and exec, and end with its last descriptor.
 */
#pragma once

#include "sim/model/machine.h"

/* Makes a client of a node that was just opened. Returns 0 or a negative errno. */
int client_register(struct gpu *gpu, enum node_kind kind, int fd);

/* The client whose open file has this offset, or NULL. */
struct client *client_at_offset(struct node *node, off_t offset);

/* Gives a new client of the render node a context that no live client has, if there is one. */
void client_claim_context(struct gpu *gpu, int fd);

/* Byte locks that belong to an open file. `fd` does not see its own. */
bool byte_lock(int fd, off_t byte);
bool byte_is_locked(int fd, off_t byte);
