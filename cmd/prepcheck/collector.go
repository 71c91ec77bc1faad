package main

import (
	"os"
	"runtime/debug"

	"github.com/prepcheck/prepcheck/internal/memory"
)

// collectInTime makes the collector work harder before memory runs out. A lower GOMEMLIMIT stands.
func collectInTime() { debug.SetMemoryLimit(min(memory.Available()/2, debug.SetMemoryLimit(-1))) }

// ballast counts as live heap, but is never touched, so it takes no memory.
var ballast []byte

// collectRarely suits commands that go through many programs, and keep little. Go has
// no setting for a least size of the heap, and a high GOGC wastes gigabytes on a large module.
func collectRarely() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, min(40<<20, memory.Available()/32))
		debug.SetGCPercent(200)
	}
}
