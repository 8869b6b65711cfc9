# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Look after a VM and judge its kernel's log. Read after scripts/lib.sh.
#
# This makes $dir, which goes at exit, as do the processes listed in $children.
# The kernel's console belongs in $dir/console.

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

# supervise SECONDS OUT ERR QEMU...: run QEMU, and pass on what the guest writes to the
# files OUT and ERR. Fail if it writes nothing for that long.
supervise() {
	local timeout=$1 stdout=$2 stderr=$3 others=("${children[@]}") vm out err heard

	# virglrenderer always announces itself.
	"${@:4}" </dev/null &> >(grep --line-buffered -vE '^(gl_version|GLSL feature level) ' >&2) &
	vm=$!
	tail -c +1 -s 0.1 -f --pid="$vm" "$stdout" &
	out=$!
	tail -c +1 -s 0.1 -f --pid="$vm" "$stderr" >&2 &
	err=$!
	children+=("$vm" "$out" "$err")

	# The reader going away ends the run, as in any pipeline.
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

# QEMU draws a guest's GL only into a window. Give it an X server that nobody sees or
# can connect to, and Mesa's software renderer, so that the host needs no GPU.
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
