package ssa

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// Substitution maps values to the values that replace them; NoValue leaves one alone.
type Substitution []mir.Value

// NewSubstitution returns a substitution for f that changes nothing.
func NewSubstitution(f *mir.Function) Substitution { return make(Substitution, f.NumValues()) }

// Resolve returns what v ends up replaced by.
func (s Substitution) Resolve(v mir.Value) mir.Value {
	final := v
	for int(final) < len(s) && s[final] != mir.NoValue {
		final = s[final]
	}
	for v != final {
		s[v], v = final, s[v]
	}
	return final
}

// Apply replaces the operands in f, deletes the definitions of the replaced
// values, and reports whether anything changed. A value that an unsupported
// instruction mentions keeps its definition.
func (s Substitution) Apply(f *mir.Function) bool {
	if !slices.ContainsFunc(s, func(v mir.Value) bool { return v != mir.NoValue }) {
		return false
	}
	pinned, longerLived := make([]bool, f.NumValues()), make([]bool, f.NumValues())
	changed := false
	for _, in := range f.Instrs() {
		for i, arg := range in.Args {
			final := s.Resolve(arg)
			if in.Op == mir.OpUnsupported {
				pinned[arg] = true
			} else if final != arg {
				in.Args[i], longerLived[final], changed = final, true, true
			}
		}
	}
	KeepAlive(f, longerLived)
	return DeleteIf(f, func(in *mir.Instr) bool { return s.Resolve(in.Dst) != in.Dst && !pinned[in.Dst] }) || changed
}

// KeepAlive takes values out of every release_strong. That instruction means
// nothing here, but Hakorune's VM drops the register, so it must not name a
// value whose life a pass has lengthened.
func KeepAlive(f *mir.Function, values []bool) {
	for _, in := range f.Instrs() {
		if in.Op == mir.OpNop && in.Name == mir.ReleaseStrong {
			in.Args = slices.DeleteFunc(in.Args, func(v mir.Value) bool { return values[v] })
		}
	}
}

// DeleteIf deletes the instructions that match, and reports whether there were any.
func DeleteIf(f *mir.Function, match func(*mir.Instr) bool) bool {
	changed := false
	for _, block := range f.Blocks {
		before := len(block.Instrs)
		block.Instrs = slices.DeleteFunc(block.Instrs, match)
		changed = changed || len(block.Instrs) < before
	}
	return changed
}

// PropagateCopies replaces each copy, and each phi that can only have one
// value, by that value. f must have no unreachable blocks.
func PropagateCopies(f *mir.Function) bool {
	replaced := NewSubstitution(f)
	var phis []*mir.Instr
	for _, in := range f.Instrs() {
		switch in.Op {
		case mir.OpCopy:
			replaced[in.Dst] = in.Args[0]
		case mir.OpPhi:
			phis = append(phis, in)
		default:
		}
	}
	// Chains settle in a forward sweep and nests in a backward one, so alternate.
	for before := -1; len(phis) != before; slices.Reverse(phis) {
		before = len(phis)
		phis = slices.DeleteFunc(phis, func(phi *mir.Instr) bool {
			replaced[phi.Dst] = soleInput(phi, replaced)
			return replaced[phi.Dst] != mir.NoValue
		})
	}
	return replaced.Apply(f)
}

func soleInput(phi *mir.Instr, replaced Substitution) mir.Value {
	sole := mir.NoValue
	for _, arg := range phi.Args {
		arg = replaced.Resolve(arg)
		if arg != phi.Dst && arg != sole {
			if sole != mir.NoValue {
				return mir.NoValue
			}
			sole = arg
		}
	}
	return sole
}

// DeleteUnused deletes the removable instructions that nothing else depends
// on, cycles of phis included. f must have no unreachable blocks.
func DeleteUnused(f *mir.Function, removable func(*mir.Instr) bool) bool {
	unused := make([]*mir.Instr, f.NumValues()) // the definitions not yet known to be needed
	needed := make([]*mir.Instr, 0, f.Size())
	for _, in := range f.Instrs() {
		if in.Dst != mir.NoValue && removable(in) {
			unused[in.Dst] = in
		} else {
			needed = append(needed, in)
		}
	}
	for i := 0; i < len(needed); i++ {
		for _, arg := range needed[i].Args {
			if unused[arg] != nil {
				needed, unused[arg] = append(needed, unused[arg]), nil
			}
		}
	}
	return len(needed) < cap(needed) && DeleteIf(f, func(in *mir.Instr) bool { return unused[in.Dst] == in })
}

// BecomeConst turns an instruction into a constant, in place.
func BecomeConst(in *mir.Instr, c mir.Const) { *in = mir.Instr{Op: mir.OpConst, Dst: in.Dst, Const: c} }

// BecomeCopy turns an instruction into a copy, in place.
func BecomeCopy(in *mir.Instr, of mir.Value) {
	*in = mir.Instr{Op: mir.OpCopy, Dst: in.Dst, Args: []mir.Value{of}}
}
