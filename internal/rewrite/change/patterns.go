package change

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// Patterns lists, as hashes, the things in a program that a rewrite may look for:
// instructions with what they read, and pairs of them that share an operand. Each is listed once.
func Patterns(functions []*mir.Function) []uint64 {
	var patterns []uint64
	for _, f := range functions {
		s := newSide(f, 0)
		shapes := make([]uint64, len(s.Instrs))
		for i, in := range s.Instrs {
			shapes[i] = hash(Shape(in.Instr))
		}
		for i := range s.Instrs {
			patterns = s.appendOperandPatterns(patterns, shapes, i)
			patterns = s.appendPairPatterns(patterns, shapes, i)
		}
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

// origin says whether a value is a constant, a phi, or else made in as many loops as its reader.
func (s *Side) origin(v mir.Value, reader *Placed) uint64 {
	def := s.Def(v)
	switch {
	case def != nil && def.Op == mir.OpConst:
		return 1
	case def != nil && def.Op == mir.OpPhi:
		return 2 + uint64(min(def.Depth, 1))
	case def != nil && def.Depth >= reader.Depth && reader.Depth > 0:
		return 4
	}
	return 0
}

func (s *Side) origins(in *Placed) (all uint64) {
	for _, v := range in.Reads() {
		all = 8*all + s.origin(v, in)
	}
	return all
}

func (s *Side) appendOperandPatterns(patterns, shapes []uint64, i int) []uint64 {
	in := &s.Instrs[i]
	if len(in.Args) == 0 || mir.IsPrint(in.Name) {
		return patterns
	}
	patterns = append(patterns, mix(shapes[i], s.origins(in), uint64(min(in.Depth, 2))))
	for at, v := range in.Reads() {
		def := s.Def(v)
		switch {
		case def == nil:
		case def.Op == mir.OpConst:
			patterns = append(patterns, mix(shapes[i], uint64(at), s.describe(v)))
		default:
			shares := slices.ContainsFunc(def.Args, func(v mir.Value) bool { return slices.Contains(in.Args, v) })
			patterns = append(patterns, mix(shapes[i], uint64(at), shapes[s.defs[v]], s.origins(in), s.origins(def), bit(shares)))
		}
	}
	return patterns
}

func (s *Side) appendPairPatterns(patterns, shapes []uint64, i int) []uint64 {
	in := &s.Instrs[i]
	if len(in.Args) == 0 || in.Op == mir.OpPhi || mir.IsPrint(in.Name) {
		return patterns
	}
	for j, earlier := range s.Instrs[:i] {
		if earlier.Op.Effects().Has(mir.WritesHeap) != in.Op.Effects().Has(mir.WritesHeap) || len(earlier.Args) == 0 || earlier.Args[0] != in.Args[0] {
			continue
		}
		sameSecond := len(in.Args) > 1 && len(earlier.Args) > 1 && in.Args[1] == earlier.Args[1]
		isTelling := sameSecond || in.Op == earlier.Op && in.Op != mir.OpBinop
		if isTelling {
			patterns = append(patterns, mix(shapes[j], shapes[i], bit(sameSecond), bit(earlier.Node == in.Node), bit(earlier.Depth > 0), bit(in.Depth > 0)))
		}
	}
	return patterns
}

func bit(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}
