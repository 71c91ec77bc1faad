package term

import (
	"cmp"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// maxSummands is the length past which sums nest, so that a long chain of additions stays linear.
const maxSummands = 8

type summand struct {
	value  *Term
	factor int64
}

// Add returns x + y.
func (b *Builder) Add(x, y *Term) *Term { return b.sum(summand{x, 1}, summand{y, 1}) }

// Sub returns x - y.
func (b *Builder) Sub(x, y *Term) *Term { return b.sum(summand{x, 1}, summand{y, -1}) }

// Mul returns x * y.
func (b *Builder) Mul(x, y *Term) *Term {
	switch {
	case x.Op == Const:
		return b.sum(summand{y, x.Const.Bits})
	case y.Op == Const:
		return b.sum(summand{x, y.Const.Bits})
	}
	return b.Apply(Product, x, y)
}

// ShiftLeft returns x << y.
func (b *Builder) ShiftLeft(x, y *Term) *Term {
	if y.Op == Const {
		return b.sum(summand{x, 1 << (y.Const.Bits & 63)})
	}
	return b.Apply(shiftedLeft, x, y)
}

func (b *Builder) sum(parts ...summand) *Term {
	var offset int64
	var room [2 * maxSummands]summand
	flat := room[:0]
	for _, part := range parts {
		t := part.value
		if t.Op != Const && (t.Op != Sum || len(t.Args) >= maxSummands) {
			flat = append(flat, part)
			continue
		}
		offset += t.Const.Bits * part.factor
		for i, arg := range t.Args {
			flat = append(flat, summand{arg, t.Factors[i] * part.factor})
		}
	}
	slices.SortFunc(flat, func(x, y summand) int { return cmp.Compare(x.value.ID, y.value.ID) })
	t := Term{Op: Sum, Types: mir.Ints, Const: mir.Int(offset)}
	for i, part := range flat {
		if i+1 < len(flat) && flat[i+1].value == part.value {
			flat[i+1].factor += part.factor
		} else if part.factor != 0 {
			t.Args, t.Factors = append(t.Args, part.value), append(t.Factors, part.factor)
		}
	}
	switch {
	case len(t.Args) == 0:
		return b.Int(offset)
	case len(t.Args) == 1 && t.Factors[0] == 1 && offset == 0:
		return t.Args[0]
	}
	t.Range = t.rangeFrom(ownRange)
	return b.share(t)
}

// Less holds where the int x is below y.
func (b *Builder) Less(x, y *Term) Cond {
	switch {
	case x.Range.Max < y.Range.Min:
		return True
	case x == y || x.Range.Min >= y.Range.Max:
		return False
	case b.splits(x):
		return b.anyCase(x, func(arg *Term) Cond { return b.Less(arg, y) })
	case b.splits(y):
		return b.anyCase(y, func(arg *Term) Cond { return b.Less(x, arg) })
	case x.Op == Const:
		return b.Less(y, b.Int(x.Const.Bits+1)).Not()
	}
	xBase, xOffset := offsetOf(x, ownRange)
	yBase, yOffset := offsetOf(y, ownRange)
	if xBase == yBase {
		return Truth(xOffset < yOffset)
	}
	less := b.atom(Term{Op: Less, Args: []*Term{x, y}})
	if y.Op == Const || x.ID < y.ID {
		return less
	}
	return b.And(b.Less(y, x).Not(), less) // so that the diagram itself knows that not both hold
}

// Between holds where the int x is in the range.
func (b *Builder) Between(x *Term, r Range) Cond {
	return b.And(b.Less(x, b.Int(r.Min)).Not(), b.Less(b.Int(r.Max), x).Not())
}

// maxOffset keeps sums of offsets from overflowing.
const maxOffset = 1 << 40

// offsetOf takes t apart into another term and a small number that is added to it without wrapping.
func offsetOf(t *Term, rangeOf func(*Term) Range) (*Term, int64) {
	if t.Op != Sum || len(t.Args) != 1 || t.Factors[0] != 1 {
		return t, 0
	}
	offset := t.Const.Bits
	_, exact := rangeOf(t.Args[0]).plus(Range{offset, offset})
	if !exact || offset < -maxOffset || offset > maxOffset {
		return t, 0
	}
	return t.Args[0], offset
}
