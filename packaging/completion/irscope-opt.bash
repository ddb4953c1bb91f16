# shellcheck shell=bash
# bash-completion reads the flags, and so the passes, from --help.
complete -F _longopt irscope-opt
