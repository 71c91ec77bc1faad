package typeflow

import (
	"math"
	"math/bits"
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// Range bounds an int, inclusively.
type Range struct{ Min, Max int64 }

var (
	anyInt = Range{math.MinInt64, math.MaxInt64}
	// anyLength is far above what any machine's memory allows.
	anyLength = Range{0, 1 << 44}
)

// Unbounded reports whether nothing is known. A sum, difference or product
// with any other range does not wrap.
func (r Range) Unbounded() bool { return r == anyInt }

// Ranges bounds the values of a function, wherever they are used.
type Ranges []Range

// Of returns the range that v is in, if v is an int.
func (rs Ranges) Of(v mir.Value) Range {
	if int(v) < len(rs) {
		return rs[v]
	}
	return anyInt
}

// Ranges bounds each value. Two kinds of phi get a range from their own cycle: a
// loop's counter, and one that is reduced by a constant modulus on each trip.
// The second is guessed never to be negative, and the guess is then checked.
func (f *Function) Ranges() Ranges {
	var guessed []*mir.Instr
	for _, in := range f.Reached() {
		if in.Op == mir.OpPhi && !f.guess(in).Unbounded() {
			guessed = append(guessed, in)
		}
	}
	for attempt := 0; ; attempt++ {
		rs, before := f.rangesGiven(guessed), len(guessed)
		guessed = slices.DeleteFunc(guessed, func(phi *mir.Instr) bool { return f.rangeOf(phi, rs).union(f.guess(phi)) != f.guess(phi) })
		if len(guessed) == before {
			return rs
		} else if attempt > 0 {
			guessed = nil
		}
	}
}

func (f *Function) guess(phi *mir.Instr) Range {
	for _, arg := range phi.Args {
		in := f.Source(arg)
		if (in.Operator == mir.Mod || in.Operator == mir.And) && f.Types(phi.Dst) == mir.Ints {
			modulus, known := f.Int(in.Args[1])
			if known && modulus > 0 {
				return Range{0, modulus}
			}
		}
	}
	return anyInt
}

func (f *Function) rangesGiven(guessed []*mir.Instr) Ranges {
	rs := make(Ranges, f.Func.NumValues())
	for v := range rs {
		rs[v] = anyInt
	}
	for _, phi := range guessed {
		rs[phi.Dst] = f.guess(phi)
	}
	for _, node := range f.Order {
		for _, in := range f.Func.Blocks[node].Instrs {
			if f.Types(in.Dst) == mir.Ints && rs[in.Dst] == anyInt {
				rs[in.Dst] = f.rangeOf(in, rs)
			}
		}
		loop := f.Loops().Innermost[node]
		if loop != nil && loop.Header == node {
			c, ok := f.CounterOf(loop)
			if ok && f.Types(c.Phi.Dst) == mir.Ints && f.Types(c.Bound) == mir.Ints {
				f.boundCounter(c, node, rs)
			}
		}
	}
	return rs
}

func (f *Function) boundCounter(c ssa.Counter, header int, rs Ranges) {
	inBody := Range{rs[c.Start].Min, rs[c.Bound].Max}
	if c.Step < 0 {
		inBody = Range{rs[c.Bound].Min, rs[c.Start].Max}
	}
	switch {
	case inBody.Min >= inBody.Max:
		return
	case c.Test == mir.Lt:
		inBody.Max--
	case c.Test == mir.Gt:
		inBody.Min++
	}
	next := inBody.add(Range{c.Step, c.Step})
	if next.Unbounded() {
		return
	}
	rs[c.Phi.Dst] = next.union(rs[c.Start])
	if int(f.Defs[c.Next].Node) != header { // or it is also computed on the trip that fails the test
		rs[c.Next] = next
	}
}

func (f *Function) rangeOf(in *mir.Instr, rs Ranges) Range {
	arg := func(i int) Range { return rs[f.Root(in.Args[i])] }
	switch in.Op {
	case mir.OpConst:
		return Range{in.Const.Bits, in.Const.Bits}
	case mir.OpCopy:
		return arg(0)
	case mir.OpSelect:
		return arg(1).union(arg(2))
	case mir.OpPhi:
		r := arg(0)
		for i := range in.Args {
			r = r.union(arg(i))
		}
		return r
	case mir.OpBinop:
		return binopRange(in.Operator, arg(0), arg(1))
	default:
	}
	if in.Op == ssa.OpLength || in.Op == ssa.OpStringLength || f.IsLength(in) {
		return anyLength
	}
	return anyInt
}

// IsLength reports whether in gives the length of the collection or string Args[0].
func (f *Function) IsLength(in *mir.Instr) bool {
	if in.Op == mir.OpMethod {
		return mir.MethodAccess(mir.TypeArray, in.Name) == mir.ArrayLen && !f.Types(in.Args[0]).Has(mir.Boxes)
	}
	helper := f.analysis.Helper(in)
	return helper != nil && helper.Access.Arity() == 0
}

func (r Range) union(other Range) Range { return Range{min(r.Min, other.Min), max(r.Max, other.Max)} }

func (r Range) add(other Range) Range {
	sum := Range{r.Min + other.Min, r.Max + other.Max}
	if (sum.Min < r.Min) != (other.Min < 0) || (sum.Max < r.Max) != (other.Max < 0) {
		return anyInt
	}
	return sum
}

// width is the number of bits that the magnitudes in r need.
func (r Range) width() int {
	return max(bits.Len64(uint64(max(r.Max, 0))), bits.Len64(-uint64(min(r.Min, 0))))
}

func binopRange(op mir.Operator, a, b Range) Range {
	switch {
	case op == mir.Add:
		return a.add(b)
	case op == mir.Sub && b.Min != math.MinInt64:
		return a.add(Range{-b.Max, -b.Min})
	case op == mir.Mul && a.width()+b.width() < 64:
		w, x, y, z := a.Min*b.Min, a.Min*b.Max, a.Max*b.Min, a.Max*b.Max
		return Range{min(w, x, y, z), max(w, x, y, z)}
	case op == mir.Div && b.Min > 0:
		return Range{min(a.Min/b.Min, 0), max(a.Max/b.Min, 0)}
	case op == mir.Mod && b.Min >= 0 && b.Max > 0:
		return Range{max(min(a.Min, 0), 1-b.Max), min(max(a.Max, 0), b.Max-1)}
	case op == mir.And && b.Min >= 0:
		return Range{0, b.Max}
	case op == mir.And && a.Min >= 0, op == mir.Shr && a.Min >= 0:
		return Range{0, a.Max}
	}
	return anyInt
}
