package ssa

import (
	"github.com/prepcheck/prepcheck/internal/base/cfg"
	"github.com/prepcheck/prepcheck/mir"
)

// Expression identifies what an instruction computes, up to its place.
type Expression struct {
	Op       mir.Op
	Operator mir.Operator
	Args     [4]mir.Value
	Bits     int64
	Name     string
}

// ExpressionOf returns the expression of an instruction with at most four operands.
func ExpressionOf(in *mir.Instr) Expression {
	e := Expression{Op: in.Op, Operator: in.Operator, Bits: in.Const.Bits, Name: in.Name}
	if in.Op == mir.OpConst {
		e.Operator, e.Name = mir.Operator(in.Const.Type), in.Const.Text
	}
	copy(e.Args[:], in.Args)
	return e
}

// DeleteRepeats replaces each instruction by an earlier one with the same
// expression that dominates it. identify says which instructions take part;
// allow, whether to go ahead with one.
func DeleteRepeats(info *Info, identify func(*mir.Instr) (Expression, bool), allow func(*mir.Instr) bool) bool {
	type place struct {
		value mir.Value
		node  int32
	}
	replaced := NewSubstitution(info.Func)
	seen := map[Expression]place{}
	for _, node := range info.DominatorOrder() {
		for _, in := range info.Func.Blocks[node].Instrs {
			if in.Op == mir.OpPhi || in.Dst == mir.NoValue {
				continue
			}
			for i, arg := range in.Reads() {
				final := replaced.Resolve(arg)
				if final != arg {
					in.Args[i] = final
				}
			}
			e, ok := identify(in)
			if !ok {
				continue
			}
			// In this order, an earlier place that does not dominate this one dominates no later one.
			first, ok := seen[e]
			if ok && info.Dominates(int(first.node), node) && allow(in) {
				replaced[in.Dst] = first.value
			} else {
				seen[e] = place{in.Dst, int32(node)}
			}
		}
	}
	return replaced.Apply(info.Func)
}

// maxHoist is the number of loops that an instruction can leave at once. It
// keeps hoisting linear in nests of any depth.
const maxHoist = 64

// Hoist moves instructions out of the loops in which their operands do not
// change. mayLeave says whether one, first found at the block home, may leave
// a loop; allow, whether to go ahead. info stays right, but for Defs' indexes.
func Hoist(info *Info, mayLeave func(in *mir.Instr, home int, loop *cfg.Loop) bool, allow func(*mir.Instr) bool) bool {
	f, loops := info.Func, info.Loops()
	if len(loops.Loops) == 0 {
		return false
	}
	moved, changed := make([]bool, f.NumValues()), false
	for _, home := range info.Order {
		if loops.Innermost[home] == nil {
			continue
		}
		block := f.Blocks[home]
		kept := block.Instrs[:0]
		for _, in := range block.Instrs {
			to := home
			for range maxHoist {
				loop := loops.Innermost[to]
				if loop == nil || in.Op == mir.OpPhi || in.Dst == mir.NoValue || !info.canLeave(in, loop) || !mayLeave(in, home, loop) {
					break
				}
				to = info.Idom[loop.Header]
			}
			if to == home || !allow(in) {
				kept = append(kept, in)
				continue
			}
			InsertBeforeEnd(f.Blocks[to], in)
			info.Defs[in.Dst].Node, moved[in.Dst], changed = int32(to), true, true
		}
		block.Instrs = kept
	}
	if changed {
		KeepAlive(f, moved)
	}
	return changed
}

// canLeave reports whether the block before loop has in's operands, and runs less often than the loop's body.
func (info *Info) canLeave(in *mir.Instr, loop *cfg.Loop) bool {
	before := info.Idom[loop.Header]
	if before < 0 || loop.Irreducible || info.Loops().Innermost[before] != loop.Parent {
		return false
	}
	for _, arg := range in.Args {
		def := info.Defs[arg]
		if def.Node < 0 || !info.Dominates(int(def.Node), before) {
			return false
		}
	}
	return true
}
