package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/prepcheck/prepcheck/internal/memory"
)

// collectInTime makes the collector work harder before memory runs out. A lower GOMEMLIMIT stands.
func collectInTime() { debug.SetMemoryLimit(min(memory.Available()/2, debug.SetMemoryLimit(-1))) }

// collectRarely suits commands that go through many programs, and keep little. It lasts until its result is called.
// Go has no setting for a least size of the heap, and a high GOGC wastes gigabytes on a large module.
func collectRarely() func() {
	var ballast []byte // it counts as live heap, but is never touched, so it takes no memory
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, min(40<<20, memory.Available()/32))
		debug.SetGCPercent(200)
	}
	return func() { runtime.KeepAlive(ballast) }
}
