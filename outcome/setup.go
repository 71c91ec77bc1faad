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
	Entry string
	// Args holds the entry's arguments; see Arguments. The engine does not change them.
	Args []Value
	// Env is what env.get sees.
	Env    map[string]string
	Limits Limits
	// MakeUp turns a call of an extern or a box that prepcheck cannot run into an event, which gives
	// the next of Answers, or 0 once they have run out. Only the interpreter can do that.
	MakeUp  bool
	Answers []Value
	// Stdout, if set, receives what is printed in place of Outcome.Output.
	Stdout io.Writer
	// Stderr, if set, receives what would go to Outcome.Errors.
	Stderr io.Writer
}

// Arguments returns what the entry is called with: Args, or if that is nil, an empty command line.
func (s Setup) Arguments() []Value {
	if s.Args == nil {
		return CommandLine()
	}
	return s.Args
}

// CommandLine returns the arguments that Hakorune gives an entry: one array of strings.
func CommandLine(words ...string) []Value {
	contents := &Contents{}
	for _, word := range words {
		contents.Items = append(contents.Items, Value{Const: mir.String(word)})
	}
	return []Value{{Const: mir.Const{Type: mir.TypeArray}, Contents: contents}}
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
