// Package planted holds the bugs that can be planted in native code, to show that the fuzzer finds them.
package planted

import (
	"slices"

	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/internal/lir"
)

// The bugs that mistake one operation for another.
var (
	LogicalShift      = mixUp(lir.OpShr, lir.OpShrUnsigned)
	UnsignedRemainder = mixUp(lir.OpMod, lir.OpModUnsigned)
	UnsignedCompare   = mixUp(lir.OpLt, lir.OpLtUnsigned)
)

// NarrowMultiply keeps 32 bits of a product.
var NarrowMultiply = tamper(func(e lir.Expr) *lir.Expr {
	if e.Op != lir.OpMul {
		return &e
	}
	return lir.Binary(lir.OpShr, lir.Binary(lir.OpShl, &e, lir.Const(32)), lir.Const(32))
})

// NoTypeChecks takes operands to have the right type.
func NoTypeChecks(f *lir.Func) {
	lir.Walk(f.Body, func(s *lir.Stmt) {
		if s.Kind == lir.Call && s.Callee.Name == "Need" {
			s.Args = []*lir.Expr{lir.Bool(true)}
		}
	})
}

// tamper makes a hook that passes every expression of a function through change, innermost first.
func tamper(change func(lir.Expr) *lir.Expr) native.Tamper {
	var rewrite func(*lir.Expr) *lir.Expr
	rewrite = func(e *lir.Expr) *lir.Expr {
		if e == nil || e.X == nil || e.ReadsMemory() { // the inlined runtime is left alone, and with it the step limit
			return e
		}
		copied := *e
		copied.X, copied.Y, copied.Z = rewrite(e.X), rewrite(e.Y), rewrite(e.Z)
		return change(copied)
	}
	return func(f *lir.Func) {
		lir.Walk(f.Body, func(s *lir.Stmt) {
			s.X, s.Y, s.Args = rewrite(s.X), rewrite(s.Y), slices.Clone(s.Args)
			for i, arg := range s.Args {
				s.Args[i] = rewrite(arg)
			}
		})
	}
}

func mixUp(right, wrong lir.Op) native.Tamper {
	return tamper(func(e lir.Expr) *lir.Expr {
		if e.Op == right {
			e.Op = wrong
		}
		return &e
	})
}
