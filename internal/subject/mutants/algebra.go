package mutants

import (
	"math/bits"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
)

// mergeAlike merges instructions that identify takes for the same.
func mergeAlike(identify func(info *ssa.Info, in *mir.Instr, e *ssa.Expression) bool) func(*mir.Module) {
	return eachFunction(func(info *ssa.Info) {
		ssa.DeleteRepeats(info, func(in *mir.Instr) (ssa.Expression, bool) {
			e := ssa.ExpressionOf(in)
			ok := identify(info, in, &e)
			return e, ok
		}, always)
	})
}

var redundancyBugs = []Mutant{
	{Name: "add-commutes", Area: "redundancy", About: "a + b is reused for b + a", Rewrite: mergeAlike(func(_ *ssa.Info, in *mir.Instr, e *ssa.Expression) bool {
		swapped := e.Args[0] > e.Args[1]
		slices.Sort(e.Args[:2])
		return in.Operator == mir.Add && (swapped || e.Args[0] != e.Args[1])
	})},
	{Name: "compare-ignores-operator", Area: "redundancy", About: "a comparison is reused for another of the same operands",
		Rewrite: mergeAlike(func(_ *ssa.Info, in *mir.Instr, e *ssa.Expression) bool {
			e.Operator = mir.NoOperator
			return in.Op == mir.OpCompare
		})},
	{Name: "newbox-is-pure", Area: "redundancy", About: "two newboxes of one type are one",
		Rewrite: mergeAlike(func(_ *ssa.Info, in *mir.Instr, _ *ssa.Expression) bool { return in.Op == mir.OpNewBox })},
	{Name: "const-ignores-type", Area: "redundancy", About: `the constants 1 and "1" are one`, Rewrite: mergeAlike(func(_ *ssa.Info, in *mir.Instr, e *ssa.Expression) bool {
		if in.Const.Type == mir.TypeInt {
			*e = ssa.ExpressionOf(&mir.Instr{Const: mir.String(strconv.FormatInt(in.Const.Bits, 10))})
		}
		return in.Op == mir.OpConst
	})},
	{Name: "const-through-float", Area: "redundancy", About: "ints are compared as floats", Rewrite: mergeAlike(func(_ *ssa.Info, in *mir.Instr, e *ssa.Expression) bool {
		e.Bits = mir.Float(float64(in.Const.Bits)).Bits
		return in.Op == mir.OpConst && in.Const.Type == mir.TypeInt
	})},
	{Name: "reuse-without-dominance", Area: "redundancy", About: "a result is reused where it may not have been computed", Rewrite: eachFunction(func(info *ssa.Info) {
		first := map[ssa.Expression]mir.Value{}
		for _, in := range info.Reached() {
			e := ssa.ExpressionOf(in)
			if in.Op == mir.OpBinop && in.Operator != mir.Add && first[e] != mir.NoValue {
				ssa.BecomeCopy(in, first[e])
			} else {
				first[e] = in.Dst
			}
		}
	})},
}

// withInt calls rewrite for each use of an operator whose right operand is an int constant.
func withInt(op mir.Operator, rewrite func(info *ssa.Info, b *mir.Builder, in *mir.Instr, n int64)) func(*mir.Module) {
	return eachInstr(func(info *ssa.Info, b *mir.Builder, in *mir.Instr) {
		if in.Operator != op {
			return
		}
		n, known := info.Int(in.Args[1])
		if known {
			rewrite(info, b, in, n)
		}
	})
}

func isPowerOfTwo(n int64) bool { return n > 1 && n&(n-1) == 0 }

func identity(op mir.Operator, operand int64) func(*mir.Module) {
	return withInt(op, func(_ *ssa.Info, _ *mir.Builder, in *mir.Instr, n int64) {
		if n == operand {
			ssa.BecomeCopy(in, in.Args[0])
		}
	})
}

// misfold folds an operator on two int constants, where fold has an answer.
func misfold(op mir.Operator, fold func(a, b int64) (int64, bool)) func(*mir.Module) {
	return withInt(op, func(info *ssa.Info, _ *mir.Builder, in *mir.Instr, b int64) {
		a, known := info.Int(in.Args[0])
		result, ok := fold(a, b)
		if known && ok {
			ssa.BecomeConst(in, mir.Int(result))
		}
	})
}

