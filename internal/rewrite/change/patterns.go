package change

import (
	"cmp"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// Pattern is something in a program that a rewrite may look for.
type Pattern struct {
	Hash uint64
	// Weight is higher for one of fewer parts, as a rewrite is likelier to depend on it.
	Weight int
}

// patterns collects them.
type patterns []Pattern

func (all *patterns) add(weight int, parts ...uint64) {
	*all = append(*all, Pattern{mix(parts...), weight})
}

func (all patterns) distinct() []Pattern {
	slices.SortFunc(all, func(a, b Pattern) int { return cmp.Compare(a.Hash, b.Hash) })
	return slices.Compact(all)
}

// Patterns lists those of some functions: instructions with what they read, and pairs of them that share an operand.
func Patterns(functions []*mir.Function) []Pattern {
	var all patterns
	for _, f := range functions {
		s := newSide(f, 0)
		shapes := s.shapes()
		for i := range s.Instrs {
			s.addOperandPatterns(&all, shapes, i)
			s.addPairPatterns(&all, shapes, i)
			s.addRecursionPattern(&all, &s.Instrs[i])
		}
	}
	return all.distinct()
}

func (s *Side) shapes() []uint64 {
	shapes := make([]uint64, len(s.Instrs))
	for i, in := range s.Instrs {
		shapes[i] = hash(Shape(in.Instr))
	}
	return shapes
}

// Settings lists the patterns that some chosen instructions are a part of:
// what they are computed from, what reads them, and what else is in their function.
func Settings(functions []*mir.Function, isChosen func(*mir.Instr) bool) []Pattern {
	var all patterns
	for _, f := range functions {
		s := newSide(f, 0)
		shapes := s.shapes()
		for i := range s.Instrs {
			in := &s.Instrs[i]
			if !isChosen(in.Instr) {
				continue
			}
			all.add(nearest, shapes[i], uint64(in.Depth))
			s.addSources(&all, in, shapes[i], nearest)
			for j := range s.Instrs {
				other := &s.Instrs[j]
				if other.Op != mir.OpJump && other.Op != mir.OpConst {
					all.add(weightBeside(other), shapes[i], shapes[j], s.relation(in, other))
				}
			}
		}
	}
	return all.distinct()
}

// The weight of a pattern falls from nearest, by falloff with each step.
const nearest, falloff = 16, 4

func (s *Side) addSources(all *patterns, in *Placed, path uint64, weight int) {
	together := path
	for at, v := range in.Reads() {
		step := mix(path, uint64(at), s.describe(v))
		all.add(weight, step)
		together = mix(together, step)
		def := s.Def(s.root(v))
		if def != nil && weight > 1 {
			s.addSources(all, def, step, weight/falloff)
		}
	}
	all.add(weight/falloff, together)
}

// weightBeside is higher for what a rewrite may have to allow for.
func weightBeside(in *Placed) int {
	if in.Op == mir.OpBinop || in.Op == mir.OpUnop || in.Op == mir.OpSelect {
		return 1
	}
	return nearest / falloff
}

// addRecursionPattern tells the calls of a function to itself apart by what becomes of each parameter.
func (s *Side) addRecursionPattern(all *patterns, in *Placed) {
	if in.Op != mir.OpCall || in.Name != s.Func.Name {
		return
	}
	var passed []uint64
	for _, v := range in.Args {
		passed = append(passed, uint64(1+slices.Index(s.Func.Params, v)), s.origin(v, in))
	}
	all.add(1, passed...)
}

// origin says whether a value is a constant, a phi, or else made in as many loops as its reader.
func (s *Side) origin(v mir.Value, reader *Placed) uint64 {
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

func (s *Side) origins(in *Placed) (all uint64) {
	for _, v := range in.Reads() {
		all = 8*all + s.origin(v, in)
	}
	return 2*all + bit(len(in.Args) == 2 && in.Args[0] == in.Args[1])
}

func (s *Side) addOperandPatterns(all *patterns, shapes []uint64, i int) {
	in := &s.Instrs[i]
	if len(in.Args) == 0 || mir.IsPrint(in.Name) {
		return
	}
	all.add(1, shapes[i], s.origins(in), uint64(min(in.Depth, 2)))
	for at, v := range in.Reads() {
		def := s.Def(v)
		switch {
		case def == nil:
		case def.Op == mir.OpConst:
			all.add(1, shapes[i], uint64(at), s.describe(v))
		default:
			shares := slices.ContainsFunc(def.Args, func(v mir.Value) bool { return slices.Contains(in.Args, v) })
			all.add(1, shapes[i], uint64(at), shapes[s.defs[v]], s.origins(in), s.origins(def), bit(shares))
		}
	}
}

func (s *Side) addPairPatterns(all *patterns, shapes []uint64, i int) {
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
			all.add(1, shapes[j], shapes[i], bit(sameSecond), bit(earlier.Node == in.Node), bit(earlier.Depth > 0), bit(in.Depth > 0))
		}
	}
}

func bit(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}
