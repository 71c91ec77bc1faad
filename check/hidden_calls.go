package check

import (
	"iter"
	"slices"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
)

// genericCall is a method call that ran on an array or a map.
type genericCall struct {
	corpus.Site
	instr *mir.Instr
	// result is the id of its value, or -1.
	result int64
}

// genericCalls lists those of a run. Of a method that has a helper, only the runs on ordinary arguments count.
func genericCalls(m *mir.Module, profile *interp.Profile) []genericCall {
	var calls []genericCall
	for position, f := range m.Functions {
		for b, block := range f.Blocks {
			for i, in := range block.Instrs {
				if in.Op != mir.OpMethod {
					continue
				}
				ran := profile.Functions[position].At(b, i)
				runs := ran.Ordinary
				if ran.Collection == 0 && ran.Receivers.Has(mir.Collections) {
					runs = ran.Runs
				}
				if runs == 0 {
					continue
				}
				call := genericCall{instr: in, result: -1, Site: corpus.Site{
					Function: f.Name, Block: f.BlockID(block.Label), Box: f.ValueID(in.Args[0]), Method: in.Name,
					Receiver: (ran.Receivers & mir.Collections).String(), Runs: runs,
				}}
				if in.Dst != mir.NoValue {
					call.result = f.ValueID(in.Dst)
				}
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// mayHideCalls is a quick test that spares most programs the census of the original. Nothing is hidden if each
// generic call is one of the original's that has no helper, in the same function, and ran no more often.
func (r *Result) mayHideCalls() bool {
	type callOf struct{ function, method string }
	excess := map[callOf]int64{}
	for position, f := range r.After.Functions {
		for in, ran := range methodRuns(f, &r.AfterProfile.Functions[position]) {
			mayBeHot := helperAccess(in.Name) != mir.NoAccess
			if ran.Ordinary > 0 || mayBeHot && ran.Collection == 0 {
				return true
			}
			if ran.Collection == 0 {
				excess[callOf{f.Name, in.Name}] += ran.Runs
			}
		}
	}
	for position, f := range r.Before.Functions {
		for in, ran := range methodRuns(f, &r.BeforeProfile.Functions[position]) {
			if ran.Collection == 0 {
				excess[callOf{f.Name, in.Name}] -= ran.Runs
			}
		}
	}
	for _, runs := range excess {
		if runs > 0 {
			return true
		}
	}
	return false
}

// methodRuns yields the method calls of a function that ran on an array or a map.
func methodRuns(f *mir.Function, profile *interp.FunctionProfile) iter.Seq2[*mir.Instr, interp.Site] {
	return func(yield func(*mir.Instr, interp.Site) bool) {
		for b, block := range f.Blocks {
			for i, in := range block.Instrs {
				if in.Op != mir.OpMethod {
					continue
				}
				ran := profile.At(b, i)
				if ran.Receivers.Has(mir.Collections) && !yield(in, ran) {
					return
				}
			}
		}
	}
}

// hiddenCalls finds the generic calls that do the work of the original's hot ones, but are not eligible or not in
// a loop: the optimizer has cast their receiver, unrolled them, or called other methods. Whatever their sites,
// the optimized program may run each method only as often as the original did outside its hot calls.
func (r *Result) hiddenCalls(after *Census) []corpus.Site {
	if !r.agreed && !r.Waived || !r.mayHideCalls() {
		return nil
	}
	calls := slices.DeleteFunc(genericCalls(r.After, r.AfterProfile), func(c genericCall) bool { return after.missed[c.instr] })
	if len(calls) == 0 {
		return nil
	}
	before := takeCensus(r.Before, r.BeforeProfile, false)
	if len(before.Missed) == 0 {
		return nil
	}
	// What the optimizer has saved elsewhere must not cover for a hot call that is still in its place.
	type place struct {
		function, method string
		block, result    int64
	}
	placeOf := func(c genericCall) place { return place{c.Function, methodShape(c.Method), c.Block, c.result} }
	// But a call that was not hot may have come to that place, as when two blocks are merged. It is known by its receiver.
	receiverOf := func(c genericCall) place { return place{c.Function, methodShape(c.Method), -1, c.Box} }
	onCold, onHot := map[place]bool{}, map[place]bool{}
	excess, excessAt, wasHot := map[string]int64{}, map[place]int64{}, map[place]int64{}
	for _, c := range genericCalls(r.Before, r.BeforeProfile) {
		if before.missed[c.instr] {
			wasHot[placeOf(c)] += c.Runs
			onHot[receiverOf(c)] = true
			continue
		}
		onCold[receiverOf(c)] = true
		excess[methodShape(c.Method)] -= c.Runs
		excessAt[placeOf(c)] -= c.Runs
	}
	for _, c := range calls {
		excess[methodShape(c.Method)] += c.Runs
		excessAt[placeOf(c)] += c.Runs
	}
	var hidden []corpus.Site
	repeated := false
	for _, c := range calls {
		at, wasCold := placeOf(c), onCold[receiverOf(c)] && !onHot[receiverOf(c)]
		if excessAt[at] > 0 && (excess[at.method] > 0 || excessAt[at] == wasHot[at] && !wasCold) {
			hidden, repeated = append(hidden, c.Site), repeated || c.Runs > 1 && excess[at.method] != 1
		}
	}
	// A few calls that run once each, such as a length before a loop, are not the loop's work.
	if !repeated && 2*missedRuns(hidden) <= missedRuns(before.Missed) {
		return nil
	}
	return hidden
}
