# SPDX-License-Identifier: GPL-2.0-only
# i915 and xe. The test kernel builds neither, so lift.awk extracts the functions that each
# fixture needs from the driver's source.

intel := $(filter-out $(SKIP),i915 xe)
drivers_test-y += $(patsubst %,drivers/%.o,$(intel) $(if $(intel),intel))

CFLAGS_drivers/i915.o := -I$(drm)/i915 -I$(obj)/drivers \
	$(patsubst %,-DCONFIG_DRM_I915_%=0,HEARTBEAT_INTERVAL PREEMPT_TIMEOUT TIMESLICE_DURATION)
i915_from := gt/uc/intel_guc_submission.c gt/intel_engine_cs.c gt/intel_gt_clock_utils.c \
	intel_memory_region.c i915_drm_client.c
i915_names := guc_submission_initialized WRAP_TIME_CLKS POLL_TIME_CLKS __extend_last_switch \
	record_read __get_engine_usage_record guc_update_engine_gt_clks guc_update_pm_timestamp \
	guc_engine_busyness __update_guc_busyness_running_state __update_guc_busyness_stats \
	intel_guc_busyness_park intel_guc_busyness_flush intel_guc_busyness_unpark \
	intel_engine_get_busy_time intel_gt_clock_interval_to_ns intel_memory_region_avail \
	uabi_class_names

# Read the behaviour that the series must match from xe's own source.
CFLAGS_drivers/xe.o := -I$(drm)/xe -I$(obj)/drivers \
	-DXE_COUNTS_GTS_BY_TILE=$(call has,xe/xe_device_types.h,max_gt_per_tile) \
	-DXE_STOLEN_IN_PAGES=$(call has,xe/xe_ttm_stolen_mgr.c,ttm_range_man_init) \
	-DXE_LR_HAS_NO_FENCE=$(call has,xe/xe_guc_submit.c,set_error.job. -EOPNOTSUPP)
xe_from := xe_bo.c xe_exec_queue.c xe_hw_engine.c xe_guc_pc.c
xe_names := xe_mem_type_to_name xe_exec_queue_is_lr xe_hw_engine_class_to_str \
	xe_guc_pc_get_rp0_freq xe_guc_pc_get_rpn_freq

quiet_cmd_intel_lift = GEN     $@
      cmd_intel_lift = awk -v names='$($*_names)' -f $(real-prereqs) >$@

targets += drivers/i915_lifted.h drivers/xe_lifted.h
$(obj)/drivers/i915_lifted.h $(obj)/drivers/xe_lifted.h: \
		$(obj)/drivers/%_lifted.h: $(src)/drivers/lift.awk FORCE
	$(call if_changed,intel_lift)

$(obj)/drivers/i915_lifted.h: $(addprefix $(drm)/i915/,$(i915_from))
$(obj)/drivers/xe_lifted.h: $(addprefix $(drm)/xe/,$(xe_from))
$(obj)/drivers/i915.o: $(obj)/drivers/i915_lifted.h
$(obj)/drivers/xe.o: $(obj)/drivers/xe_lifted.h
