# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For the suites that run top in tmux.

export LANG=C.UTF-8

tmux() {
	command tmux -u -S "$BATS_TEST_TMPDIR/tmux" -f /dev/null "$@"
}

# start COLUMNS ROWS COMMAND: the terminal's modes before and after it go to files.
start() {
	tmux new -d -x "$1" -y "$2" "echo before-top; stty -g >before; TERM=tmux-256color $3;
		echo status \$?; stty -g >after; echo finished; read -r _" \; set status off 3>&-
}

# For teardown. After a mere hangup, ASan's leak check can spin for ever.
end_tmux() {
	local pane

	pane=$(tmux display -p '#{pane_pid}' 2>/dev/null) || return 0
	kill -KILL -- "-$pane" 2>/dev/null || true
	tmux kill-server 2>/dev/null || true
}

# shows REGEX...: the screen, which is left in $screen, has a line for each.
shows() {
	local regex

	screen=$(tmux capture-pane -p)
	for regex; do
		[[ $screen =~ ${regex//.\*/[^$'\n']*} ]] || return
	done
}

see() {
	local deadline=$((SECONDS + 60))

	until shows "$@"; do
		((SECONDS < deadline)) || { echo "$screen" && false; } || return
		sleep 0.02
	done
}

# press KEYS REGEX...: KEYS are tmux's names, with spaces between them.
press() {
	local keys

	read -ra keys <<<"$1"
	tmux send -- "${keys[@]}"
	see "${@:2}"
}

# lists PID...: a regex for these clients on consecutive lines.
lists() {
	printf '│[ >]+%s .*\n' "$@"
}

restored() {
	see before-top "status $1" finished
	[[ $screen != *quit* && $(<before) == "$(<after)" ]]
	[[ $(tmux display -p '#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}') == '0 1 0' ]]
}
