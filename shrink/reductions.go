package shrink

import (
	"math"
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// cuts is in the order of how much each is likely to remove for one question.
var cuts = []reduction{
	dropUnreached,
	dropOutput,
	harmless(dropEffects),
	harmless(skipLoops),
	harmless(takeSide(1)),
	tidy,
	dropFunctions,
	dropDeclarations,
	useValues(func(seen observed) mir.Const { return seen.last }),
	runLoopsOnce,
	dropEffects,
	takeSide(1),
	takeSide(0),
	inline,
	useOperand(0),
	useOperand(1),
	useOperand(2),
	useValues(func(seen observed) mir.Const { return seen.first }),
	printStored,
	emptyLoops,
	mergeBlocks,
	bypassBlocks,
	unrollStores(1),
	unrollStores(2),
	runLoopsTwice,
	copyReturns,
}

// dropOutput deletes prints, returned values, and results that nothing uses.
// With them goes all that is outside the slice of the output that is left.
func dropOutput(s *subject) []edit {
	var edits []edit
	for at, in := range s.instrs {
		drop := s.dropObservation(at, in)
		if drop != nil {
			edits = append(edits, drop)
		} else if !s.isUsed(at, in) && (onlyComputes(in) || in.Op == mir.OpNop || in.Op == mir.OpDebug) {
			edits = append(edits, func(d *draft) { d.delete(at) })
		}
	}
	return edits
}

// dropObservation deletes a print, or the program's returned value. It is nil for any other instruction.
func (s *subject) dropObservation(at site, in *mir.Instr) edit {
	switch {
	case in.Op == mir.OpRet && len(in.Args) > 0 && s.Functions[at.function] == s.entry:
		return func(d *draft) {
			_, ret := at.in(d.Module)
			ret.Args = nil
		}
	case isPrint(in) && !s.isUsed(at, in):
		return func(d *draft) { d.delete(at) }
	}
	return nil
}

func isPrint(in *mir.Instr) bool { return in.Op == mir.OpCall && mir.IsPrint(in.Name) }

// dropEffects deletes stores and calls whose results nothing uses.
func dropEffects(s *subject) []edit {
	var edits []edit
	for at, in := range s.instrs {
		if !in.Op.IsTerminator() && !s.isUsed(at, in) && !onlyComputes(in) && !isPrint(in) {
			edits = append(edits, func(d *draft) { d.delete(at) })
		}
	}
	return edits
}

// isStore reports whether an instruction may put its last operand in an object.
func isStore(in *mir.Instr) bool {
	switch in.Op {
	case mir.OpFieldSet:
		return true
	case mir.OpVariantMake, mir.OpWeakNew:
		return len(in.Args) > 0
	case mir.OpMethod:
		rows := slices.Concat(mir.Methods(mir.TypeArray, in.Name), mir.Methods(mir.TypeMap, in.Name))
		return slices.ContainsFunc(rows, func(row *mir.Builtin) bool { return row.Moves == mir.StoresLast })
	default:
		return false
	}
}

// isLoad reports whether an instruction may take a value out of an object.
func isLoad(in *mir.Instr) bool {
	return in.Op == mir.OpFieldGet || in.Op == mir.OpMethod || in.Op == mir.OpVariantProject || in.Op == mir.OpWeakLoad
}

// printStored prints values instead of storing them. A wrong one then shows without the collection, or the code that reads it.
func printStored(s *subject) []edit {
	var edits []edit
	for at, in := range s.instrs {
		if isStore(in) && !s.isUsed(at, in) {
			edits = append(edits, func(d *draft) {
				_, store := at.in(d.Module)
				*store = mir.Instr{Op: mir.OpCall, Name: mir.Print, Extern: true, Args: store.Args[len(store.Args)-1:]}
			})
		}
	}
	return edits
}

func dropFunction(name string) edit {
	return func(d *draft) {
		d.later = append(d.later, func() {
			d.Functions = slices.DeleteFunc(d.Functions, func(f *mir.Function) bool { return f.Name == name })
		})
	}
}

// dropFunctions deletes functions that never ran.
func dropFunctions(s *subject) []edit {
	var edits []edit
	for i, f := range s.Functions {
		if s.runs(site{function: i}) == 0 {
			edits = append(edits, dropFunction(f.Name))
		}
	}
	return edits
}

// useValues replaces values by constants that they were at run time.
func useValues(choose func(observed) mir.Const) reduction {
	return func(s *subject) []edit {
		var edits []edit
		for at, in := range s.instrs {
			if in.Op == mir.OpConst || !s.isUsed(at, in) {
				continue
			}
			seen := s.values()[at.function][in.Dst]
			c := choose(seen)
			if !canBeConstant(c) {
				continue
			}
			edits = append(edits, func(d *draft) {
				f, in := at.in(d.Module)
				block := f.Blocks[at.block]
				if in.Op == mir.OpPhi {
					d.later = append(d.later, func() { moveBehindPhis(block, in) })
				}
				ssa.BecomeConst(in, c)
			})
		}
		return edits
	}
}

// canBeConstant reports whether a value that was seen in a run can be written down, and is short.
func canBeConstant(c mir.Const) bool {
	const longestString = 200
	isEndless := c.Type == mir.TypeFloat && (math.IsNaN(c.Float()) || math.IsInf(c.Float(), 0))
	return c.Type.Set().Within(mir.Scalars) && len(c.Text) <= longestString && !isEndless
}

// moveBehindPhis keeps the phis that followed an instruction at the top of their block, where many optimizers expect them.
func moveBehindPhis(block *mir.Block, moved *mir.Instr) {
	instrs := block.Instrs
	at := slices.Index(instrs, moved)
	for next := at + 1; at >= 0 && next < len(instrs) && (instrs[next].Op == mir.OpPhi || instrs[next].Op == mir.OpConst); next++ {
		phi := instrs[next]
		if phi.Op == mir.OpPhi {
			copy(instrs[at+1:], instrs[at:next])
			instrs[at] = phi
			at++
		}
	}
}

// useOperand replaces values by their operand at that position, where it had the same type.
func useOperand(position int) reduction {
	return func(s *subject) []edit {
		var edits []edit
		for at, in := range s.instrs {
			if len(in.Reads()) <= position || !s.isUsed(at, in) || in.Op == mir.OpSelect && position == 0 {
				continue
			}
			info, operand := s.infos()[at.function], in.Args[position]
			seen := s.values()[at.function]
			def := info.Defs[operand]
			available := in.Op != mir.OpPhi || def.Node >= 0 && int(def.Node) != at.block && info.Dominates(int(def.Node), at.block)
			if available && (in.Op == mir.OpPhi || seen[in.Dst].last.Type == seen[operand].last.Type) {
				edits = append(edits, func(d *draft) { d.replace(d.Functions[at.function], in.Dst, operand) })
			}
		}
		return append(edits, useStored(s, position)...)
	}
}

// useStored replaces a collection that was read from another, or from a field, by one that was stored in any.
func useStored(s *subject, skip int) []edit {
	var edits []edit
	var stored []site
	for at, in := range s.instrs {
		if isStore(in) {
			stored = append(stored, at)
		}
	}
	const fewStores = 12
	for at, in := range s.instrs {
		if len(stored) > fewStores || !s.isUsed(at, in) || !isLoad(in) {
			continue
		}
		seen, passed := s.values()[at.function], 0
		for _, from := range stored {
			_, store := from.in(s.Module)
			v := store.Args[len(store.Args)-1]
			if from.function == at.function && seen[v].last.Type.Set().Within(mir.References) && seen[v].last == seen[in.Dst].last {
				passed++
				if passed == skip+1 {
					edits = append(edits, func(d *draft) { d.replace(d.Functions[at.function], in.Dst, v) })
				}
			}
		}
	}
	return edits
}

// inline replaces the one call of a function by its body.
func inline(s *subject) []edit {
	symbols, calls := mir.NewSymbols(s.Module), map[*mir.Function][]site{}
	for at, in := range s.instrs {
		callee := s.callee(symbols, at, in)
		if callee != nil {
			calls[callee] = append(calls[callee], at)
		}
	}
	var edits []edit
	for callee, f := range s.Functions {
		sites := calls[f]
		if len(sites) == 0 || slices.ContainsFunc(sites, func(at site) bool { return at.function == callee }) {
			continue
		}
		edits = append(edits, func(d *draft) {
			body := f.Clone()
			ssa.DeleteUnreachable(body)
			for _, at := range sites {
				caller, call := at.in(d.Module)
				d.later = append(d.later, func() { inlineCall(caller, call, body) })
			}
			dropFunction(f.Name)(d)
		})
	}
	return edits
}

// callee returns the function that an instruction last called with its operands as they stand, or nil.
func (s *subject) callee(symbols *mir.Symbols, at site, in *mir.Instr) *mir.Function {
	switch in.Op {
	case mir.OpCall:
		return symbols.Callee(in).Function
	case mir.OpCallValue:
		return symbols.Global(s.values()[at.function][in.Args[0]].last.Text, len(in.Args)-1).Function
	case mir.OpMethod:
		f, getsReceiver := symbols.Method(s.values()[at.function][in.Args[0]].last.Text, in.Signature())
		if getsReceiver {
			return f
		}
	default:
	}
	return nil
}

func inlineCall(caller *mir.Function, call *mir.Instr, body *mir.Function) {
	ssa.Expand(caller, mir.NewFlow(caller).Order, func(b *mir.Builder, _ int, in *mir.Instr) bool {
		if in == call && in.Op == mir.OpCallValue {
			ssa.Inline(b, body, in.Dst, in.Args[1:])
		} else if in == call {
			ssa.Inline(b, body, in.Dst, in.Args)
		}
		return in == call
	})
	ssa.Tidy(caller)
}
