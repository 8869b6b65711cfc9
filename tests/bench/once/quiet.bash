# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# Count the timers, work items and allocations that have the telemetry core on their stack.
# The run with a listener is the control: it proves that the trace catches them.

events='timer:timer_start timer:hrtimer_start workqueue:workqueue_queue_work'
count='/^ => (drm_telemetry_|.*\[drm_telemetry\])/ && !seen++ { n++ }
	!/^ =>/ { seen = 0 }
	END { print name, n + 0 }'

events+=' kmem:kmalloc kmem:kmem_cache_alloc'
trace "$events" drmtelem watch --duration 1s | awk -v name=listener.events "$count"
sleep 1
trace "$events" sleep 2 | awk -v name=nobody.events "$count"
