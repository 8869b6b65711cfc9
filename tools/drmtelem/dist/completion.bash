# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Commands and options come from --help, so they always match the installed drmtelem.

# _drmtelem_offer WORD...: add those that match. compgen -W would expand a driver's name.
_drmtelem_offer() {
	local word

	for word; do
		[[ $word != "$current"* || $word == *[^[:alnum:]_.:-]* ]] || COMPREPLY+=("$word")
	done
}

_drmtelem() {
	local program=${COMP_WORDS[0]} current=$2 previous=$3 words=()

	COMPREPLY=()
	if ((COMP_CWORD == 1)); then
		mapfile -t words < <("$program" --help | sed -nE 's/^  ([a-z]+)  .*/\1/p')
		words+=(--help --version)
	elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
		# The rest is the command that stat runs.
		[[ $previous != -- ]] || mapfile -t COMPREPLY < <(compgen -c -- "$current")
	elif [[ $previous == -d || $previous == --device ]]; then
		mapfile -t words < <("$program" list --csv --no-header \
			--fields device,driver,bus_id 2>/dev/null | tr -s , '\n')
	elif [[ $current == -* ]]; then
		mapfile -t words < <("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
			sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p')
	fi
	_drmtelem_offer "${words[@]}"
}

complete -o default -F _drmtelem drmtelem
