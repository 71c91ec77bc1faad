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
	direct := map[*mir.Instr]*mir.Function{} // the calls that always reach one function
	for _, f := range analysis.Functions {
		if !f.Called {
			continue
		}
		for _, in := range f.Reached() {
			callMethodDirectly(f, in, analysis)
			callee := analysis.Callee(in)
			if callee != nil && len(f.Overriders(in)) == 0 {
				direct[in] = callee.Func
			}
		}
	}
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

// callMethodDirectly turns a method call on a box of one known type into a call of its function.
func callMethodDirectly(f *typeflow.Function, in *mir.Instr, analysis *typeflow.Analysis) {
	if in.Op != mir.OpMethod || f.Types(in.Args[0]) != mir.Boxes {
		return
	}
	box, only := analysis.OnlyBox(f.Fact(in.Args[0]).Sites)
	own, getsReceiver := analysis.Symbols.Method(box, in.Signature())
	if !only || own == nil {
		return
	}
	call := &mir.Instr{Op: mir.OpCall, Dst: in.Dst, Name: own.Name, Args: in.Args}
	if !getsReceiver {
		call.Args = in.Args[1:]
	}
	if analysis.Symbols.Callee(call).Function == own && len(f.Overriders(call)) == 0 {
		*in = *call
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

func inlineLeaves(f *mir.Function, direct map[*mir.Instr]*mir.Function, leaves map[*mir.Function]bool) {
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
