#compdef irscope
# irscope answers from its own definition of the command line; see app/cli/Completion.h.
local -a offers
offers=(${(f)"$(${~words[1]} --complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
local takes_files=$?
offers=("${(@)offers//$'\t'/:}")
_describe irscope offers
if ((takes_files)); then
  compset -P '--*='
  _files
fi
((compstate[nmatches]))
