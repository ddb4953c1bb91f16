# shellcheck shell=bash
# irscope answers from its own definition of the command line; see app/cli/Completion.h.
_irscope() {
  local word words=() offers
  # Bash splits --flag=value into three words.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
    [[ $word == = ]] || words+=("${word#[\"\']}")
  done
  [[ $word == = ]] && words+=("")
  offers=$("${1/#\~/$HOME}" --complete "${words[@]}" 2>/dev/null)
  local takes_files=$?
  mapfile -t COMPREPLY < <(printf %s "$offers" | cut -f1)
  if ((takes_files)); then
    compopt -o filenames
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "${words[-1]}")
  fi
}
complete -F _irscope irscope
