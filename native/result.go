package native

import (
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/prepcheck/prepcheck/outcome"
)

// Result is the outcome of a run, and what it cost.
type Result struct {
	outcome.Outcome
	// CPUTime is that of the run alone, and CompileTime the elapsed time before it.
	CPUTime, CompileTime time.Duration
	// Fuel counts the instructions executed, where the engine was asked to.
	Fuel uint64
	// GaveUp is set if the first tier left the run to another.
	GaveUp bool
}

// Outcomes returns the outcome of each result.
func Outcomes(results []Result) []outcome.Outcome {
	outcomes := make([]outcome.Outcome, len(results))
	for i := range results {
		outcomes[i] = results[i].Outcome
	}
	return outcomes
}

// OutputChunk is the number of bytes that a run gathers before it writes to w:
// none for a terminal, where someone is watching.
func OutputChunk(w io.Writer) int64 {
	file, ok := w.(*os.File)
	if ok && term.IsTerminal(int(file.Fd())) {
		return 0
	}
	return 1 << 16
}
