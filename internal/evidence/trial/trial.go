package trial

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/internal/evidence/changes"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// The bounds of one trial.
const (
	// It makes leastTries even if all changed code is reached, and goes on for patience after each that reaches new code.
	leastTries, patience, mostTries = 200, 400, 3000
	stepsPerTry                     = 20_000
	// stepsPerPhase bounds each search, and the forcing.
	stepsPerPhase = 2_000_000
)

// trial is the search for inputs of one function.
type trial struct {
	*Search
	*drawer
	Found
	ctx      context.Context
	function *mir.Function
	target   *changes.Function // nil if all changed code is the target
	credit   Reach

	steps, spent  int64
	mostDiffering int
	kinds         map[string]bool // of the differences so far
	kept          []*candidate
	covered       map[feature]bool
	last          *candidate // that was tried
	busiest       []busiest
	ended         bool // some run of the original has come to its end
}

// feature is something that a run did: it got so far in a block, took these arms of its branch, or had these answers from a test or a lookup.
type feature struct {
	side            changes.Side
	function, block int
	progress        int
}

func (s *Search) newTrial(ctx context.Context, f *mir.Function, target *changes.Function) *trial {
	t := &trial{
		Search: s, drawer: newDrawer(s.usage, f.Name), ctx: ctx, function: f, target: target, credit: ByTrial,
		steps: stepsPerTry + 4*int64(f.Size()), kinds: map[string]bool{}, covered: map[feature]bool{},
	}
	t.rememberChanges()
	t.rememberConstants(f)
	if target != nil {
		t.rememberConstants(target.Code[changes.After])
	}
	return t
}

// rememberChanges puts first in the pool what leads to a changed entry of a table, or to a function that only one side has.
func (t *trial) rememberChanges() {
	const mostNames = 4
	for _, f := range t.changed {
		for _, entry := range f.Entries {
			t.remember(mir.Int(int64(entry.Index)))
		}
	}
	if !t.modules[changes.Before].HasOp(mir.OpCallValue) {
		return
	}
	for _, name := range t.names[:min(len(t.names), mostNames)] {
		t.remember(mir.String(name))
		for _, in := range t.function.Instrs() {
			if in.Op == mir.OpConst && in.Const.Type == mir.TypeString { // the name may be joined from this and an input
				t.remember(mir.String(strings.TrimPrefix(name, in.Const.Text)))
				t.remember(mir.String(strings.TrimSuffix(name, in.Const.Text)))
			}
		}
	}
}

func (t *trial) rememberConstants(f *mir.Function) {
	for _, in := range f.Instrs() {
		if in.Op == mir.OpConst {
			t.remember(in.Const)
		}
	}
}

func (t *trial) hasUnreached() bool {
	if t.target != nil {
		return slices.Contains(t.reach[t.target], Unreached)
	}
	return slices.ContainsFunc(t.changed, func(f *changes.Function) bool { return slices.Min(t.reach[f]) < ByProgram })
}

func (t *trial) isOver() bool {
	return t.ctx.Err() != nil || t.mostDiffering == 1 && len(t.Differing) > 0
}

// hasChoices reports whether another input could make a difference.
func (t *trial) hasChoices() bool {
	return len(t.function.Params) > 0 || len(t.kept) == 0 || len(t.kept[0].variables) > 0 || len(t.kept[0].Answers) > 0
}

// explore tries inputs for as long as that pays. keepTypes stays with the types of those that were tried so far.
func (t *trial) explore(keepTypes bool) {
	const leastCostlyTries, longer = 8, 100
	t.spent = 0
	for tries, lastNew := 0, 0; tries < mostTries && t.hasChoices() && !t.isOver(); tries++ {
		if tries >= leastTries && (tries > lastNew+patience || !t.hasUnreached()) {
			return
		}
		if t.spent > stepsPerPhase && tries >= leastCostlyTries {
			break
		}
		var input outcome.Input
		switch {
		case len(t.kept) > 0 && (keepTypes || !t.oneIn(3)):
			input = t.mutate(t.kept[max(t.IntN(len(t.kept)), t.IntN(len(t.kept)))], keepTypes) // the later ones got further
		case keepTypes:
			return
		default:
			input = t.fresh()
		}
		if t.try(input) {
			lastNew = tries
		}
	}
	if !t.ended && len(t.kept) > 0 && t.steps < stepsPerPhase && !t.isOver() { // perhaps it just takes long
		t.steps *= longer
		t.try(t.kept[0].Input)
		t.explore(keepTypes)
	}
}

