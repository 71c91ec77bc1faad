package native

import (
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
)

// In a module that makes weak references the roots decide what is alive, so each value has a root of its own.

func (l *lowerer) rootOf(v mir.Value) *lir.Expr {
	if l.roots[v] == 0 {
		l.numRoots++
		l.roots[v] = l.numRoots
	}
	return l.rootAt(l.roots[v])
}

// hold makes v count as a value of the running call. Those of a dispatcher are not the program's.
func (l *lowerer) hold(v mir.Value) {
	if l.hasWeak && l.f.Types(v).Has(heapTypes) {
		l.runtime("Hold", l.rootOf(v), l.values[v].tag, l.values[v].bits, lir.Bool(!isDispatcher(l.f.Func)))
	}
}

func (l *lowerer) release(values []mir.Value) {
	for _, v := range values {
		if l.f.Types(v).Has(mir.References) {
			l.runtime("Release", l.frame, l.rootOf(v))
		}
	}
}

func (l *lowerer) newWeak(target operand) operand {
	l.need("Need", target.isAmong(mir.References))
	return operand{tagOf(mir.TypeWeak), target.bits}
}
