package speculate

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// guards turns the guards around a function's helper calls into assumptions.
// With the other side of each guard gone, an element's type is no longer mixed
// with null, or with the message for a missing key.
type guards struct {
	*ssa.Info
	symbols *mir.Symbols
	// expectsAbsence is set for values that the program tests for null, or that
	// the entry function only prints: a read that finds nothing is no surprise there.
	expectsAbsence []bool
}

func dropGuards(f *mir.Function, isEntry bool, symbols *mir.Symbols) {
	ssa.DeleteIf(f, func(in *mir.Instr) bool { return in.Op == mir.OpNop })
	g := guards{Info: ssa.Analyze(f), symbols: symbols}
	g.findExpectedAbsence(isEntry)
	for _, in := range f.Instrs() {
		access := g.access(in)
		if (access == mir.ArrayGet || access == mir.MapGet) && g.assumesPresent(in.Dst) {
			in.Op = ssa.OpSureHelper
		} else if in.Op == mir.OpFieldGet && g.assumesPresent(in.Dst) {
			in.Op = ssa.OpSureField
		}
	}
	isFallback := make([]bool, len(f.Blocks))
	for node := range f.Blocks {
		isFallback[node] = g.isFallback(node)
	}
	ssa.Expand(f, g.Order, func(b *mir.Builder, node int, in *mir.Instr) bool {
		succs := g.Succs[node]
		switch {
		case in.Op == mir.OpSelect && g.Source(in.Args[1]).Op == ssa.OpSureHelper && g.isNull(in.Args[2]):
			b.Effect(ssa.OpAssume, "", in.Args[0]).Const = mir.Bool(true)
			ssa.Bind(b, in.Dst, in.Args[1])
		case in.Op == mir.OpMethod && in.Name == "pop" && g.assumesPresent(in.Dst):
			popped := b.Define(mir.OpMethod, in.Name, in.Args...)
			b.Effect(ssa.OpNotNull, "", popped.Dst).Dst = in.Dst
		case in.Op == mir.OpBranch && len(succs) == 2 && isFallback[succs[0]] != isFallback[succs[1]]:
			truth := isFallback[succs[1]]
			b.Effect(ssa.OpAssume, "", in.Args[0]).Const = mir.Bool(truth)
			b.Jump(in.Labels[1])
			if truth {
				b.Block.Terminator().Labels[0] = in.Labels[0]
			}
		default:
			return false
		}
		return true
	})
	ssa.Tidy(f)
	g.Info = ssa.Analyze(f)
	for _, block := range f.Blocks {
		g.dropImplied(block)
	}
}

// access returns what a call of a helper does.
func (g *guards) access(in *mir.Instr) mir.Access {
	helper := ssa.HelperCalled(in)
	if helper == nil || g.symbols.Callee(in).Function != nil {
		return mir.NoAccess
	}
	return helper.Access
}

func (g *guards) assumesPresent(v mir.Value) bool { return v != mir.NoValue && !g.expectsAbsence[v] }

func (g *guards) isNull(v mir.Value) bool {
	c, ok := g.Const(v)
	return ok && c.Type == mir.TypeNull
}

func (g *guards) findExpectedAbsence(isEntry bool) {
	computedWith := make([]bool, g.Func.NumValues())
	g.expectsAbsence = make([]bool, g.Func.NumValues())
	spread := func(marks []bool, work []mir.Value) {
		for len(work) > 0 {
			v := work[len(work)-1]
			work = work[:len(work)-1]
			source := g.Source(v)
			if !marks[v] && (source.Op == mir.OpPhi || source.Op == mir.OpSelect) {
				work = append(work, source.Args...)
			}
			marks[v] = true
		}
	}
	var tested, used []mir.Value
	for node, in := range g.Reached() {
		shown := isEntry && g.Loops().Depth(node) == 0 && (in.Op == mir.OpRet || in.Op == mir.OpCall && mir.IsPrint(in.Name))
		switch {
		case in.Op == mir.OpCompare && slices.ContainsFunc(in.Args, g.isNull),
			in.Op == mir.OpTypeCheck && mir.Target(in.Name) == mir.Nulls:
			tested = append(tested, in.Args...)
		case in.Op == mir.OpSelect:
			used = append(used, in.Args[0])
		case in.Op != mir.OpPhi && !shown:
			used = append(used, in.Args...)
		}
	}
	spread(g.expectsAbsence, tested)
	spread(computedWith, used)
	for v, computed := range computedWith {
		g.expectsAbsence[v] = g.expectsAbsence[v] || !computed
	}
}

