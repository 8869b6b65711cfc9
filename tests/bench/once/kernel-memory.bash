# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154
# Add up what the telemetry core allocates for a new device, including what it frees again.

needs_simulator

plug 1 1
unplug 1 1
trace 'kmem:kmalloc kmem:kmem_cache_alloc' plug 1 1 | awk '
	/bytes_alloc=/ { bytes = $0; sub(/.*bytes_alloc=/, "", bytes); bytes += 0 }
	/^ => devm_devfreq_add_device/ { bytes = 0 }
	/^ => drm_telemetry_files_register/ { files += bytes; bytes = 0 }
	/^ => ((devm_)?drm_telemetry_|.*\[drm_telemetry\])/ { core += bytes; bytes = 0 }
	END { print "core.bytes", core; if (files) print "files.bytes", files }'
unplug 1 1
