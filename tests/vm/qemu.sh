# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Supervise QEMU, and check the guest kernel's log for errors. Source this after scripts/lib.sh.
#
# Sourcing it creates the temporary directory $dir. At exit, $dir is removed and the
# processes in $children are killed. The caller must send the kernel's console to
# $dir/console.

dir=$(mktemp -d)
children=()
cleanup() {
	((${#children[@]} == 0)) || kill "${children[@]}" 2>/dev/null || true
	wait
	rm -rf "$dir"
}
trap cleanup EXIT
touch "$dir/console"

fail() {
	say "$1; the end of the kernel's log:"
	tail -n 200 "$dir/console" | tr -d '\r' >&2
	exit 125
}

check_console() {
	local line complaint='WARNING:|BUG[: ]|Oops|Kernel panic|UBSAN:|INFO: (task|rcu)'

	complaint+='|Call [Tt]race:|unreferenced object'
	line=$(grep -aEm1 "$complaint" "$dir/console") || return 0
	sleep 2 # for the rest of the report
	fail "the kernel complained: ${line%$'\r'}"
}

# supervise SECONDS OUT ERR QEMU...: run QEMU, and copy what the guest writes to the files
# OUT and ERR to stdout and stderr. Fail if the guest writes nothing for SECONDS.
supervise() {
	local timeout=$1 stdout=$2 stderr=$3 others=("${children[@]}") vm out err heard

	# Filter out the version lines that virglrenderer always prints.
	"${@:4}" </dev/null &> >(grep --line-buffered -vE '^(gl_version|GLSL feature level) ' >&2) &
	vm=$!
	tail -c +1 -s 0.1 -f --pid="$vm" "$stdout" &
	out=$!
	tail -c +1 -s 0.1 -f --pid="$vm" "$stderr" >&2 &
	err=$!
	children+=("$vm" "$out" "$err")

	# If the reader of our stdout exits, so does tail, and the run ends as any pipeline would.
	heard=$SECONDS
	touch "$dir/heard"
	while kill -0 "$out" 2>/dev/null; do
		if [[ $stdout -nt $dir/heard || $stderr -nt $dir/heard ]]; then
			touch "$dir/heard"
			heard=$SECONDS
		fi
		((SECONDS - heard < 10)) || check_console
		((SECONDS - heard <= timeout)) || fail "hang: no output for $timeout s"
		sleep 0.2
	done
	wait "$out" || exit
	wait "$vm" || die "QEMU failed"
	wait "$err" || true
	children=("${others[@]}")
}

# QEMU renders a guest's OpenGL only into a window. Give it an invisible X server that other
# users cannot connect to, and Mesa's software renderer, so that the host needs no GPU.
start_display() {
	local cookie number

	cookie=$(mcookie)
	export XAUTHORITY=$dir/xauthority LIBGL_ALWAYS_SOFTWARE=1 SDL_VIDEODRIVER=x11
	touch "$XAUTHORITY"
	xauth -q add :0 . "$cookie"

	mkfifo "$dir/display"
	Xvfb -displayfd 3 -auth "$XAUTHORITY" -screen 0 1280x1024x24 -nolisten tcp \
		3>"$dir/display" </dev/null &>"$dir/xvfb" &
	children+=($!)
	read -r number <"$dir/display" || die "Xvfb did not start: $(<"$dir/xvfb")"
	export DISPLAY=:$number
	xauth -q add "$DISPLAY" . "$cookie"
}
