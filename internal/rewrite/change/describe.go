package change

import (
	"math"
	"math/bits"

	"github.com/prepcheck/prepcheck/mir"
)

// IsEarlier reports whether a comes before b, on the way from the entry.
func (s *Side) IsEarlier(a, b *Placed) bool {
	return s.Rank[a.Node] < s.Rank[b.Node] || a.Node == b.Node && a.Index < b.Index
}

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
	case n == 63:
		return "greatest shift"
	case bits.OnesCount64(uint64(n)) == 1:
		return "power of two"
	}
	return "small"
}
