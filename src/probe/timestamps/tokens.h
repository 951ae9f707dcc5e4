/* Splits OpenCL C into tokens, without preprocessing it. Comments are passed over. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum token_kind {
    TOKEN_END,
    TOKEN_WORD, /* a name or a number */
    TOKEN_QUOTED,
    TOKEN_SIGN,      /* any other character */
    TOKEN_DIRECTIVE, /* the word after a line's # */
};

struct token {
    enum token_kind kind;
    const char *start;
    size_t length;
    size_t line;
    bool in_directive;
};

/* Start with {.next = source, .line = 1}. A copy looks ahead. */
struct tokens {
    const char *next;
    size_t line;
    bool in_directive;
};

struct token tokens_next(struct tokens *tokens);

bool token_is(struct token token, const char *text);
