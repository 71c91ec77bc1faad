package pick

import (
	"math"

	"github.com/prepcheck/prepcheck/mir"
)

// Small returns an int that can be an index, or a number of trips.
func Small(source Source) int64 { return One[int64](source, 0, 0, 1, 1, 1, 2, 2, 3, 4) }

// Extreme returns an int at or near an end of int64.
func Extreme(source Source) int64 {
	inside := One[int64](source, 0, 0, 0, 0, 0, 0, 1, 1, 2, 3)
	return One(source, math.MaxInt64-inside, math.MinInt64+inside)
}

// Edge returns one of the few ints at which most rules of arithmetic have their exceptions.
func Edge(source Source) int64 {
	return One[int64](source, math.MinInt64, math.MinInt64, math.MaxInt64, math.MaxInt64, -1, 0, 1)
}

// Int returns an int, most often one at which some rule of arithmetic has an exception.
func Int(source Source) int64 {
	switch source.Intn(10) {
	case 0, 1, 2:
		return Small(source)
	case 3, 4:
		return One[int64](source, -1, -1, -1, -2, -3, -4, -8)
	case 5, 6:
		return One[int64](source, 2, 3, 4, 5, 6, 7, 8, 8, 10, 15, 16, 31, 32, 63, 64)
	case 7:
		power := int64(1) << One(source, 7, 8, 16, 31, 32, 32, 53, 62, 62, source.Intn(63))
		return One(source, power, power, power-1, power+1, -power)
	}
	return Extreme(source)
}

var (
	floats = []float64{0, 0, math.Copysign(0, -1), math.Copysign(0, -1), 1, 1, -1, 2, 0.5, 3, 0.1, -2.5, 10, 1 << 53, 1 << 63, 1e308, -1e308, 5e-324}
	texts  = []string{"", "", "a", "a", "b", "ab", "aba", "abc", "0", "1", "01", "-1", " a", "B", "é", "éab"}
)

// Const returns a constant of a scalar type.
func Const(source Source, t mir.Type) mir.Const {
	switch t {
	case mir.TypeInt:
		return mir.Int(Int(source))
	case mir.TypeFloat:
		return mir.Float(One(source, floats...))
	case mir.TypeString:
		return mir.String(One(source, texts...))
	case mir.TypeBool:
		return mir.Bool(Chance(source, 50))
	default:
		return mir.Const{}
	}
}

// Other returns a constant of the type of c: one that is related to it, or any.
func Other(source Source, c mir.Const) mir.Const {
	switch {
	case c.Type == mir.TypeInt && Chance(source, 35):
		return mir.Int(One(source, c.Bits+1, c.Bits+1, c.Bits-1, c.Bits-1, -c.Bits, 2*c.Bits, c.Bits+64))
	case c.Type == mir.TypeInt && Chance(source, 30):
		return mir.Int(Extreme(source))
	case c.Type == mir.TypeFloat && Chance(source, 25):
		return mir.Float(-c.Float())
	}
	return Const(source, c.Type)
}

// Operator returns one that can stand where like does, on operands of type t.
func Operator(source Source, like mir.Operator, t mir.Type) mir.Operator {
	chosen, ok := Weighted(source, Operators, func(o mir.Operator) int {
		if o == like || o.Op() != like.Op() || !o.Takes().Has(t.Set()) {
			return 0
		}
		return 1
	})
	if !ok {
		return like
	}
	return chosen
}

// Operators lists them all.
var Operators = func() (all []mir.Operator) {
	for o := range mir.Operator(math.MaxUint8) {
		if o.Op() != mir.OpUnsupported {
			all = append(all, o)
		}
	}
	return all
}()
