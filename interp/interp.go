// Package interp is the reference semantics of MIR, written to be read beside
// docs/mir.md. It shares no evaluation code with the optimizer or the native
// back end, because it is their judge.
package interp

import (
	"context"
	"fmt"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Options adds to a run what only the interpreter can do.
type Options struct {
	outcome.Setup
	// Waive makes the hot helpers behave like their methods in these respects.
	Waive Differences
	// Observe, if set, sees each value as it is defined: function is a position
	// in Functions, and a reference comes as its type alone.
	Observe func(function int, v mir.Value, c mir.Const)
	// KeepArguments fills in the outcome's Arguments.
	KeepArguments bool
	Hooks
	// NoteQuirks fills in the Quirks of the run's Profile.
	NoteQuirks bool
}

// Engine is the interpreter as an outcome.Engine.
type Engine struct{}

// Run interprets each job in turn.
func (Engine) Run(ctx context.Context, jobs ...outcome.Job) []outcome.Outcome {
	outcomes := make([]outcome.Outcome, len(jobs))
	for i, job := range jobs {
		outcomes[i], _ = Run(ctx, job.Module, Options{Setup: job.Setup})
	}
	return outcomes
}

// Run interprets a valid module, and also returns what the run touched.
func Run(ctx context.Context, module *mir.Module, options Options) (outcome.Outcome, *Profile) {
	return Load(module).Run(ctx, options)
}

// Program is a module with what all its runs need to know.
type Program struct {
	module    *mir.Module
	symbols   *mir.Symbols
	positions map[*mir.Function]int
	hasWeak   bool // the module makes weak references
}

// Load prepares a valid module for many runs.
func Load(module *mir.Module) *Program {
	p := &Program{module, mir.NewSymbols(module), make(map[*mir.Function]int, len(module.Functions)), module.HasOp(mir.OpWeakNew)}
	for i, f := range module.Functions {
		p.positions[f] = i
	}
	return p
}

// Run is the package's Run on the program's module.
func (p *Program) Run(ctx context.Context, options Options) (outcome.Outcome, *Profile) {
	m := &machine{Options: options, Program: *p, ctx: ctx, functions: map[*mir.Function]*function{}}
	m.watching = m.hasWeak || m.Observe != nil || m.Ran != nil || m.NoteQuirks
	m.Answers = slices.Clip(m.Answers)
	m.profile.Functions = make([]FunctionProfile, len(p.module.Functions))
	entry, err := p.module.Entry(options.Entry)
	if err != nil {
		return outcome.Outcome{End: outcome.Unavailable, Detail: err.Error()}, &m.profile
	}
	result := m.run(m.function(entry))
	err = m.flush()
	if err != nil {
		result = outcome.Outcome{End: outcome.Interrupted, Detail: err.Error()}
	}
	result.Output, result.Errors, result.Events = m.output, m.errors, m.events
	m.profile.Answers = m.Answers
	profile := m.profile // a copy, so that the machine's heap can go
	return result, &profile
}

// machine is the state of one run.
type machine struct {
	Options
	ctx context.Context
	Program
	functions map[*mir.Function]*function
	profile   Profile
	watching  bool // something must be told of each instruction that has run

	environment object // what env.set has stored
	lent        []loan // what events were given
	madeHandle  bool
	stored      map[*object]bool // what has been in an array or a map, while quirks are noted

	frames   []*frame
	depth    int
	site     *site   // of the call that is running
	scratch  []value // arguments and phi inputs in flight
	output   []byte
	errors   []byte
	events   []byte
	printed  int64
	nextPoll int64 // the step count at which to look at the limits again
	heap     heap
}

// function returns the run's tables for f, or nil for nil.
func (m *machine) function(f *mir.Function) *function {
	if f != nil && m.functions[f] == nil {
		m.functions[f] = &function{Function: f, position: m.positions[f]}
	}
	return m.functions[f]
}

// stop unwinds the interpreter when a run ends other than by returning.
type stop struct{ outcome.Outcome }

func (m *machine) run(entry *function) (result outcome.Outcome) {
	defer func() {
		r := recover()
		if r != nil {
			stopped, ok := r.(stop)
			if !ok {
				panic(r)
			}
			result = stopped.Outcome
			if m.madeHandle && result.Trap == outcome.TrapType {
				result = outcome.Outcome{End: outcome.Unsupported, Detail: "a handle, perhaps used as an int"}
			}
			if m.NoteQuirks && result.End == outcome.Trapped {
				m.noteTrap(result.Trap)
			}
			if result.End != outcome.Returned {
				result.Trace = m.trace()
			}
		}
	}()
	args := m.adopt(m.Arguments())
	returned := m.invoke(entry, args)
	if !m.KeepArguments {
		return outcome.Outcome{End: outcome.Returned, Value: export(returned), Left: m.left()}
	}
	all := export(value{typ: mir.TypeArray, object: &object{items: append(args, returned)}}).Contents.Items
	return outcome.Outcome{End: outcome.Returned, Value: all[len(args)], Arguments: all[:len(args)], Left: m.left()}
}

func halt(end outcome.End, detail string) { panic(stop{outcome.Outcome{End: end, Detail: detail}}) }

// unsupported ends the run at something that Hakorune has, or may have, and prepcheck does not model.
func unsupported(name string) value {
	panic(stop{outcome.Outcome{End: outcome.Unsupported, Detail: name}})
}

// trap ends the run. It has a result only so that callers can return it.
func trap(kind outcome.Trap, format string, args ...any) value {
	panic(stop{outcome.Outcome{End: outcome.Trapped, Trap: kind, Detail: fmt.Sprintf(format, args...)}})
}
