package term

import (
	"math"
	"math/bits"
)

// Range bounds an int, inclusively.
type Range struct{ Min, Max int64 }

// AnyInt holds every int.
var AnyInt = Range{math.MinInt64, math.MaxInt64}

// maxCount is above the length of any string or collection that a machine can hold.
const maxCount = 1<<48 - 1

// Hull is the least range that holds both.
func (r Range) Hull(other Range) Range { return Range{min(r.Min, other.Min), max(r.Max, other.Max)} }

func (r Range) meet(other Range) Range { return Range{max(r.Min, other.Min), min(r.Max, other.Max)} }

func (r Range) empty() bool { return r.Min > r.Max }

// plus also reports whether no sum wraps.
func (r Range) plus(other Range) (Range, bool) {
	sum := Range{r.Min + other.Min, r.Max + other.Max}
	if (sum.Min < r.Min) != (other.Min < 0) || (sum.Max < r.Max) != (other.Max < 0) {
		return AnyInt, false
	}
	return sum, true
}

func (r Range) times(other Range) Range {
	result := Range{math.MaxInt64, math.MinInt64}
	for _, x := range [2]int64{r.Min, r.Max} {
		for _, y := range [2]int64{other.Min, other.Max} {
			if productWraps(x, y) {
				return AnyInt
			}
			result = result.Hull(Range{x * y, x * y})
		}
	}
	return result
}

func productWraps(x, y int64) bool {
	high, low := bits.Mul64(uint64(x), uint64(y))
	signedHigh := int64(high) - x>>63&y - y>>63&x
	return signedHigh != int64(low)>>63
}

func ownRange(t *Term) Range { return t.Range }

// rangeFrom bounds an int term, given bounds for the ints that it is made of.
func (t *Term) rangeFrom(rangeOf func(*Term) Range) Range {
	switch {
	case t.Op == Sum:
		sum := Range{t.Const.Bits, t.Const.Bits}
		for i, arg := range t.Args {
			part := rangeOf(arg).times(Range{t.Factors[i], t.Factors[i]})
			sum, _ = sum.plus(part)
		}
		return sum
	case t.Op == Cases:
		hull := rangeOf(t.Args[0])
		for _, arg := range t.Args[1:] {
			hull = hull.Hull(rangeOf(arg))
		}
		return hull
	case t.Op == Apply && t.Func.bound != nil:
		return t.Func.bound(rangeOf(t.Args[0]), rangeOf(t.Args[1]))
	}
	return t.Range
}

func boundQuotient(x, y Range) Range {
	if y.Min <= 0 || y.empty() {
		return AnyInt
	}
	return Range{min(x.Min/y.Min, x.Min/y.Max), max(x.Max/y.Min, x.Max/y.Max)}
}

// boundRemainder relies on a remainder by 0 being the dividend.
func boundRemainder(x, y Range) Range {
	r := x.Hull(Range{})
	if y.Min > 0 {
		return r.meet(Range{1 - y.Max, y.Max - 1})
	}
	return r
}

func boundAnd(x, y Range) Range {
	r := AnyInt
	for _, operand := range [2]Range{x, y} {
		if operand.Min >= 0 {
			r = r.meet(Range{0, operand.Max})
		}
	}
	return r
}

// boundBits serves | and ^, which set no bit above those of their operands.
func boundBits(x, y Range) Range {
	if x.Min < 0 || y.Min < 0 {
		return AnyInt
	}
	return Range{0, 1<<bits.Len64(uint64(x.Max|y.Max)) - 1}
}

func boundShiftRight(x, y Range) Range {
	if y.Min == y.Max {
		return Range{x.Min >> (y.Min & 63), x.Max >> (y.Min & 63)}
	}
	return x.Hull(Range{})
}

func boundGreater(x, y Range) Range { return Range{max(x.Min, y.Min), max(x.Max, y.Max)} }
