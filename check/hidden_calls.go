package check

import (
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

// hiddenCalls finds the generic calls that do the work of the original's hot ones, but are not eligible or not in
// a loop: the optimizer has cast their receiver, unrolled them, or called other methods. Whatever their sites,
// the optimized program may run each method only as often as the original did outside its hot calls.
func (r *Result) hiddenCalls(after *Census) []corpus.Site {
	calls := slices.DeleteFunc(genericCalls(r.After, r.AfterProfile), func(c genericCall) bool { return after.missed[c.instr] })
	if len(calls) == 0 || !r.agreed && !r.Waived {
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
	excess, excessAt, wasHot := map[string]int64{}, map[place]int64{}, map[place]int64{}
	for _, c := range genericCalls(r.Before, r.BeforeProfile) {
		if before.missed[c.instr] {
			wasHot[placeOf(c)] += c.Runs
			continue
		}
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
		at := placeOf(c)
		if excessAt[at] > 0 && (excess[at.method] > 0 || excessAt[at] == wasHot[at]) {
			hidden, repeated = append(hidden, c.Site), repeated || c.Runs > 1 && excess[at.method] != 1
		}
	}
	// A few calls that run once each, such as a length before a loop, are not the loop's work.
	if !repeated && 2*missedRuns(hidden) <= missedRuns(before.Missed) {
		return nil
	}
	return hidden
}
