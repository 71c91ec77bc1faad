package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"github.com/prepcheck/prepcheck/internal/base/memory"
)

// collectInTime makes the collector work harder before memory runs out. A lower GOMEMLIMIT stands.
func collectInTime() { debug.SetMemoryLimit(min(memory.Available()/2, debug.SetMemoryLimit(-1))) }

// collectRarely suits commands that go through many programs, and keep little. It lasts until its result is called.
// Go has no setting for a least size of the heap, and a high GOGC wastes gigabytes on a large module.
func collectRarely() func() {
	var ballast []byte // it counts as live heap, but is never touched, so it takes no memory
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, min(56<<20, memory.Available()/32))
		debug.SetGCPercent(200)
	}
	return func() { runtime.KeepAlive(ballast) }
}

var collecting sync.Mutex

// collectIfDue lends the caller's core to a collection that would soon start anyway. With every core
// busy, one in the background lasts far longer, and slows all the workers meanwhile.
func collectIfDue() {
	if !collecting.TryLock() {
		return
	}
	defer collecting.Unlock()
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/goal:bytes"}}
	metrics.Read(heap)
	if heap[0].Value.Uint64() > heap[1].Value.Uint64()/4*3 {
		runtime.GC()
	}
}
