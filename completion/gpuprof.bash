# shellcheck shell=bash

# bash cuts words at : and =, which PCI addresses and --option=value hold. Fills `words`.
_gpuprof_words() {
    local piece before=''
    for piece in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
        if [[ $piece == : || $before == : ]]; then
            words[-1]+=$piece
        elif [[ $piece != = ]]; then
            words+=("$piece")
        fi
        before=$piece
    done
    [[ $before != = ]] || words+=('')
}

_gpuprof() {
    local word words=()
    _gpuprof_words
    # Only what follows the last colon is replaced.
    local partial=${words[-1]}
    local kept=${partial%"${partial##*:}"}
    COMPREPLY=()
    while IFS= read -r word; do
        [[ ${word,,} != "${partial,,}"* ]] || COMPREPLY+=("${word:${#kept}}")
    done < <(sh "${BASH_SOURCE[0]%/*}/../../gpuprof/completion-words.sh" "${words[@]}")
}

complete -o default -F _gpuprof gpuprof
