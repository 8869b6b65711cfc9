// SPDX-License-Identifier: MIT
/*
 * Enough of NVIDIA's libnvidia-ml.so for nvtop's back end to list one GPU, at the PCI address
 * in $NVML_BUS_ID. It has no figures. Each function returns 0 for success.
 */
#include <stdio.h>
#include <stdlib.h>

#define NOT_SUPPORTED	3
#define BUS_ID_SIZE	16

/* Export @function under the name "nvml" + @name. */
#define EXPORT(name, function) \
	__asm__(".irp symbol, nvml" name "; .globl \\symbol; .set \\symbol, " #function "; .endr")

static int __attribute__((used)) succeed(void)
{
	return 0;
}

static int __attribute__((used)) refuse(void)
{
	return NOT_SUPPORTED;
}

static int __attribute__((used)) get_count(unsigned int *count)
{
	*count = 1;
	return 0;
}

static int __attribute__((used)) get_name(void *device, char *name, unsigned int size)
{
	snprintf(name, size, "from NVML");
	return 0;
}

/* The address is the first member of the structure that @info points to. */
static int __attribute__((used)) get_pci_info(void *device, char *info)
{
	snprintf(info, BUS_ID_SIZE, "%s", getenv("NVML_BUS_ID") ?: "");
	return 0;
}

EXPORT("Init", succeed);
EXPORT("Shutdown", succeed);
EXPORT("DeviceGetHandleByIndex", succeed);
EXPORT("DeviceGetCount", get_count);
EXPORT("DeviceGetName", get_name);
EXPORT("DeviceGetPciInfo", get_pci_info);
EXPORT("ErrorString", refuse);
EXPORT("DeviceGetMaxPcieLinkGeneration", refuse);
EXPORT("DeviceGetMaxPcieLinkWidth", refuse);
EXPORT("DeviceGetTemperatureThreshold", refuse);
EXPORT("DeviceGetClockInfo", refuse);
EXPORT("DeviceGetMaxClockInfo", refuse);
EXPORT("DeviceGetUtilizationRates", refuse);
EXPORT("DeviceGetMemoryInfo", refuse);
EXPORT("DeviceGetCurrPcieLinkGeneration", refuse);
EXPORT("DeviceGetCurrPcieLinkWidth", refuse);
EXPORT("DeviceGetPcieThroughput", refuse);
EXPORT("DeviceGetFanSpeed", refuse);
EXPORT("DeviceGetTemperature", refuse);
EXPORT("DeviceGetPowerUsage", refuse);
EXPORT("DeviceGetEnforcedPowerLimit", refuse);
EXPORT("DeviceGetEncoderUtilization", refuse);
EXPORT("DeviceGetDecoderUtilization", refuse);
EXPORT("DeviceGetGraphicsRunningProcesses", refuse);
EXPORT("DeviceGetComputeRunningProcesses", refuse);
