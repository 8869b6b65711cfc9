# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Helpers for the suites that run in the guest. Starting a process is slow under emulation, so
# they use shell builtins where they can.

bats_require_minimum_version 1.5.0

SIM=/sys/kernel/config/drm-telemetry-sim
# Not empty if the kernel lacks the family, which drm_telemetry.ko then provides
MODULE=${STOCK:-}${NO_FAMILY:-}
ACCESS=/sys/module/drm${MODULE:+_telemetry}/parameters/telemetry_access
# Settings for 100% load. The jobs are long, so that a ring of real scheduler jobs does not run
# empty while the host stalls.
# shellcheck disable=SC2034
SATURATED=(job_us=1000000 period_us=1000000)
# A real scheduler job takes the emulated debug kernel milliseconds, so use a longer period
# there.
PERIOD_US=10000
[[ ! ${NO_FAMILY:-} ]] || PERIOD_US=250000
# shellcheck disable=SC2034
PARTLY_BUSY=("period_us=$PERIOD_US" "job_us=$((PERIOD_US * 2 / 5))")
spawned=()

sim_setup() {
	[[ -d $SIM ]] || modprobe drm_telemetry_sim
	[[ ! $MODULE || -e $ACCESS ]] || modprobe drm_telemetry
	cd "$BATS_TEST_TMPDIR" || return
}

