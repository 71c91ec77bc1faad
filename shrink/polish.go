package shrink

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

var polish = []reduction{
	shareConstants, lowerConstants, returnPrinted, dropParameters, alone(dropEffects), alone(takeSide(1)), shortenDeclarations, dropChecks,
}

// alone keeps what only the parts that a reduction removes used, for when such an operand is the point of the program.
func alone(red reduction) reduction {
	return func(s *subject) []edit {
		edits := red(s)
		for i, cut := range edits {
			edits[i] = func(d *draft) {
				cut(d)
				d.keepsOperands = true
			}
		}
		return edits
	}
}

// shareConstants replaces each constant by an equal one, or else by the one before it of its type.
func shareConstants(s *subject) []edit {
	var equal, alike []edit
	for function, info := range s.infos() {
		first, previous := map[mir.Const]*mir.Instr{}, map[mir.Type]*mir.Instr{}
		for _, in := range info.Reached() {
			if in.Op != mir.OpConst {
				continue
			}
			share := func(kept *mir.Instr) edit {
				return func(d *draft) {
					f, def := d.Functions[function], info.Defs[kept.Dst]
					_, moved := site{function, int(def.Node), int(def.Index)}.in(d.Module)
					d.replace(f, in.Dst, kept.Dst)
					d.later = append(d.later, func() {
						if !info.Dominates(int(def.Node), int(info.Defs[in.Dst].Node)) {
							ssa.DeleteIf(f, func(in *mir.Instr) bool { return in == moved })
							f.Blocks[0].Instrs = slices.Insert(f.Blocks[0].Instrs, 0, moved)
						}
					})
				}
			}
			kept := first[in.Const]
			if kept != nil {
				equal = append(equal, share(kept))
				continue
			}
			if kept := previous[in.Const.Type]; kept != nil {
				alike = append(alike, share(kept))
			}
			first[in.Const], previous[in.Const.Type] = in, in
		}
	}
	if s.Size() <= smallEnough {
		return equal
	}
	return append(equal, alike...)
}

// smallEnough is the size below which giving two constants one value makes a program no easier to read.
const smallEnough = 12

// lowerConstants makes large ints small, and long strings short.
func lowerConstants(s *subject) []edit {
	var edits []edit
	for at, in := range s.instrs {
		c := in.Const
		switch {
		case in.Op != mir.OpConst:
			continue
		case c.Type == mir.TypeInt && (c.Bits > 9 || c.Bits < -9):
			c.Bits = 1
		case c.Type == mir.TypeString && len(c.Text) > 3:
			c.Text = "a"
		default:
			continue
		}
		edits = append(edits, func(d *draft) {
			_, in := at.in(d.Module)
			in.Const = c
		})
	}
	return edits
}

// returnPrinted returns a value instead of printing it.
func returnPrinted(s *subject) []edit {
	var edits []edit
	for at, in := range s.instrs {
		if !isPrint(in) || len(in.Args) != 1 || s.isUsed(at, in) {
			continue
		}
		edits = append(edits, func(d *draft) {
			for node, block := range d.Functions[at.function].Blocks {
				end := block.Terminator()
				if end.Op == mir.OpRet && s.infos()[at.function].Dominates(at.block, node) {
					end.Args = slices.Clone(in.Args)
				}
			}
			d.delete(at)
			d.later = append(d.later, func() { returnResults(d.Module, s.Functions[at.function].Name) })
		})
	}
	return edits
}

// returnResults makes a caller that ignored a function's result return it, where that was the last thing it did.
func returnResults(m *mir.Module, callee string) {
	for _, f := range m.Functions {
		for _, block := range f.Blocks {
			last := len(block.Instrs) - 1
			if last < 1 {
				continue
			}
			call, end := block.Instrs[last-1], block.Instrs[last]
			if call.Op == mir.OpCall && call.Name == callee && end.Op == mir.OpRet && len(end.Args) == 0 {
				call.Dst = f.NewValue()
				end.Args = []mir.Value{call.Dst}
			}
		}
	}
}

// dropParameters drops a function's unused parameter, and that argument of its calls.
func dropParameters(s *subject) []edit {
	var edits []edit
	for i, f := range s.Functions {
		for _, param := range slices.Backward(f.Params) {
			if s.uses()[i][param] == 0 {
				edits = append(edits, func(d *draft) { dropParameter(d.Module, d.Functions[i], param) })
			}
		}
	}
	return edits
}

func dropParameter(m *mir.Module, f *mir.Function, param mir.Value) {
	at := slices.Index(f.Params, param)
	f.Params = slices.Delete(f.Params, at, at+1)
	for _, caller := range m.Functions {
		for _, in := range caller.Instrs() {
			if in.Op == mir.OpCall && in.Name == f.Name && at < len(in.Args) {
				in.Args = slices.Delete(in.Args, at, at+1)
			}
		}
	}
}