// isFallback recognises a block that only makes a generic call, and then joins
// a block that makes the same call through a helper.
func (g *guards) isFallback(node int) bool {
	instrs := g.Func.Blocks[node].Instrs
	if len(instrs) != 2 || instrs[0].Op != mir.OpMethod || len(g.Succs[node]) != 1 {
		return false
	}
	preds := g.Preds[g.Succs[node][0]]
	if len(preds) != 2 {
		return false
	}
	generic, other := instrs[0], g.Func.Blocks[preds[0]+preds[1]-node]
	return slices.ContainsFunc(other.Instrs, func(in *mir.Instr) bool {
		access := g.access(in)
		reads := access == mir.ArrayGet || access == mir.MapGet
		return access != mir.NoAccess && access == mir.MethodAccess(access.Receiver(), generic.Name) &&
			in.Args[0] == generic.Args[0] && (!reads || in.Op == ssa.OpSureHelper || in.Dst == mir.NoValue)
	})
}

// dropImplied deletes the assumptions that a sure get makes anyway. It works on
// each run of instructions in which no collection changes and nothing is printed.
func (g *guards) dropImplied(block *mir.Block) {
	implied := map[*mir.Instr]bool{}
	for rest := block.Instrs; len(rest) > 0; {
		run := guardRun{g, map[*mir.Instr]bool{}, map[sureGet]bool{}}
		var assumptions []*mir.Instr
		for ; len(rest) > 0 && g.onlyReads(rest[0]); rest = rest[1:] {
			in := rest[0]
			run.holds[in] = true
			if in.Op == ssa.OpSureHelper {
				run.gets[sureGet{g.access(in), in.Args[0], in.Args[1]}] = true
				run.gets[sureGet{g.access(in), mir.NoValue, in.Args[1]}] = true
			} else if in.Op == ssa.OpAssume && in.Const.Bits != 0 {
				assumptions = append(assumptions, in)
			}
		}
		for _, in := range assumptions {
			implied[in] = run.implies(in.Args[0], 0)
		}
		rest = rest[min(1, len(rest)):]
	}
	block.Instrs = slices.DeleteFunc(block.Instrs, func(in *mir.Instr) bool { return implied[in] })
}

func (g *guards) onlyReads(in *mir.Instr) bool {
	return !declaredEffects(g.symbols, in, mir.AnyType).Has(mir.Changes)
}

type sureGet struct {
	access          mir.Access
	collection, key mir.Value
}

type guardRun struct {
	*guards
	holds map[*mir.Instr]bool
	gets  map[sureGet]bool
}

// implies reports whether cond is true if no get of the run gives up.
func (r guardRun) implies(cond mir.Value, depth int) bool {
	in := r.Source(cond)
	if in.Op == mir.OpSelect {
		return depth < 2 && r.implies(in.Args[0], depth+1) && r.implies(in.Args[1], depth+1)
	}
	if r.access(in) == mir.MapHas {
		return r.holds[in] && r.gets[sureGet{mir.MapGet, in.Args[0], in.Args[1]}]
	}
	relation, ok := r.RelationOf(cond, true)
	if !ok {
		return false
	}
	bound, known := r.Int(relation.Right)
	if known {
		return bound == 0 && relation.Operator == mir.Ge && r.gets[sureGet{mir.ArrayGet, mir.NoValue, relation.Left}]
	}
	length := r.Source(relation.Right)
	return relation.Operator == mir.Lt && r.access(length) == mir.ArrayLen && r.holds[length] &&
		r.gets[sureGet{mir.ArrayGet, length.Args[0], relation.Left}]
}
