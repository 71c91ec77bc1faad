// Package memory says how much memory this process may use, so that a run can
// stop at a limit of its own before the system ends it.
package memory

import (
	"math"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"golang.org/x/sys/unix"
)

// Unlimited stands for no cap.
const Unlimited = math.MaxInt64

// goReserves is the address space that a Go program with a few threads holds before it has a heap.
const goReserves = 1500 << 20

func rlimit(resource int) int64 {
	var limit unix.Rlimit
	if unix.Getrlimit(resource, &limit) != nil {
		return Unlimited
	}
	return int64(min(limit.Cur, Unlimited))
}

// AddressSpace returns what ulimit -v leaves for data.
func AddressSpace() int64 {
	limit := rlimit(unix.RLIMIT_AS)
	return max(limit-goReserves, limit/8)
}

// Available returns the least of the machine's memory, its container's cap and the process's own.
var Available = sync.OnceValue(func() int64 {
	available := min(AddressSpace(), rlimit(unix.RLIMIT_DATA))
	for _, source := range []memlimit.Provider{memlimit.FromCgroup, memlimit.FromSystem} {
		limit, err := source()
		if err == nil {
			available = int64(min(uint64(available), limit))
		}
	}
	return available
})

// Affordable lowers a limit on live values, or on a file, to what fits. Either takes several
// times its size: a run with its garbage and the arrays that it is copying, a file once it is parsed.
func Affordable(limit int64) int64 {
	const overhead, mebibyte = 6, 1 << 20
	return min(limit, max(Available()/overhead/mebibyte, 1)*mebibyte)
}
