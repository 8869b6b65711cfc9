// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The simulated device's temperature and power sensors. */

#include <linux/hwmon.h>
#include <linux/ktime.h>
#include <linux/math64.h>
#include <linux/pm_runtime.h>

#include "sim_drv.h"

/* Add the energy used since the last call. Call this before changing the power. */
void sim_hwmon_count_energy(struct sim_device *sim)
{
	u64 now_ns = ktime_get_ns();

	lockdep_assert_held(&sim->lock);

	sim->energy_uj += mul_u64_u64_div_u64(sim->config.power_uw, now_ns - sim->energy_ns,
					      NSEC_PER_SEC);
	sim->energy_ns = now_ns;
}

static long sim_hwmon_value(struct sim_device *sim, enum hwmon_sensor_types type)
{
	long value;

	spin_lock(&sim->lock);
	if (type == hwmon_temp) {
		value = sim->config.temperature_mc;
	} else if (type == hwmon_power) {
		value = sim->config.power_uw;
	} else {
		sim_hwmon_count_energy(sim);
		value = sim->energy_uj & LONG_MAX;
	}
	spin_unlock(&sim->lock);

	return value;
}

/* As in some real drivers, a read resumes the device and restarts its autosuspend delay. */
static int sim_hwmon_read(struct device *hwmon, enum hwmon_sensor_types type, u32 attr,
			  int channel, long *value)
{
	struct sim_device *sim = dev_get_drvdata(hwmon);
	struct device *dev = sim->drm.dev;
	int ret;

	ret = pm_runtime_resume_and_get(dev);
	if (ret)
		return ret;

	*value = sim_hwmon_value(sim, type);

	pm_runtime_mark_last_busy(dev);
	pm_runtime_put_autosuspend(dev);

	return 0;
}

static umode_t sim_hwmon_is_visible(const void *data, enum hwmon_sensor_types type, u32 attr,
				    int channel)
{
	const struct sim_device *sim = data;

	if (type == hwmon_power && sim->config.hwmon != SIM_HWMON_POWER)
		return 0;
	if (type == hwmon_energy && sim->config.hwmon != SIM_HWMON_ENERGY)
		return 0;

	return 0444;
}

static const struct hwmon_ops sim_hwmon_ops = {
	.is_visible = sim_hwmon_is_visible,
	.read = sim_hwmon_read,
};

static const struct hwmon_channel_info *sim_hwmon_channels[] = {
	HWMON_CHANNEL_INFO(temp, HWMON_T_INPUT),
	HWMON_CHANNEL_INFO(power, HWMON_P_INPUT),
	HWMON_CHANNEL_INFO(energy, HWMON_E_INPUT),
	NULL
};

static const struct hwmon_chip_info sim_hwmon_chip = {
	.ops = &sim_hwmon_ops,
	.info = sim_hwmon_channels,
};

int sim_hwmon_init(struct sim_device *sim)
{
	struct device *hwmon;

	if (sim->config.hwmon == SIM_HWMON_NONE)
		return 0;
	/* Kconfig cannot depend on HWMON and select CONFIGFS_FS: that is a recursion. */
	if (!IS_REACHABLE(CONFIG_HWMON))
		return -EOPNOTSUPP;

	sim->energy_ns = ktime_get_ns();
	hwmon = devm_hwmon_device_register_with_info(sim->drm.dev, "drm_telemetry_sim", sim,
						     &sim_hwmon_chip, NULL);

	return PTR_ERR_OR_ZERO(hwmon);
}
