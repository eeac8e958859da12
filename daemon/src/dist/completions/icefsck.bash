#!/usr/bin/env bash
# Completion for bash and zsh. Source this file, or copy it to bash-completion's folder.
eval "$(icefsck completion)"