func onItself(op mir.Operator, result mir.Const) func(*mir.Module) {
	return eachInstr(func(info *ssa.Info, _ *mir.Builder, in *mir.Instr) {
		if in.Operator == op && info.Root(in.Args[0]) == info.Root(in.Args[1]) {
			ssa.BecomeConst(in, result)
		}
	})
}

var algebraBugs = []Mutant{
	{Name: "divide-by-shift", Area: "algebra", About: "x / 2^k is x >> k", Rewrite: withInt(mir.Div, func(_ *ssa.Info, b *mir.Builder, in *mir.Instr, n int64) {
		if isPowerOfTwo(n) {
			in.Operator, in.Args[1] = mir.Shr, b.Int(int64(bits.TrailingZeros64(uint64(n))))
		}
	})},
	{Name: "remainder-by-mask", Area: "algebra", About: "x % 2^k is x & (2^k-1)", Rewrite: withInt(mir.Mod, func(_ *ssa.Info, b *mir.Builder, in *mir.Instr, n int64) {
		if isPowerOfTwo(n) {
			in.Operator, in.Args[1] = mir.And, b.Int(n-1)
		}
	})},
	{Name: "plus-zero", Area: "algebra", About: "x + 0 is x, even for a string", Rewrite: identity(mir.Add, 0)},
	{Name: "times-one", Area: "algebra", About: "x * 1 is x, even where it traps", Rewrite: identity(mir.Mul, 1)},
	{Name: "minus-itself", Area: "algebra", About: "x - x is 0, even for a float", Rewrite: onItself(mir.Sub, mir.Int(0))},
	{Name: "equals-itself", Area: "algebra", About: "x == x is true, even for NaN", Rewrite: onItself(mir.Eq, mir.Bool(true))},
	{Name: "fold-floor-division", Area: "algebra", About: "constant division rounds down", Rewrite: misfold(mir.Div, func(a, b int64) (int64, bool) {
		if b <= 0 || a%b >= 0 {
			return 0, false
		}
		return a/b - 1, true
	})},
	{Name: "fold-wide-shift", Area: "algebra", About: "a constant shift by 64 or more gives 0", Rewrite: misfold(mir.Shl, func(_, b int64) (int64, bool) { return 0, b >= 64 })},
	{Name: "merge-added-constants", Area: "algebra", About: "(x + a) + b is x + (a+b), even for a string",
		Rewrite: withInt(mir.Add, func(info *ssa.Info, b *mir.Builder, in *mir.Instr, n int64) {
			inner := info.Source(in.Args[0])
			if inner.Operator == mir.Add {
				m, known := info.Int(inner.Args[1])
				if known {
					in.Args = []mir.Value{inner.Args[0], b.Int(m + n)}
				}
			}
		})},
	{Name: "strlen-counts-characters", Area: "algebra", About: "the length of a constant string counts characters", Rewrite: eachInstr(func(info *ssa.Info, _ *mir.Builder, in *mir.Instr) {
		if !isLength(in) || in.Dst == mir.NoValue {
			return
		}
		c, known := info.Const(in.Args[0])
		if known && c.Type == mir.TypeString {
			ssa.BecomeConst(in, mir.Int(int64(utf8.RuneCountInString(c.Text))))
		}
	})},
	{Name: "only-zero-is-false", Area: "algebra", About: `a constant condition is false only if it is 0 or false, so "" is true`, Rewrite: eachInstr(func(info *ssa.Info, _ *mir.Builder, in *mir.Instr) {
		if in.Op != mir.OpBranch && in.Op != mir.OpSelect {
			return
		}
		c, known := info.Const(in.Args[0])
		if known && c.Type != mir.TypeInt && c.Type != mir.TypeBool {
			in.Args[len(in.Args)-1] = in.Args[min(1, len(in.Args)-1)]
			for i := range in.Labels {
				in.Labels[i] = in.Labels[0]
			}
		}
	})},
}
