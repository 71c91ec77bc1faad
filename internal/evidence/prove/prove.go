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
	"slices"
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
	// Waive makes the optimized side's hot helpers behave like their methods in these respects.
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

	program, library       *facts.Module
	hasProgram, hasLibrary bool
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

// Changed lists the original's functions that need a proof: those that are written differently or are
// gone, and those that are written alike but may not mean the same, as names or declarations have changed.
func (p *Prover) Changed(ctx context.Context) []string {
	sameNames := p.before.allNames() == p.after.allNames() && p.before.Module.Equal(p.after.Module.Declarations)
	var changed []string
	for _, f := range p.before.Module.Functions {
		other := p.after.functions[f.Name]
		if other == nil || !sameBody(f, other) || !sameNames && !p.Prove(ctx, f.Name).Proved {
			changed = append(changed, f.Name)
		}
	}
	return changed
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
	case entry == nil && newEntry != nil:
		return fmt.Sprintf("the optimized module has an entry, %s, and the original has none", newEntry.Name)
	}
	return ""
}

// maxUnsureTrips is how often a loop that has no partner may go round, after a trip that could have been its last.
const maxUnsureTrips = 4

// tryVariants reports whether a plan that has failed succeeds with finer types, calls inlined, or loops unrolled.
func (p *Prover) tryVariants(ctx context.Context, name string, pl plan, failure *stop) bool {
	succeeds := func(variant plan) bool { return !pl.solving.isOver() && p.carryOut(ctx, name, variant) == nil }
	if failure.mayBeFiner && pl.solving == nil && succeeds(plan{fine: true}) {
		return true
	}
	if p.hasWeak { // which can tell one call from another, and one trip from the next
		return false
	}
	uneven, isTooDeep := p.unevenCalls(name), false
	if len(uneven) > 0 {
		pl.inlines = func(s *side, callee *mir.Function) bool {
			isTooDeep = isTooDeep || uneven[callee.Name] && !s.staysShallow(name, callee)
			return uneven[callee.Name] && s.staysShallow(name, callee)
		}
		all := plan{solving: pl.solving, inlines: func(s *side, callee *mir.Function) bool { return s.staysShallow(name, callee) }}
		if succeeds(pl) || succeeds(all) {
			return true
		}
	}
	if isTooDeep {
		failure.reason += "; a call is not inlined, as recursion could reach the limit on nested calls"
	}
	hasLoops := p.before.shapeOf(p.before.functions[name]).hasLoops || p.after.shapeOf(p.after.functions[name]).hasLoops
	pl.trips = maxUnsureTrips
	return hasLoops && succeeds(pl)
}

// factsFor returns the facts of the program's own runs if they can reach f, and else those of any call.
func (p *Prover) factsFor(f *mir.Function) *facts.Module {
	entry := p.entry(p.before)
	if !p.hasProgram && entry != nil {
		p.hasProgram, p.program = true, p.programFacts(entry)
	}
	if p.program.Covers(f) {
		return p.program
	}
	if !p.hasLibrary {
		p.hasLibrary, p.library = true, facts.OfLibrary(p.before.Dispatch)
	}
	return p.library
}

// programFacts takes the entry's argument to be what Hakorune gives it, a command line. But an entry that reads other
// parameters, or only ends well on other arguments, is written for those, and would else be proved whatever was done to it.
func (p *Prover) programFacts(entry *mir.Function) *facts.Module {
	if p.Entry != "" || len(entry.Params) == 0 || readsAny(entry, entry.Params[1:]) {
		return facts.OfProgram(p.before.Dispatch, entry, false)
	}
	ofCommandLine := facts.OfProgram(p.before.Dispatch, entry, true)
	if !readsAny(entry, entry.Params) || p.mayEndWell(entry, ofCommandLine) {
		return ofCommandLine
	}
	ofAnything := facts.OfProgram(p.before.Dispatch, entry, false)
	if p.mayEndWell(entry, ofAnything) {
		return ofAnything
	}
	return ofCommandLine
}

func readsAny(f *mir.Function, values []mir.Value) bool {
	for _, in := range f.Instrs() {
		if slices.ContainsFunc(in.Reads(), func(v mir.Value) bool { return slices.Contains(values, v) }) {
			return true
		}
	}
	return false
}

func (p *Prover) mayEndWell(entry *mir.Function, given *facts.Module) bool {
	a := p.newAttempt(context.Background(), plan{}, given, entry, entry)
	stopped := a.guarded(func() { a.lead(entry) })
	return stopped != nil || slices.ContainsFunc(a.events, func(e *event) bool { return e.label == returning || e.label == exiting })
}
