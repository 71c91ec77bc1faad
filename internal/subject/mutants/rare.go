package mutants

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// rareBugs are right on nearly all the programs that they change, as the bugs that compilers ship are.
var rareBugs = []Mutant{
	{Name: "negate-quotient", Area: "rare", About: "-(x / c) is x / -c, also for the least int",
		Rewrite: eachInstr(negateQuotient)},
	{Name: "branch-on-bitnot", Area: "rare", About: "a branch on bitnot x goes the other way than one on x",
		Rewrite: eachInstr(func(info *ssa.Info, _ *mir.Builder, in *mir.Instr) {
			if in.Op == mir.OpBranch && info.Source(in.Args[0]).Operator == mir.BitNot {
				in.Args[0] = info.Source(in.Args[0]).Args[0]
				slices.Reverse(in.Labels)
			}
		})},
	{Name: "key-survives-delete", Area: "rare", About: "a constant key that was stored is still there after a computed one is deleted",
		Rewrite: eachFunction(keySurvivesDelete)},
	{Name: "counter-never-wraps", Area: "rare", About: "a counter that goes up by one is never below its start, even under <=",
		Rewrite: eachFunction(counterNeverWraps)},
	{Name: "recursion-keeps-arguments", Area: "rare", About: "a parameter keeps its constant if a recursive call passes it any parameter",
		Rewrite: recursionKeepsArguments},
}

func negateQuotient(info *ssa.Info, b *mir.Builder, in *mir.Instr) {
	if in.Operator != mir.Neg || info.Source(in.Args[0]).Operator != mir.Div {
		return
	}
	quotient := info.Source(in.Args[0])
	divisor, isKnown := info.Int(quotient.Args[1])
	if isKnown && (divisor > 1 || divisor < -1) {
		*in = mir.Instr{Op: mir.OpBinop, Operator: mir.Div, Dst: in.Dst, Args: []mir.Value{quotient.Args[0], b.Int(-divisor)}}
	}
}

func keySurvivesDelete(info *ssa.Info) {
	isConstant := func(v mir.Value) bool { return info.Source(v).Op == mir.OpConst }
	for _, block := range info.Func.Blocks {
		var stores []*mir.Instr
		for _, in := range block.Instrs {
			isStoredBy := func(store *mir.Instr) bool { return slices.EqualFunc(store.Args[:2], in.Args, info.Same) }
			switch {
			case isMethod(in, "set", 2) && isConstant(in.Args[1]):
				stores = append(stores, in)
			case isMethod(in, "has", 1) && in.Dst != mir.NoValue && slices.ContainsFunc(stores, isStoredBy):
				ssa.BecomeConst(in, mir.Bool(true))
			case isMethod(in, "set", 2) || isMethod(in, "delete", 1) && !isConstant(in.Args[1]):
			case changes(in):
				stores = nil
			}
		}
	}
}

func counterNeverWraps(info *ssa.Info) {
	for _, loop := range info.Loops().Loops {
		counter, found := info.CounterOf(loop)
		if !found || counter.Step != 1 {
			continue
		}
		for _, in := range info.Reached() {
			isOfStart := in.Op == mir.OpCompare && in.Args[0] == counter.Phi.Dst && info.Same(in.Args[1], counter.Start)
			if isOfStart && (in.Operator == mir.Lt || in.Operator == mir.Ge) {
				ssa.BecomeConst(in, mir.Bool(in.Operator == mir.Ge))
			}
		}
	}
}

func recursionKeepsArguments(m *mir.Module) {
	for _, f := range m.Functions {
		for at, param := range f.Params {
			c, isConstant := onlyArgument(m, f, at)
			if !isConstant {
				continue
			}
			constant := &mir.Instr{Op: mir.OpConst, Dst: param, Const: c}
			f.Params[at] = f.NewValue()
			f.Blocks[0].Instrs = slices.Insert(f.Blocks[0].Instrs, 0, constant)
			break
		}
	}
}

// onlyArgument returns the constant that the other functions pass to a recursive one, if its own calls pass a parameter there.
func onlyArgument(m *mir.Module, f *mir.Function, at int) (only mir.Const, ok bool) {
	var constants []mir.Const
	recurs := false
	for _, caller := range m.Functions {
		info := ssa.Analyze(caller)
		for _, in := range info.Reached() {
			if in.Op != mir.OpCall || in.Name != f.Name || len(in.Args) != len(f.Params) {
				continue
			}
			c, isConstant := info.Const(in.Args[at])
			switch {
			case caller == f && slices.Contains(f.Params, in.Args[at]):
				recurs = true
			case isConstant:
				constants = append(constants, c)
			default:
				return only, false
			}
		}
	}
	if !recurs || len(slices.Compact(constants)) != 1 {
		return only, false
	}
	return constants[0], true
}
