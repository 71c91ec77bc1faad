package change

import (
	"math"
	"math/bits"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// Class is a sort of feature. A search gives each about the same share, however many features it has.
type Class uint8

// The classes. Each of the first four is about a kind of rewrite.
const (
	Kinds        Class = iota // with its operator, and the depth of its loop
	Operands                  // with what it reads
	Surroundings              // with what else is in its function, which it may have had to allow for
	Combinations              // with another kind
	Lines                     // a line of the optimizer that ran
	Founders                  // a kind in one particular program

	NumClasses
)

// Feature is one thing that was seen of an optimizer.
type Feature struct {
	// Kind is the kind of rewrite that it is about. The lines of a file count as one kind.
	Kind  string
	Class Class
	Hash  uint64
}

// LineFeature is that of a line in a file.
func LineFeature(file string, line int) Feature { return Feature{file, Lines, uint64(line)} }

// mostKinds bounds the kinds that are combined, as their pairs are many.
const mostKinds = 8

// Features lists those of a module's rewrites, each once, in a fixed order.
func Features(rewrites []Rewrite) []Feature {
	var features []Feature
	seen := map[Feature]bool{}
	var kinds []string
	for _, r := range rewrites {
		kind := r.Kind()
		add := func(class Class, parts ...uint64) {
			f := Feature{kind, class, mix(parts...)}
			if !seen[f] {
				seen[f], features = true, append(features, f)
			}
		}
		side, in := r.subject()
		if r.Action == Bypassed {
			in = r.Near()
		}
		shape := hash(Shape(in.Instr))
		add(Kinds, shape, uint64(min(in.Depth, 2)))
		for at, v := range in.Reads() {
			add(Operands, shape, uint64(at), side.describe(v))
			def := side.Def(side.root(v))
			if def == nil {
				continue
			}
			for _, deeper := range def.Reads() {
				add(Operands, side.describe(v), side.describe(deeper), 0)
			}
		}
		if slices.Contains(kinds, kind) || len(kinds) == mostKinds {
			continue
		}
		for _, other := range kinds {
			add(Combinations, hash(other))
		}
		kinds = append(kinds, kind)
		for i := range side.Instrs {
			other := &side.Instrs[i]
			if other.Op != mir.OpJump && other.Op != mir.OpConst {
				add(Surroundings, hash(Shape(other.Instr)), side.relation(in, other))
			}
		}
	}
	return features
}

// IsEarlier reports whether a comes before b, on the way from the entry.
func (s *Side) IsEarlier(a, b *Placed) bool {
	return s.Rank[a.Node] < s.Rank[b.Node] || a.Node == b.Node && a.Index < b.Index
}

// relation says how another instruction stands to a changed one.
func (s *Side) relation(in, other *Placed) uint64 {
	sharesOperand := len(in.Args) > 0 && slices.Contains(other.Args, in.Args[0])
	var relation uint64
	for i, holds := range [...]bool{s.IsEarlier(other, in), other.Depth > 0, sharesOperand, slices.Contains(other.Args, in.Dst)} {
		relation |= bit(holds) << i
	}
	if sharesOperand && len(other.Args) > 1 {
		return mix(relation, s.describe(other.Args[1]))
	}
	return relation
}

func (s *Side) describe(v mir.Value) uint64 { return hash(s.Describe(v)) }

// Describe says roughly where a value comes from.
func (s *Side) Describe(v mir.Value) string {
	def := s.Def(s.root(v))
	switch {
	case def == nil:
		return "parameter"
	case def.Op == mir.OpConst:
		return Sort(def.Const)
	}
	return Shape(def.Instr)
}

// Sort puts a constant with those that a rewrite is likely to treat alike.
func Sort(c mir.Const) string {
	n := c.Bits
	switch {
	case c.Type == mir.TypeFloat && c.Float() == 0, c.Type == mir.TypeString && c.Text == "":
		return c.String()
	case c.Type != mir.TypeInt:
		return c.Type.String()
	case -1 <= n && n <= 1, n == math.MaxInt64, n == math.MinInt64:
		return c.String()
	case n < math.MinInt32:
		return "very negative"
	case n < 0:
		return "negative"
	case n > math.MaxInt32:
		return "huge"
	case n >= 64:
		return "large"
	case bits.OnesCount64(uint64(n)) == 1:
		return "power of two"
	}
	return "small"
}
