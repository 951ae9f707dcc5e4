ZSH_COMPLETIONS ?= share/zsh/site-functions

# bash-completion loads the file that is named after the command.
$(BUILD)/completion/gpuprof: completion/gpuprof.bash
	install -D -m 644 $< $@

$(call install_files,share/bash-completion/completions,644,$(BUILD)/completion/gpuprof)
$(call install_files,$(ZSH_COMPLETIONS),644,completion/_gpuprof)
$(call install_files,share/gpuprof,755,completion/completion-words.sh)
