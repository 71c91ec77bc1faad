// Package prove shows that an optimized function does what its original does,
// on all inputs and for any number of trips round its loops.
//
// Each side is executed once, on terms. The original records its events: prints,
// calls, returns and the trips of loops. The optimized side must have the same
// ones, in the same order, with the same values and the same heap. A call is not
// looked into, so the modules mean the same once all their functions are proved.
//
// The package states the meaning of MIR anew. It shares no evaluation with the
// interpreter, and no analysis with the optimizer or the native back end.
package prove

import (
	"context"
	"fmt"
	"math"
	"sync"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/facts"
	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Options says what a proof may assume, and how much work it may take.
type Options struct {
	// Entry names the function in which the program starts, with any arguments; empty for the module's own.
	Entry string
	// Waive makes the optimized side's hot helpers behave like their methods in these respects, or lets it drop unused traps.
	Waive interp.Differences
	// Steps, unless 0, bounds the work on the whole pair. It counts the same on any machine.
	Steps int64
}

// The bounds on an attempt, for each instruction and in all. A function counts as minSize instructions more than it has.
const (
	stepsEach      = 500
	minSize        = 200
	maxSteps       = 5_000_000
	maxCoarseSteps = 25_000_000
)

// longFunction is the size past which the coarse attempt, which is the quicker, comes first.
const longFunction = 600

// Result is what became of one function.
type Result struct {
	Proved bool
	// Reason names the instruction and the fact that was lacking, or the limit that was reached.
	Reason string
	// Input is set if the solver found one on which the sides differ, and it was replayed.
	Input *outcome.Input
}

// Prover works on one pair of modules. It is not safe for concurrent use.
type Prover struct {
	Options
	before, after *side
	// obstacle is why no function can be proved, if there is such a reason.
	obstacle string
	work     int64
	hasWeak  bool
	models   map[string]model
	tables   map[*mir.Table]*term.Func

	// The original's facts, worked out when they are first needed.
	program, library func() *facts.Module
}

// New prepares to prove that after means what before does. An invalid module is never proved.
func New(before, after *mir.Module, options Options) *Prover {
	if options.Steps == 0 {
		options.Steps = math.MaxInt64
	}
	p := &Prover{
		Options: options, before: newSide(before, 0), after: newSide(after, options.Waive),
		hasWeak: usesWeak(before) || usesWeak(after), models: externModels, tables: map[*mir.Table]*term.Func{},
	}
	p.obstacle = p.findObstacle()
	if p.obstacle == "" && !p.hasWeak && options.Waive&interp.UnusedTrap != 0 {
		p.before = newSide(withoutDropped(before, p.after), 0)
	}
	p.program = sync.OnceValue(p.programFacts)
	p.library = sync.OnceValue(func() *facts.Module { return facts.OfLibrary(p.before.Dispatch) })
	return p
}

// Work is the number of steps so far, with the solver's share. A nil Prover has done none.
func (p *Prover) Work() int64 {
	if p == nil {
		return 0
	}
	return p.work
}

func (p *Prover) findObstacle() string {
	for _, m := range [2]*mir.Module{p.before.Module, p.after.Module} {
		err := mir.Validate(m)
		if err != nil {
			return "the MIR is invalid: " + err.Error()
		}
	}
	if p.before.boxText != p.after.boxText {
		return "only one side has a ConsoleBox of its own"
	}
	return ""
}

// entry returns the function in which the whole program starts, or nil for a library.
func (p *Prover) entry(s *side) *mir.Function {
	if p.Entry != "" {
		return s.functions[p.Entry]
	}
	return s.Module.Main()
}

// Prove tries to prove one of the original's functions, without a solver.
func (p *Prover) Prove(ctx context.Context, name string) Result {
	reason := p.whyNot(name)
	switch {
	case reason != "":
		return Result{Reason: reason}
	case p.after.functions[name] == nil:
		return Result{Proved: true} // whatever called it has changed, and has its own verdict
	}
	coarsely := sync.OnceValue(func() *stop { return p.carryOut(ctx, name, plan{coarse: true}) })
	if p.before.functions[name].Size() > longFunction && coarsely() == nil {
		return Result{Proved: true}
	}
	failure := p.carryOut(ctx, name, plan{})
	switch {
	case failure == nil, failure.outOfSteps && coarsely() == nil, !failure.outOfSteps && p.tryVariants(ctx, name, plan{}, failure):
		return Result{Proved: true}
	case failure.outOfSteps && !coarsely().isLimit:
		failure.reason += "; with fewer facts, " + coarsely().reason
	}
	return Result{Reason: failure.reason}
}

func (p *Prover) whyNot(name string) string {
	entry, newEntry := p.entry(p.before), p.entry(p.after)
	switch {
	case p.obstacle != "":
		return p.obstacle
	case p.before.functions[name] == nil:
		return "the original has no such function"
	case entry != nil && entry.Name == name && (newEntry == nil || newEntry.Name != name):
		return "it is no longer the entry"
	case entry == nil && p.after.functions[name] == nil:
		return "it is gone, and the module has no entry that would show it to be unused"
	case entry == nil && p.takesReceiverOnOneSide(name):
		return "it has another number of parameters, so a caller's method call passes it other arguments"
	case entry == nil && newEntry != nil:
		return fmt.Sprintf("the optimized module has an entry, %s, and the original has none", newEntry.Name)
	}
	return ""
}

// takesReceiverOnOneSide reports whether a box's function has become static, or has stopped being so.
func (p *Prover) takesReceiverOnOneSide(name string) bool {
	before, after := p.before.functions[name], p.after.functions[name]
	for _, served := range p.before.Symbols.Serves(before) {
		if (len(before.Params) == served.Argc) != (len(after.Params) == served.Argc) {
			return true
		}
	}
	return false
}
