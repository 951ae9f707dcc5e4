# shellcheck shell=bash

_gpuprof() {
    local word partial=${COMP_WORDS[COMP_CWORD]}
    COMPREPLY=()
    while IFS= read -r word; do
        [[ ${word,,} != "${partial,,}"* ]] || COMPREPLY+=("$word")
    done < <(sh "${BASH_SOURCE[0]%/*}/../../gpuprof/completion-words.sh" "${COMP_WORDS[@]:0:COMP_CWORD+1}")
}

complete -o default -F _gpuprof gpuprof
