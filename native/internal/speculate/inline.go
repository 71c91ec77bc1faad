package speculate

import (
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
)

// Small enough to inline, and to be inlined into.
const (
	largestInlined = 200
	largestCaller  = 2500
)

// inlineCalls copies small functions that call no other into their callers,
// so that their accesses to arrays become part of the caller's loops.
func inlineCalls(m *mir.Module, analysis *typeflow.Analysis) {
	direct := findDirectCalls(analysis)
	for range InlineDepth {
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

func isSmallLeaf(f *mir.Function, analysis *typeflow.Analysis) bool {
	returns := false
	for _, in := range f.Instrs() {
		if in.Op == mir.OpMethod && analysis.HasVersions(in) || analysis.Callee(in) != nil {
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
