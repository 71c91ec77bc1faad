package prove

import "github.com/prepcheck/prepcheck/mir"

// isNeeded reports whether a value can reach a call, a store, a branch or a result. An optimizer is likely to have dropped any other.
func (s *shape) isNeeded(v mir.Value) bool {
	if s.needed == nil {
		s.needed = s.neededBy(func(in *mir.Instr) bool { return in.Op.IsCall() || in.Op.IsTerminator() || in.Op == mir.OpFieldSet })
	}
	return s.needed[v]
}

// neededBy marks the values that can reach one of the chosen instructions.
func (s *shape) neededBy(isChosen func(*mir.Instr) bool) []bool {
	needed := make([]bool, len(s.defs))
	var pending []mir.Value
	for _, in := range s.Func.Instrs() {
		if isChosen(in) {
			pending = append(pending, in.Args...)
		}
	}
	for len(pending) > 0 {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if !needed[next] && s.defs[next].Instr != nil {
			pending = append(pending, s.defs[next].Instr.Args...)
		}
		needed[next] = true
	}
	return needed
}

// outline is a hash of how a value is computed, which does not depend on ids.
func (s *shape) outline(v, self mir.Value, depth int) uint64 {
	in := s.defs[v].Instr
	switch {
	case v == self:
		return 1
	case in == nil || depth <= 0:
		return 2
	case in.Op == mir.OpCopy:
		return s.outline(in.Args[0], self, depth-1)
	}
	hash := uint64(in.Op)<<8 + uint64(in.Operator)<<16 + uint64(in.Const.Bits)<<24 + 3
	for _, arg := range in.Args[:min(len(in.Args), 3)] {
		part := s.outline(arg, self, depth/outlineStep*outlineStep-1)
		hash += (part ^ part>>31) * 0x9e3779b97f4a7c15
	}
	return hash
}

// An outline goes three operations deep, and through so many copies before each.
const (
	outlineStep  = 16
	outlineDepth = 3*outlineStep - 1
)
