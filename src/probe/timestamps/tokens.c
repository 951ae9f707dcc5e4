#include "probe/timestamps/tokens.h"

#include <string.h>

/* Not isalnum(), which follows the program's locale. */
static bool is_in_word(char character)
{
    unsigned char byte = (unsigned char)character, lower = byte | 0x20;
    return byte == '_' || byte >= 0x80 || (byte >= '0' && byte <= '9') ||
           (lower >= 'a' && lower <= 'z');
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static void step(struct tokens *tokens)
{
    tokens->line += *tokens->next++ == '\n';
}

/* Passes over a backslash that joins two lines. */
static bool skip_splice(struct tokens *tokens)
{
    if (*tokens->next != '\\')
        return false;
    const char *end = tokens->next + 1 + strspn(tokens->next + 1, " \t\r");
    if (*end != '\n')
        return false;
    tokens->next = end;
    step(tokens);
    return true;
}

static bool skip_comment(struct tokens *tokens)
{
    if (starts_with(tokens->next, "//")) {
        while (*tokens->next && *tokens->next != '\n')
            if (!skip_splice(tokens))
                step(tokens);
        return true;
    }
    if (!starts_with(tokens->next, "/*"))
        return false;
    const char *close = strstr(tokens->next + 2, "*/");
    const char *end = close ? close + 2 : strchr(tokens->next, '\0');
    while (tokens->next < end)
        step(tokens);
    return true;
}

static void skip_space(struct tokens *tokens)
{
    while (*tokens->next) {
        if (strchr(" \t\r\n\f\v", *tokens->next)) {
            tokens->in_directive &= *tokens->next != '\n';
            step(tokens);
        } else if (!skip_splice(tokens) && !skip_comment(tokens)) {
            return;
        }
    }
}

/* Ends with its line at the latest: prose under #if 0 has lone apostrophes. */
static void skip_quoted(struct tokens *tokens)
{
    char quote = *tokens->next++;
    while (*tokens->next && *tokens->next != '\n') {
        if (skip_splice(tokens))
            continue;
        char character = *tokens->next++;
        if (character == quote)
            return;
        tokens->next += character == '\\' && *tokens->next;
    }
}

struct token tokens_next(struct tokens *tokens)
{
    skip_space(tokens);
    bool opens_directive = *tokens->next == '#' && !tokens->in_directive;
    if (opens_directive) {
        tokens->in_directive = true;
        tokens->next += 1 + strspn(tokens->next + 1, " \t");
    }
    struct token token = {TOKEN_END, tokens->next, 0, tokens->line, tokens->in_directive};
    if (opens_directive || is_in_word(*tokens->next)) {
        token.kind = opens_directive ? TOKEN_DIRECTIVE : TOKEN_WORD;
        while (is_in_word(*tokens->next))
            tokens->next++;
    } else if (*tokens->next == '"' || *tokens->next == '\'') {
        token.kind = TOKEN_QUOTED;
        skip_quoted(tokens);
    } else if (*tokens->next) {
        token.kind = TOKEN_SIGN;
        tokens->next++;
    }
    token.length = (size_t)(tokens->next - token.start);
    return token;
}

bool token_is(struct token token, const char *text)
{
    return token.length == strlen(text) && memcmp(token.start, text, token.length) == 0;
}
