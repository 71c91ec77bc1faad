package speculate

import (
	"github.com/prepcheck/prepcheck/internal/ssa"
	"github.com/prepcheck/prepcheck/internal/typeflow"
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
	for _, f := range analysis.Functions {
		if f.Called {
			callMethodsDirectly(f, analysis)
		}
	}
	for range InlineDepth {
		leaves := map[string]*mir.Function{}
		for _, f := range m.Functions {
			if isSmallLeaf(f, analysis) {
				leaves[f.Name] = f
			}
		}
		for _, f := range m.Functions {
			if leaves[f.Name] == nil {
				inlineLeaves(f, leaves)
			}
		}
	}
}

// callMethodsDirectly turns a method call on a box of one known type into a call of its function.
func callMethodsDirectly(f *typeflow.Function, analysis *typeflow.Analysis) {
	for _, in := range f.Reached() {
		if in.Op != mir.OpMethod || f.Types(in.Args[0]) != mir.Boxes {
			continue
		}
		if box, only := analysis.OnlyBox(f.Fact(in.Args[0]).Sites); only {
			if name := mir.MethodFunction(box, in.Name, len(in.Args)-1); analysis.Named(name) != nil {
				*in = mir.Instr{Op: mir.OpCall, Dst: in.Dst, Name: name, Args: in.Args}
			}
		}
	}
}

func isSmallLeaf(f *mir.Function, analysis *typeflow.Analysis) bool {
	returns := false
	for _, in := range f.Instrs() {
		if in.Op == mir.OpMethod && analysis.HasVersions(in) || in.Op == mir.OpCall && analysis.Named(in.Name) != nil {
			return false
		}
		returns = returns || in.Op == mir.OpRet
	}
	return returns && f.Size() <= largestInlined && !mir.IsPrint(f.Name)
}

func inlineLeaves(f *mir.Function, leaves map[string]*mir.Function) {
	size, before := f.Size(), len(f.Blocks)
	ssa.Expand(f, mir.NewFlow(f).Order, func(b *mir.Builder, _ int, in *mir.Instr) bool {
		callee := leaves[in.Name]
		if in.Op != mir.OpCall || callee == nil || size > largestCaller {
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
