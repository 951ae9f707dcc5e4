#include "rows/name_words.h"

#include <ctype.h>

#include "base/text.h"

/* So that a mangled name, or a script without spaces, has parts to choose from too. */
enum { WORD_SIZE_MAX = 12, CHARACTER_SIZE_MAX = 4 };

static const struct {
    const char *text;
    enum word_role role;
} plain_words[] = {
    {"kernel", ROLE_FILLER}, {"cuda", ROLE_FILLER},      {"gpu", ROLE_FILLER},
    {"device", ROLE_FILLER}, {"impl", ROLE_FILLER},      {"functor", ROLE_FILLER},
    {"func", ROLE_FILLER},   {"wrapper", ROLE_FILLER},   {"template", ROLE_FILLER},
    {"type", ROLE_FILLER},   {"generated", ROLE_FILLER}, {"array", ROLE_DETAIL},
    {"bool", ROLE_DETAIL},   {"char", ROLE_DETAIL},      {"int", ROLE_DETAIL},
    {"long", ROLE_DETAIL},   {"unsigned", ROLE_DETAIL},  {"float", ROLE_DETAIL},
    {"double", ROLE_DETAIL}, {"true", ROLE_DETAIL},      {"false", ROLE_DETAIL},
    {"void", ROLE_SYNTAX},   {"const", ROLE_SYNTAX},     {"operator", ROLE_SYNTAX},
    {"lambda", ROLE_SYNTAX},
};

static bool is_in_word(char byte)
{
    return !isascii(byte) || isalnum(byte);
}

static bool is_in_identifier(char byte)
{
    return byte == '_' || is_in_word(byte);
}

static bool is_upper(char byte)
{
    return byte >= 'A' && byte <= 'Z';
}

static bool is_lower(char byte)
{
    return byte >= 'a' && byte <= 'z';
}

/* "Soft|Max" and "CUDA|Functor", but "splitK" and "BFloat16". */
static bool starts_word(const char *at, size_t before)
{
    if (before >= WORD_SIZE_MAX)
        return (*at & 0xc0) != 0x80;
    return is_upper(*at) &&
           (is_lower(at[-1]) ? is_lower(at[1]) || is_upper(at[1]) : before > 1 && is_lower(at[1]));
}

static size_t word_length(const char *word)
{
    size_t length = 1;
    while (is_in_word(word[length]) && !starts_word(word + length, length))
        length++;
    return length;
}

struct nesting {
    size_t templates, brackets;
};

static void follow_nesting(struct nesting *nesting, char mark)
{
    nesting->templates += mark == '<';
    nesting->templates -= mark == '>' && nesting->templates;
    nesting->brackets += mark == '(';
    nesting->brackets -= mark == ')' && nesting->brackets;
}

static enum word_role role_of_identifier(const char *identifier, struct nesting nesting)
{
    const char *end = identifier;
    while (is_in_identifier(*end))
        end++;
    if (nesting.brackets || strncmp(end, "::", 2) == 0)
        return ROLE_SYNTAX;
    if (!nesting.templates)
        return ROLE_OWN;
    return *identifier >= '0' && *identifier <= '9' ? ROLE_DETAIL : ROLE_ARGUMENT;
}

static enum word_role role_of_word(const char *word, enum word_role of_identifier)
{
    for (size_t i = 0; i < LENGTH(plain_words); i++)
        if (*plain_words[i].text == (*word | ' ') && strcasecmp(plain_words[i].text, word) == 0)
            return of_identifier == ROLE_OWN && plain_words[i].role == ROLE_DETAIL
                       ? ROLE_OWN
                       : MAX(plain_words[i].role, of_identifier);
    return of_identifier;
}

bool name_split(name_words *words, const char *name)
{
    struct nesting nesting = {0};
    enum word_role role = ROLE_OWN;
    bool continues = false;
    words->count = 0;
    for (size_t at = 0, column = 0; name[at];) {
        if (!is_in_word(name[at])) {
            follow_nesting(&nesting, name[at]);
            continues &= name[at] == '_';
            at++, column++;
            continue;
        }
        char text[WORD_SIZE_MAX + CHARACTER_SIZE_MAX] = "";
        size_t length = MIN(word_length(name + at), sizeof text - 1);
        memcpy(text, name + at, length);
        role = continues ? role : role_of_identifier(name + at, nesting);
        struct name_word word = {
            at,       at + length, column, column + text_width(text), role_of_word(text, role),
            continues};
        if (!array_extend(words, &word, 1))
            return false;
        at = word.end;
        column = word.end_column;
        continues = true;
    }
    return true;
}
