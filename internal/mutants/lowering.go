package mutants

import (
	"slices"

	"github.com/prepcheck/prepcheck/native/lir"
)

// tamper makes a hook that passes every expression of a function through change, innermost first.
func tamper(change func(lir.Expr) *lir.Expr) func(*lir.Func) {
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

func mixUp(right, wrong lir.Op) func(*lir.Func) {
	return tamper(func(e lir.Expr) *lir.Expr {
		if e.Op == right {
			e.Op = wrong
		}
		return &e
	})
}

var loweringBugs = []Mutant{
	{Name: "logical-shift", Area: Lowering, About: ">> shifts in zeros", Tamper: mixUp(lir.OpShr, lir.OpShrUnsigned)},
	{Name: "unsigned-remainder", Area: Lowering, About: "% is unsigned", Tamper: mixUp(lir.OpMod, lir.OpModUnsigned)},
	{Name: "unsigned-compare", Area: Lowering, About: "< is unsigned", Tamper: mixUp(lir.OpLt, lir.OpLtUnsigned)},
	{Name: "narrow-multiply", Area: Lowering, About: "* keeps 32 bits", Tamper: tamper(func(e lir.Expr) *lir.Expr {
		if e.Op != lir.OpMul {
			return &e
		}
		return lir.Binary(lir.OpShr, lir.Binary(lir.OpShl, &e, lir.Const(32)), lir.Const(32))
	})},
	{Name: "no-type-checks", Area: Lowering, About: "operands are taken to have the right type", Tamper: func(f *lir.Func) {
		lir.Walk(f.Body, func(s *lir.Stmt) {
			if s.Kind == lir.Call && s.Callee.Name == "Need" {
				s.Args = []*lir.Expr{lir.Bool(true)}
			}
		})
	}},
}
