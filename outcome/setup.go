package outcome

import (
	"context"
	"io"

	"github.com/prepcheck/prepcheck/mir"
)

// Limits bound a run. A zero field means no limit.
type Limits struct {
	// Steps bounds the work: one step for each instruction, and more for one
	// that goes through a long string or collection. Native code counts more
	// coarsely than the interpreter, but never more than it.
	Steps int64
	// Memory bounds the bytes that the program's live values take.
	Memory int64
	// Output bounds the bytes printed.
	Output int64
}

// Setup is what any engine needs to know about a run besides the module.
type Setup struct {
	// Entry names the function to start in; empty for the module's own entry.
	// Its parameters are null.
	Entry  string
	Limits Limits
	// Stdout, if set, receives what is printed in place of Outcome.Output.
	Stdout io.Writer
}

// Job is one run for an engine to make.
type Job struct {
	// Module must be valid. The engine does not change it.
	Module *mir.Module
	Setup
}

// Engine runs programs. It is safe for concurrent use.
type Engine interface {
	// Run returns one outcome for each job, and stops soon after ctx ends. Jobs
	// come in batches because compiling several at once is cheaper.
	Run(ctx context.Context, jobs ...Job) []Outcome
}
