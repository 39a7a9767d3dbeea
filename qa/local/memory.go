package local

import (
	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/prometheus/procfs"
)

// labBytes is the memory of a Gateway with its runner and servers.
const labBytes = 1536 << 20

// LabsThatFit returns how many of the wanted labs this machine, or its container, has the memory for, and at least one.
func LabsThatFit(wanted int32) int32 {
	return labsThatFit(procfs.DefaultMountPoint, memlimit.FromCgroup, wanted)
}

func labsThatFit(procDir string, containerLimit memlimit.Provider, wanted int32) int32 {
	fit := uint64(wanted) //nolint:gosec // It is positive.
	if limit, err := containerLimit(); err == nil {
		fit = min(fit, limit/labBytes)
	}
	if proc, err := procfs.NewFS(procDir); err == nil {
		if memory, err := proc.Meminfo(); err == nil && memory.MemAvailableBytes != nil {
			fit = min(fit, *memory.MemAvailableBytes/labBytes)
		}
	}
	return max(1, int32(fit)) //nolint:gosec // It is at most wanted.
}
