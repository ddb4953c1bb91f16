# irscope answers from its own definition of the command line; see app/cli/Completion.h.
function __irscope_offers
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    $words[1] --complete $words[2..] "$current" 2>/dev/null
end
complete -c irscope -f -a '(__irscope_offers)'
complete -c irscope -F -n 'not __irscope_offers >/dev/null'
