package speculate

import (
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
)

// Small enough to inline, and to be inlined into.
const (
	largestInlined   = 200
	largestCaller    = 2500
	largestRecursive = 60
)

// How deep calls are inlined: those of other functions, and a function's of itself.
const leafRounds, selfRounds = 3, 2

// inlineCalls copies small functions that call no other into their callers,
// so that their accesses to arrays become part of the caller's loops.
func inlineCalls(m *mir.Module, direct directCalls, analysis *typeflow.Analysis) {
	for range leafRounds {
		leaves := map[*mir.Function]bool{}
		for _, f := range m.Functions {
			leaves[f] = isSmallLeaf(f, analysis)
		}
		for _, f := range m.Functions {
			if !leaves[f] {
				inlineLeaves(f, direct, leaves)
			}
		}
	}
}

func inlineRecursions(m *mir.Module, direct directCalls, analysis *typeflow.Analysis) {
	for _, f := range m.Functions {
		if isSmallRecursion(f, direct, analysis) {
			inlineSelf(f, analysis)
		}
	}
}

// isSmallRecursion reports whether f calls itself more than once, calls nothing else, and has no loop.
func isSmallRecursion(f *mir.Function, direct directCalls, analysis *typeflow.Analysis) bool {
	calls, returns := 0, false
	for _, in := range f.Instrs() {
		if direct[in] == f {
			calls++
		} else if mayCall(in, analysis) {
			return false
		}
		returns = returns || in.Op == mir.OpRet
	}
	return calls > 1 && returns && f.Size() <= largestRecursive && len(mir.NewFlow(f).Loops().Loops) == 0
}

// inlineSelf saves most of the calls of a recursion that branches, as most of them end at once.
func inlineSelf(f *mir.Function, analysis *typeflow.Analysis) {
	body := f.Clone()
	for round := 1; round <= selfRounds && f.Size() <= largestInlined; round++ {
		for _, in := range body.Instrs() {
			if analysis.Callee(in) != nil {
				in.Const = mir.Int(int64(round)) // for CallsInlined
			}
		}
		ssa.Expand(f, mir.NewFlow(f).Order, func(b *mir.Builder, _ int, in *mir.Instr) bool {
			if analysis.Callee(in) == nil {
				return false
			}
			ssa.Inline(b, body, in.Dst, in.Args)
			return true
		})
		ssa.Tidy(f)
	}
}

func mayCall(in *mir.Instr, analysis *typeflow.Analysis) bool {
	return in.Op == mir.OpMethod && analysis.HasVersions(in) || analysis.Callee(in) != nil
}

func isSmallLeaf(f *mir.Function, analysis *typeflow.Analysis) bool {
	returns := false
	for _, in := range f.Instrs() {
		if mayCall(in, analysis) {
			return false
		}
		returns = returns || in.Op == mir.OpRet
	}
	return returns && f.Size()+len(f.Params) <= largestInlined
}

func inlineLeaves(f *mir.Function, direct directCalls, leaves map[*mir.Function]bool) {
	size, before := f.Size(), len(f.Blocks)
	ssa.Expand(f, mir.NewFlow(f).Order, func(b *mir.Builder, _ int, in *mir.Instr) bool {
		callee := direct[in]
		if !leaves[callee] || size > largestCaller {
			return false
		}
		size += callee.Size()
		ssa.Inline(b, callee, in.Dst, in.Args)
		return true
	})
	if len(f.Blocks) > before {
		ssa.Tidy(f)
	}
}
