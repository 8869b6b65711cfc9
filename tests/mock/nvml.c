// SPDX-License-Identifier: MIT
/*
 * Enough of NVIDIA's libnvidia-ml.so for nvtop's back end to list one GPU, at the PCI address
 * in $NVML_BUS_ID. It has no figures. Each function returns 0 for success.
 */
#include <stdio.h>
#include <stdlib.h>

#define NOT_SUPPORTED	3
#define BUS_ID_SIZE	16

#define EXPORT(name, function) __typeof__(function) name __attribute__((alias(#function)))

static int succeed(void)
{
	return 0;
}

static int refuse(void)
{
	return NOT_SUPPORTED;
}

static int get_count(unsigned int *count)
{
	*count = 1;
	return 0;
}

static int get_name(void *device, char *name, unsigned int size)
{
	snprintf(name, size, "from NVML");
	return 0;
}

/* The address is the first member of the structure that @info points to. */
static int get_pci_info(void *device, char *info)
{
	snprintf(info, BUS_ID_SIZE, "%s", getenv("NVML_BUS_ID") ?: "");
	return 0;
}

EXPORT(nvmlInit, succeed);
EXPORT(nvmlShutdown, succeed);
EXPORT(nvmlDeviceGetHandleByIndex, succeed);
EXPORT(nvmlDeviceGetCount, get_count);
EXPORT(nvmlDeviceGetName, get_name);
EXPORT(nvmlDeviceGetPciInfo, get_pci_info);
EXPORT(nvmlErrorString, refuse);
EXPORT(nvmlDeviceGetMaxPcieLinkGeneration, refuse);
EXPORT(nvmlDeviceGetMaxPcieLinkWidth, refuse);
EXPORT(nvmlDeviceGetTemperatureThreshold, refuse);
EXPORT(nvmlDeviceGetClockInfo, refuse);
EXPORT(nvmlDeviceGetMaxClockInfo, refuse);
EXPORT(nvmlDeviceGetUtilizationRates, refuse);
EXPORT(nvmlDeviceGetMemoryInfo, refuse);
EXPORT(nvmlDeviceGetCurrPcieLinkGeneration, refuse);
EXPORT(nvmlDeviceGetCurrPcieLinkWidth, refuse);
EXPORT(nvmlDeviceGetPcieThroughput, refuse);
EXPORT(nvmlDeviceGetFanSpeed, refuse);
EXPORT(nvmlDeviceGetTemperature, refuse);
EXPORT(nvmlDeviceGetPowerUsage, refuse);
EXPORT(nvmlDeviceGetEnforcedPowerLimit, refuse);
EXPORT(nvmlDeviceGetEncoderUtilization, refuse);
EXPORT(nvmlDeviceGetDecoderUtilization, refuse);
EXPORT(nvmlDeviceGetGraphicsRunningProcesses, refuse);
EXPORT(nvmlDeviceGetComputeRunningProcesses, refuse);
