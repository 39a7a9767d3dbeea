package local

import "github.com/prometheus/procfs"

// labKiB is the memory of a Gateway with its runner and servers.
const labKiB = 1536 << 10

// LabsThatFit returns how many of the wanted labs this machine has the free memory for, and at least one.
func LabsThatFit(wanted int32) int32 { return labsThatFit(procfs.DefaultMountPoint, wanted) }

func labsThatFit(procDir string, wanted int32) int32 {
	proc, err := procfs.NewFS(procDir)
	if err != nil {
		return wanted
	}
	memory, err := proc.Meminfo()
	if err != nil || memory.MemAvailable == nil {
		return wanted
	}
	return min(wanted, max(1, int32(*memory.MemAvailable/labKiB))) //nolint:gosec // No machine has that much.
}
