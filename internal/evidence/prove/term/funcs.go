package term

import (
	"math"
	"math/big"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// Func is a function from values to one scalar.
type Func struct {
	Name  string
	Gives mir.Type
	// SMT is its meaning in SMT-LIB, on the arguments x and y. Without one, a solver knows nothing of it.
	SMT string
	// Eval computes it on constants. It is nil if an argument is no scalar.
	Eval func(args []mir.Const) mir.Const

	commutes bool
	bound    func(x, y Range) Range // for one of two ints
	within   Range                  // for any other that gives an int
	neutral  []int64                // the second operand, if any, with which it gives the first
}

// Apply returns f of the arguments, which have the types that it takes.
func (b *Builder) Apply(f *Func, args ...*Term) *Term {
	if f.Eval != nil && allConstant(args) {
		constants := make([]mir.Const, len(args))
		for i, arg := range args {
			constants[i] = arg.Const
		}
		return b.Constant(f.Eval(constants))
	}
	if len(args) == 1 && isTable(args[0]) {
		return b.eachCase(args[0], func(arg *Term) *Term { return b.Apply(f, arg) })
	}
	args = slices.Clone(args)
	if f.commutes && args[1].Op != Const && (args[0].Op == Const || args[0].ID > args[1].ID) {
		args[0], args[1] = args[1], args[0]
	}
	if f.neutral != nil && args[1].Op == Const && args[1].Const.Bits == f.neutral[0] {
		return args[0]
	}
	t := Term{Op: Apply, Func: f, Args: args, Types: f.Gives.Set(), Range: f.within}
	t.Range = t.rangeFrom(ownRange)
	return b.share(t)
}

// Holds is Apply for a function that gives a bool.
func (b *Builder) Holds(f *Func, args ...*Term) Cond {
	if b.splits(args[0]) {
		return b.anyCase(args[0], func(first *Term) Cond { return b.Holds(f, append([]*Term{first}, args[1:]...)...) })
	}
	return b.IsTrue(b.Apply(f, args...))
}

func onInts(name, smt string, bound func(x, y Range) Range, eval func(x, y int64) int64) *Func {
	return &Func{Name: name, Gives: mir.TypeInt, SMT: smt, bound: bound, within: AnyInt, Eval: func(args []mir.Const) mir.Const {
		return mir.Int(eval(args[0].Bits, args[1].Bits))
	}}
}

func (f *Func) commuting() *Func {
	f.commutes = true
	return f
}

func (f *Func) keptBy(n int64) *Func {
	f.neutral = []int64{n}
	return f
}

const shiftCount = "(bvand y #x000000000000003f)"

// The functions of two ints. A division by 0 gives what SMT-LIB has for it.
var (
	Product      = onInts("product", "(bvmul x y)", Range.times, func(x, y int64) int64 { return x * y }).commuting()
	Quotient     = onInts("quotient", "(bvsdiv x y)", boundQuotient, quotient).keptBy(1)
	Remainder    = onInts("remainder", "(bvsrem x y)", boundRemainder, func(x, y int64) int64 { return x - quotient(x, y)*y })
	BitAnd       = onInts("bitAnd", "(bvand x y)", boundAnd, func(x, y int64) int64 { return x & y }).commuting().keptBy(-1)
	BitOr        = onInts("bitOr", "(bvor x y)", boundBits, func(x, y int64) int64 { return x | y }).commuting().keptBy(0)
	BitXor       = onInts("bitXor", "(bvxor x y)", boundBits, func(x, y int64) int64 { return x ^ y }).commuting().keptBy(0)
	ShiftedRight = onInts("shiftedRight", "(bvashr x "+shiftCount+")", boundShiftRight, func(x, y int64) int64 { return x >> (y & 63) }).keptBy(0)
	shiftedLeft  = onInts("shiftedLeft", "(bvshl x "+shiftCount+")", nil, func(x, y int64) int64 { return x << (y & 63) })
	greater      = onInts("greater", "(ite (bvslt x y) y x)", boundGreater, func(x, y int64) int64 { return max(x, y) }).keptBy(math.MinInt64)
)

func quotient(x, y int64) int64 {
	switch {
	case y != 0:
		return x / y
	case x < 0:
		return 1
	}
	return -1
}

// ProductWraps says whether the product of two ints is no int.
var ProductWraps = &Func{
	Name: "productWraps", Gives: mir.TypeBool, commutes: true,
	SMT:  "(distinct (bvmul ((_ sign_extend 64) x) ((_ sign_extend 64) y)) ((_ sign_extend 64) (bvmul x y)))",
	Eval: func(args []mir.Const) mir.Const { return mir.Bool(productWraps(args[0].Bits, args[1].Bits)) },
}

// Lookup returns a function from an index to a table's value there. The table is not empty.
func Lookup(name string, values []int64) *Func {
	return givingInt(name, Range{slices.Min(values), slices.Max(values)}, func(args []mir.Const) int64 {
		return values[uint64(args[0].Bits)%uint64(len(values))]
	})
}

// float makes all NaNs one constant.
func float(x float64) mir.Const {
	if math.IsNaN(x) {
		return mir.Float(math.NaN())
	}
	return mir.Float(x)
}

func onFloats(name, smt string, eval func(x, y float64) float64) *Func {
	return &Func{Name: name, Gives: mir.TypeFloat, SMT: smt, Eval: func(args []mir.Const) mir.Const {
		return float(eval(args[0].Float(), args[len(args)-1].Float()))
	}}
}

func floatTest(name, smt string, eval func(x, y float64) bool) *Func {
	return &Func{Name: name, Gives: mir.TypeBool, SMT: smt, Eval: func(args []mir.Const) mir.Const {
		return mir.Bool(eval(args[0].Float(), args[1].Float()))
	}}
}

// The functions of floats.
var (
	FloatSum        = onFloats("floatSum", "(fp.add RNE x y)", func(x, y float64) float64 { return x + y }).commuting()
	FloatDifference = onFloats("floatDifference", "(fp.sub RNE x y)", func(x, y float64) float64 { return x - y })
	FloatProduct    = onFloats("floatProduct", "(fp.mul RNE x y)", func(x, y float64) float64 { return x * y }).commuting()
	FloatQuotient   = onFloats("floatQuotient", "(fp.div RNE x y)", func(x, y float64) float64 { return x / y })
	FloatRemainder  = onFloats("floatRemainder", "", math.Mod)
	FloatNegated    = onFloats("floatNegated", "(fp.neg x)", func(x, _ float64) float64 { return -x })
	FloatEqual      = floatTest("floatEqual", "(fp.eq x y)", func(x, y float64) bool { return x == y }).commuting()
	FloatLess       = floatTest("floatLess", "(fp.lt x y)", func(x, y float64) bool { return x < y })
	FloatAtMost     = floatTest("floatAtMost", "(fp.leq x y)", func(x, y float64) bool { return x <= y })

	ToFloat = &Func{Name: "toFloat", Gives: mir.TypeFloat, SMT: "((_ to_fp 11 53) RNE x)", Eval: func(args []mir.Const) mir.Const {
		return mir.Float(float64(args[0].Bits))
	}}
	// IntEqualsFloat compares without rounding.
	IntEqualsFloat = &Func{
		Name: "intEqualsFloat", Gives: mir.TypeBool,
		SMT: "(and (fp.eq ((_ to_fp 11 53) RTP x) y) (fp.eq ((_ to_fp 11 53) RTN x) y))",
		Eval: func(args []mir.Const) mir.Const {
			y := args[1].Float()
			return mir.Bool(!math.IsNaN(y) && new(big.Float).SetInt64(args[0].Bits).Cmp(big.NewFloat(y)) == 0)
		},
	}
)
