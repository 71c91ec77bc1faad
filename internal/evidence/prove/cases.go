package prove

import (
	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// An instruction is worked out case by case, and its cases are merged into one result and one heap.

// work computes one case of an instruction. It gives nil if that always traps.
type work func() *term.Term

// need traps unless c holds.
func (x *executor) need(c term.Cond) { x.ok = x.And(x.ok, c) }

func (x *executor) trap() *term.Term {
	x.ok = term.False
	return nil
}

// when works out then where c holds, and otherwise elsewhere.
func (x *executor) when(c term.Cond, then, otherwise work) *term.Term {
	guard, ok, heap := x.guard, x.ok, x.heap
	thenGuard, otherGuard := x.And(guard, c), x.And(guard, c.Not())
	switch {
	case otherGuard == term.False:
		return then()
	case thenGuard == term.False:
		return otherwise()
	}
	x.guard = thenGuard
	first := then()
	firstOK, firstHeap := x.ok, x.heap
	x.guard, x.ok, x.heap = otherGuard, ok, heap
	second := otherwise()
	x.guard, x.ok = guard, x.If(c, firstOK, x.ok)
	switch {
	case first == nil:
		return second
	case second == nil:
		x.heap = firstHeap
		return first
	}
	x.heap = x.chooseHeap(c, firstHeap, x.heap)
	return x.Choose(c, first, second)
}

// byType works out each of the types that v can have on its own, and traps on those that are not listed.
func (x *executor) byType(v *term.Term, types mir.TypeSet, f func(mir.Type, *term.Term) *term.Term) *term.Term {
	for t := range (v.Types & types).Each() {
		return x.when(x.Is(v, t.Set()),
			func() *term.Term { return f(t, x.As(v, t.Set())) },
			func() *term.Term { return x.byType(v, types&^t.Set(), f) })
	}
	return x.trap()
}

func giving(v *term.Term) work { return func() *term.Term { return v } }