func (t *trial) fresh() outcome.Input {
	input := outcome.Input{Entry: t.function.Name, Args: make([]outcome.Value, len(t.function.Params))}
	for position := range input.Args {
		input.Args[position] = t.argument(t.function, position)
		earlier := input.Args[t.IntN(position+1)]
		if earlier.Contents != nil && t.oneIn(4) {
			input.Args[position] = earlier
		}
	}
	return input
}

// try runs both sides on an input, and keeps it if it does something new.
func (t *trial) try(input outcome.Input) bool {
	c := &candidate{Input: input}
	t.last = c
	options := t.optionsFor(input, t.steps)
	options.Invent, options.Compared = t.inventor(), t.noteComparisons(c)
	expected, before := t.run(changes.Before, options)
	c.Answers, c.variables = before.Answers, before.Variables
	t.Tries++
	isNew := t.cover(changes.Before, before)
	t.ended = t.ended || expected.Conclusive()
	if expected.Conclusive() {
		options = t.optionsFor(c.Input, longerThan(before))
		options.Compared = t.noteComparisons(c) // a test that the optimizer has added is a hint too
		actual, after, agrees := t.runToAgree(changes.After, &expected, func() interp.Options { return options })
		isNew = t.cover(changes.After, after) || isNew
		t.judge(c.Input, &expected, &actual, [2]*interp.Profile{before, after}, agrees)
	}
	if isNew || len(t.kept) == 0 {
		t.kept = append(t.kept, c)
	}
	return isNew
}

// longerThan is the number of steps that the other side gets.
func longerThan(p *interp.Profile) int64 { return 10*p.Steps + stepsPerTry }

func (t *trial) run(side changes.Side, options interp.Options) (outcome.Outcome, *interp.Profile) {
	ran, profile := t.programs[side].Run(t.ctx, options)
	t.spent += profile.Steps + int64(t.function.Size()+len(profile.Functions)) // preparing a run costs too
	return ran, profile
}

// runToAgree runs a side; and if that differs, again with the waivers.
func (t *trial) runToAgree(side changes.Side, other *outcome.Outcome, options func() interp.Options) (outcome.Outcome, *interp.Profile, bool) {
	ran, profile := t.run(side, options())
	if t.waive != 0 && !outcome.Equivalent(other, &ran) {
		waived := options()
		waived.Waive = t.waive
		ran, profile = t.run(side, waived)
	}
	return ran, profile, outcome.Equivalent(other, &ran)
}

func (t *trial) judge(input outcome.Input, expected, actual *outcome.Outcome, profiles [2]*interp.Profile, agrees bool) {
	if agrees {
		t.Credit(t.credit, profiles)
		t.noteCalls(input, profiles[changes.After])
		return
	}
	// Inputs of other types may show another fault, so each mix of types and endings is kept once.
	kind := fmt.Sprint(expected.End, actual.End)
	for _, arg := range input.Args {
		kind += arg.Type.String()
	}
	if !t.kinds[kind] && len(t.Differing) < t.mostDiffering && t.ctx.Err() == nil {
		t.kinds[kind], t.Differing = true, append(t.Differing, input)
	}
}

// noteComparisons keeps a sample of the unequal operands, as hints for the candidate's mutations.
func (t *trial) noteComparisons(c *candidate) func(a, b mir.Const) {
	const mostHints = 24
	count := 0
	return func(a, b mir.Const) {
		if a == b || a.Type != b.Type || !a.Type.Set().Within(mir.Numbers|mir.Strings) {
			return
		}
		count++
		if len(c.compared) < mostHints {
			c.compared = append(c.compared, [2]mir.Const{a, b})
			if a.Type == mir.TypeString {
				t.remember(b)
			}
		} else if t.IntN(count) < mostHints {
			c.compared[t.IntN(mostHints)] = [2]mir.Const{a, b}
		}
	}
}

// cover records a run's features, and reports whether any is new.
func (t *trial) cover(side changes.Side, profile *interp.Profile) bool {
	known := len(t.covered)
	for position := range profile.Functions {
		ran, f := &profile.Functions[position], t.modules[side].Functions[position]
		if !ran.Entered() || side == changes.After && f.Name != t.function.Name {
			continue
		}
		for b, block := range f.Blocks {
			if ran.At(b, 0).Runs == 0 {
				continue
			}
			last := len(block.Instrs) - 1
			for ran.At(b, last).Runs == 0 {
				last--
			}
			for i, in := range block.Instrs[:last] {
				if in.Op == mir.OpCompare || in.Op == mir.OpMethod {
					t.covered[feature{side, position, b, -(i<<2 | int(ran.At(b, i).Gave))}] = true
				}
			}
			repeated := min(ran.At(b, 0).Runs, 3)
			t.covered[feature{side, position, b, last<<4 | int(ran.At(b, last).Arms)<<2 | int(repeated)}] = true
		}
	}
	return len(t.covered) > known
}
