package setting

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/rewrite/change"
	"github.com/prepcheck/prepcheck/mir"
)

// Variety lists, each once, the things in some functions that a rewrite may look for:
// instructions with what they read, and pairs of them that share an operand.
func Variety(functions []*mir.Function) []uint64 {
	var all []uint64
	for _, f := range functions {
		v := &variety{Side: change.NewSide(f, 0), found: all}
		for i := range v.Instrs {
			v.shapes = append(v.shapes, change.Hash(change.Shape(v.Instrs[i].Instr)))
		}
		for i := range v.Instrs {
			v.addOperands(i)
			v.addPairs(i)
			v.addRecursion(&v.Instrs[i])
		}
		all = v.found
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// variety collects those of one function.
type variety struct {
	*change.Side
	shapes []uint64
	found  []uint64
}

func (s *variety) add(parts ...uint64) { s.found = append(s.found, change.Mix(parts...)) }

// addRecursion tells the calls of a function to itself apart by what becomes of each parameter.
func (s *variety) addRecursion(in *change.Placed) {
	if in.Op != mir.OpCall || in.Name != s.Func.Name {
		return
	}
	var passed []uint64
	for _, v := range in.Args {
		passed = append(passed, uint64(1+slices.Index(s.Func.Params, v)), s.origin(v, in))
	}
	s.add(passed...)
}

// origin says whether a value is a constant, a phi, or else made in as many loops as its reader.
func (s *variety) origin(v mir.Value, reader *change.Placed) uint64 {
	def := s.Def(v)
	switch {
	case def != nil && def.Op == mir.OpConst && def.Const.Type == mir.TypeFloat:
		return 5
	case def != nil && def.Op == mir.OpConst:
		return 1
	case def != nil && def.Op == mir.OpPhi:
		return 2 + uint64(min(def.Depth, 1))
	case def != nil && def.Depth >= reader.Depth && reader.Depth > 0:
		return 4
	}
	return 0
}

func (s *variety) origins(in *change.Placed) (all uint64) {
	for _, v := range in.Reads() {
		all = 8*all + s.origin(v, in)
	}
	return 2*all + bit(len(in.Args) == 2 && in.Args[0] == in.Args[1])
}

func (s *variety) addOperands(i int) {
	in := &s.Instrs[i]
	if len(in.Args) == 0 || mir.IsPrint(in.Name) {
		return
	}
	s.add(s.shapes[i], s.origins(in), uint64(min(in.Depth, 2)))
	for at, v := range in.Reads() {
		def := s.Def(v)
		switch {
		case def == nil:
		case def.Op == mir.OpConst:
			s.add(s.shapes[i], uint64(at), change.Hash(s.Describe(v)))
		default:
			shares := slices.ContainsFunc(def.Args, func(v mir.Value) bool { return slices.Contains(in.Args, v) })
			s.add(s.shapes[i], uint64(at), change.Hash(change.Shape(def.Instr)), s.origins(in), s.origins(def), bit(shares))
		}
	}
}

func (s *variety) addPairs(i int) {
	in := &s.Instrs[i]
	if len(in.Args) == 0 || in.Op == mir.OpPhi || mir.IsPrint(in.Name) {
		return
	}
	for j, earlier := range s.Instrs[:i] {
		if earlier.Op.Effects().Has(mir.WritesHeap) != in.Op.Effects().Has(mir.WritesHeap) || len(earlier.Args) == 0 || earlier.Args[0] != in.Args[0] {
			continue
		}
		sameSecond := len(in.Args) > 1 && len(earlier.Args) > 1 && in.Args[1] == earlier.Args[1]
		isTelling := sameSecond || in.Op == earlier.Op && in.Op != mir.OpBinop
		if isTelling {
			s.add(s.shapes[j], s.shapes[i], bit(sameSecond), bit(earlier.Node == in.Node), bit(earlier.Depth > 0), bit(in.Depth > 0))
		}
	}
}