sim_teardown() {
	local dirs

	if ((${#spawned[@]})); then
		kill -KILL "${spawned[@]}" 2>/dev/null || true
		wait "${spawned[@]}" 2>/dev/null || true
	fi
	[[ ! -e $ACCESS ]] || echo host >"$ACCESS"

	shopt -s nullglob
	dirs=("$SIM"/*/{engines,regions}/*/ "$SIM"/*/)
	((${#dirs[@]} == 0)) || rmdir "${dirs[@]}"
}

# A suite that needs more defines its own setup() and teardown(), which call the two above.
setup() {
	sim_setup
}

teardown() {
	sim_teardown
}

# sim_set NAME FILE=VALUE...: write each VALUE to that FILE of the device in configfs.
sim_set() {
	local dir=$SIM/$1 setting

	for setting in "${@:2}"; do
		printf '%s\n' "${setting#*=}" >"$dir/${setting%%=*}"
	done
}

# sim_add NAME [FILE=VALUE...]: create a device, with any engines and regions that the FILEs
# name. Then apply the settings and enable it.
sim_add() {
	local dirs=("$SIM/$1") file

	for file in "${@:2}"; do
		file=${file%%=*}
		[[ $file != */* ]] || dirs+=("$SIM/$1/${file%/*}")
	done
	mkdir -p "${dirs[@]}"
	sim_set "$@" enabled=1
}

# sim_add_full COUNT: create devices gpu0, gpu1 and so on, each with the maximum number of
# engines and regions. Every second one is an accelerator, so that the minor numbers do not run
# out.
sim_add_full() (
	trap - DEBUG # Bats's DEBUG trap takes longer than the commands themselves
	for ((i = 0; i < $1; i++)); do
		mkdir "$SIM/gpu$i" "$SIM/gpu$i"/{engines,regions}/a-name-that-is-rather-long-{1..16}
		sim_set "gpu$i" source=none accel=$((i % 2)) enabled=1
	done
)

sim_del() {
	sim_set "$1" enabled=0
	find "$SIM/$1" -depth -type d ! -name engines ! -name regions -delete
}

sim_bus() {
	local bus

	read -r bus <"$SIM/$1/bus_id" && echo "$bus"
}

sim_sysfs() {
	local bus

	read -r bus <"$SIM/$1/bus_id" && echo "/sys/devices/platform/$bus"
}

sim_devfreq() {
	local bus

	read -r bus <"$SIM/$1/bus_id" && echo "/sys/class/devfreq/$bus"
}

sim_card() {
	local bus cards

	read -r bus <"$SIM/$1/bus_id"
	cards=(/sys/devices/platform/"$bus"/drm/card*)
	echo "${cards[0]##*/}"
}

# nap SECONDS: sleep without starting a process. To wait for a condition, use wait_until.
nap() {
	[[ ${nap_fd:-} ]] || exec {nap_fd}<>/dev/ptmx
	read -rt "$1" -u "$nap_fd" || true
}

# wait_until COMMAND...: retry COMMAND until it succeeds. The time limit only turns a hang into
# a failure.
wait_until() {
	local deadline=$((SECONDS + 60))

	until "$@"; do
		if ((SECONDS > deadline)); then
			echo "gave up waiting for: $*" >&2
			return 1
		fi
		nap 0.1
	done
}

# spawn COMMAND...: run it in the background until the test ends. Its pid is $!.
spawn() {
	"$@" 3>&- &
	spawned+=($!)
}

has_lines() {
	local lines=()

	[[ ! -e $2 ]] || mapfile lines <"$2"
	((${#lines[@]} >= $1))
}

# last_line FILTER FILE: whether jq's FILTER is true of the last line
last_line() {
	tail -n 1 "$2" | jq -e "$1" &>/dev/null
}

# contains TEXT FILE: succeed if FILE exists and contains TEXT.
contains() {
	local text=

	[[ ! -e $2 ]] || read -rd '' text <"$2" || true
	[[ $text == *"$1"* ]]
}

# reads VALUE FILE: succeed if the first line of FILE is VALUE.
reads() {
	local value

	read -r value <"$2" && [[ $value == "$1" ]]
}

# judge FILTER FILE [JQ ARG...]: run FILTER, and set $verdict to jq's status and $complaint to
# its error text. Fail if FILE ends in the middle of a line, so that the caller can retry. That
# can happen while FILE is being written, because a write becomes visible page by page.
judge() {
	local errors=$BATS_TEST_TMPDIR/jq-errors

	verdict=0
	jq -se -L "${BASH_SOURCE[0]%/*}" "${@:3}" "include \"samples\"; [$1] |
		if length > 0 and all(. == true) then true else error(tojson) end" \
		"$2" >/dev/null 2>"$errors" || verdict=$?
	read -rd '' complaint <"$errors" || true
	[[ $complaint != *' at EOF '* ]]
}

# check FILTER [FILE [JQ ARG...]]: pass the JSON lines of FILE, or of $output, to the jq FILTER
# as one array. It must yield at least one value, and only true. It can use the functions in
# samples.jq.
check() {
	local file=${2:-$BATS_TEST_TMPDIR/output} verdict complaint

	# shellcheck disable=SC2154
	[[ ${2:-} ]] || printf '%s\n' "$output" >"$file"
	wait_until judge "$1" "$file" "${@:3}" && ((verdict == 0)) && return
	echo "$complaint"
	tail -n 60 "$file"
	return 1
}

# watch_to FILE: run 'drmtelem watch' into FILE until the test ends, and wait for its first
# line.
watch_to() {
	spawn drmtelem watch --json >"$1"
	wait_until has_lines 1 "$1"
}

# has_windows N SINCE_NS FILE: succeed if FILE's last N lines are windows that ended after
# SINCE_NS.
has_windows() {
	local lines

	mapfile lines <"$3"
	((${#lines[@]} >= $1)) && [[ ${lines[-$1]} =~ \"timestamp_ns\":([0-9]+), ]] &&
		((BASH_REMATCH[1] > $2))
}

# Set $now to the current time on the samples' clock. The third line of /proc/timer_list is "now
# at ... nsecs".
read_clock() {
	{ read -r && read -r && read -r _ _ now _; } </proc/timer_list
}

# more_windows N FILE: wait until FILE has N windows that end after now. Counting new lines
# would be wrong, because a watcher that has fallen behind still has old windows to write.
more_windows() {
	local now

	read_clock
	wait_until has_windows "$1" "$now" "$2"
}
