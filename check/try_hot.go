package check

import (
	"context"
	"slices"

	"github.com/prepcheck/prepcheck/internal/evidence/changes"
	"github.com/prepcheck/prepcheck/internal/evidence/trial"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// tryHotCalls makes the hot check on the loops that the program's run did not reach: those of a library, or behind a test of some input.
func (q *inquiry) tryHotCalls(ctx context.Context) error {
	r := q.r
	calls := idleCalls(r.After, r.AfterProfile)
	if len(calls) == 0 || r.Find(Missed) != nil {
		return nil
	}
	hot := idleHotFunctions(r.Before, r.BeforeProfile)
	hot = append(hot, idleHotFunctions(r.After, r.AfterProfile)...)
	if len(hot) == 0 {
		return nil
	}
	positions := r.After.ByName()
	for position, before := range r.Before.Functions {
		other, kept := positions[before.Name]
		if !kept || q.entry != nil && before != q.entry {
			continue
		}
		f := &changes.Function{Name: before.Name, Code: [2]*mir.Function{before, r.After.Functions[other]}, Position: [2]int{position, other}}
		err := q.showMissed(ctx, q.busyInputs(ctx, f, hot, calls))
		if err != nil {
			return err
		}
	}
	return nil
}

func (q *inquiry) busyInputs(ctx context.Context, f *changes.Function, hot []string, calls []trial.Call) []outcome.Input {
	r := q.r
	if q.entry == nil {
		if !slices.Contains(hot, f.Name) {
			return nil
		}
		return q.search.BusyFunction(ctx, f, calls)
	}
	if !r.isOwnRun() || !r.agreed || q.hasOneRun() {
		return nil
	}
	before, after := changes.Callable(r.Before, f.Code[changes.Before]), changes.Callable(r.After, f.Code[changes.After])
	if !slices.ContainsFunc(hot, func(name string) bool { return before[name] || after[name] }) {
		return nil
	}
	return q.search.BusyProgram(ctx, f, calls, r.Input, r.BeforeProfile.Steps)
}

// showMissed reports the first of the inputs on which a hot call stays generic.
func (q *inquiry) showMissed(ctx context.Context, inputs []outcome.Input) error {
	for _, input := range inputs {
		shown, err := q.again(ctx, q.on(input), Hot)
		if err != nil {
			return err
		}
		if len(shown.Findings) > 0 {
			q.r.More = append(q.r.More, shown)
			return nil
		}
	}
	return nil
}

// idleCalls lists the generic collection calls that a run did not repeat on ordinary arguments.
func idleCalls(m *mir.Module, profile *interp.Profile) []trial.Call {
	var calls []trial.Call
	for position, f := range m.Functions {
		for b, block := range f.Blocks {
			for i, in := range block.Instrs {
				if in.Op == mir.OpMethod && HasHelper(in) && profile.Functions[position].At(b, i).Ordinary <= 1 {
					calls = append(calls, trial.Call{Function: position, Block: b, Index: i})
				}
			}
		}
	}
	return calls
}

// idleHotFunctions names the functions in which such a call is eligible, and in a loop.
func idleHotFunctions(m *mir.Module, profile *interp.Profile) []string {
	var names []string
	var search *originSearch
	for _, call := range idleCalls(m, profile) {
		f := m.Functions[call.Function]
		if search == nil || search.Func != f {
			search = newOriginSearch(f)
		}
		if !search.Reachable(call.Block) || !search.inLoop(call.Block) {
			continue
		}
		receiver := f.Blocks[call.Block].Instrs[call.Index].Args[0]
		if search.comesOnlyFrom(receiver, mir.TypeArray) || search.comesOnlyFrom(receiver, mir.TypeMap) {
			names = append(names, f.Name)
		}
	}
	return slices.Compact(names)
}
