// Package trial tries changed functions: it calls both sides on many inputs, and looks for one that tells them apart.
//
// Inputs start from the arguments seen in the program's run and from what the code does with each parameter.
// One that reaches new code is kept and mutated, with the operands of its comparisons as hints. Changed code that
// no input reaches is then run by forcing the branches that lead to it, alike on both sides. All of it is
// bounded by counts of steps and seeded by names, so a check gives the same result every time.
package trial

import (
	"cmp"
	"context"
	"math/bits"

	"github.com/prepcheck/prepcheck/internal/evidence/changes"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Reach says how a changed step was got through, in a run on which both sides agreed.
type Reach uint8

// The ways, the best last.
const (
	Unreached Reach = iota
	ByTrial
	ByProgram
)

// Search holds what the trials on one pair of modules have shown so far.
type Search struct {
	modules  [2]*mir.Module
	programs [2]*interp.Program
	options  interp.Options
	waive    interp.Differences
	usage    *usage

	changed []*changes.Function
	// names holds those of the functions that only one side has.
	names []string
	reach map[*changes.Function][]Reach
	// seen holds some arguments that the program gave each function, by its position.
	seen map[int][][]outcome.Value
}

// NewSearch starts a search. options gives the entry and the limits; the helpers may differ as waive says.
func NewSearch(before, after *mir.Module, changed []*changes.Function, options interp.Options, waive interp.Differences) *Search {
	s := &Search{
		modules: [2]*mir.Module{before, after}, programs: [2]*interp.Program{interp.Load(before), interp.Load(after)},
		options: options, waive: waive, usage: newUsage(before),
		reach: map[*changes.Function][]Reach{}, seen: map[int][][]outcome.Value{},
	}
	for _, f := range changed {
		if f.Code[changes.Before] == nil || f.Code[changes.After] == nil {
			s.names = append(s.names, changes.PlainName(f.Name))
		}
		if len(f.Sites) > 0 {
			s.changed, s.reach[f] = append(s.changed, f), make([]Reach, len(f.Sites))
		}
	}
	return s
}

// Reach says how each of a function's Sites has been reached.
func (s *Search) Reach(f *changes.Function) []Reach { return s.reach[f] }

// Credit records the changed steps that two runs which agree have passed.
func (s *Search) Credit(how Reach, profiles [2]*interp.Profile) {
	for _, f := range s.changed {
		entered := func(side changes.Side) bool {
			return f.Code[side] != nil && profiles[side].Functions[f.Position[side]].Entered()
		}
		if !entered(changes.Before) && !entered(changes.After) {
			continue
		}
		reach := s.reach[f]
		for i, site := range f.Sites {
			if reach[i] < how && site.Passed(&profiles[site.Side].Functions[f.Position[site.Side]]) {
				reach[i] = how
			}
		}
	}
}

// Watch runs the start of the original again, for the arguments that its functions get.
func (s *Search) Watch(ctx context.Context, input outcome.Input) {
	const watchedSteps, mostKept, mostValues = 2_000_000, 8, 2000
	calls := make([]uint, len(s.modules[changes.Before].Functions))
	options := s.optionsFor(input, watchedSteps)
	options.Called = func(function int, args func(int) ([]outcome.Value, bool)) {
		calls[function]++
		if bits.OnesCount(calls[function]) > 1 || calls[function] >= 1<<mostKept { // the 1st, 2nd, 4th and so on
			return
		}
		values, small := args(mostValues)
		params := len(s.modules[changes.Before].Functions[function].Params)
		if small {
			s.seen[function] = append(s.seen[function], append(values, make([]outcome.Value, params)...)[:params])
		}
	}
	s.programs[changes.Before].Run(ctx, options)
}

func (s *Search) optionsFor(input outcome.Input, steps int64) interp.Options {
	const mostBytes = 64 << 20
	options := interp.Options{Setup: s.options.With(input), KeepArguments: input.Entry != ""}
	options.Limits.Steps = min(steps, cmp.Or(options.Limits.Steps, steps))
	options.Limits.Memory = min(mostBytes, cmp.Or(options.Limits.Memory, mostBytes))
	return options
}

// Found is what a trial came to.
type Found struct {
	Tries int
	// Differing holds a few inputs on which the sides seem to differ. They were run under lower limits than a check's.
	Differing []outcome.Input
	// Forced, if set, says how they differ once branches are forced. No input is known to go that way.
	Forced string
}

// Program tries the entry on other command lines, environments and answers. steps is what its first run took.
func (s *Search) Program(ctx context.Context, entry *mir.Function, start outcome.Input, steps int64) Found {
	t := s.newTrial(ctx, entry, nil)
	t.mostDiffering = 1
	t.tryProgram(start, steps)
	return t.Found
}

func (t *trial) tryProgram(start outcome.Input, steps int64) {
	t.steps, t.credit = max(t.steps, 2*steps), ByProgram
	for _, f := range t.modules[changes.Before].Functions {
		t.rememberConstants(f)
	}
	start.Args = outcome.Setup{Args: start.Args}.Arguments()
	t.try(start)
	t.explore(true)
	t.sweep(true)
}

// Plan says how far to go with a function.
type Plan struct {
	// AnyTypes tries arguments of all types, even if those that the program passes reach all the changed code.
	AnyTypes bool
	// Differences is the number of differing inputs that are wanted. With one, the trial ends at the first.
	Differences int
}

// Function tries one function, which both sides have, by calling it directly.
func (s *Search) Function(ctx context.Context, f *changes.Function, plan Plan) Found {
	t := s.newTrial(ctx, f.Code[changes.Before], f)
	t.tryFunction(plan)
	return t.Found
}

func (t *trial) tryFunction(plan Plan) {
	f := t.target
	t.mostDiffering = plan.Differences
	seen := t.seen[f.Position[changes.Before]]
	for _, args := range seen {
		for _, slot := range newEditable(outcome.Input{Args: args}).slots {
			t.remember(slot.Const)
		}
		t.try(outcome.Input{Entry: f.Name, Args: args})
	}
	if len(seen) > 0 {
		t.explore(true)
		t.sweep(true)
		if !plan.AnyTypes {
			t.force()
		}
	}
	if len(seen) == 0 || plan.AnyTypes || t.hasUnreached() {
		t.explore(false)
		t.sweep(false)
		t.force()
	}
}

// Force runs the entry's changed code that no input has reached.
func (s *Search) Force(ctx context.Context, entry *changes.Function, start outcome.Input, steps int64) Found {
	t := s.newTrial(ctx, entry.Code[changes.Before], entry)
	t.steps, t.mostDiffering = max(t.steps, 2*steps), 1
	start.Args = outcome.Setup{Args: start.Args}.Arguments()
	t.try(start)
	t.force()
	return t.Found
}
