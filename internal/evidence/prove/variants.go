package prove

import (
	"context"

	"github.com/prepcheck/prepcheck/mir"
)

// maxUnsureTrips is how often a loop that has no partner may go round, after a trip that could have been its last.
const maxUnsureTrips = 4

// tryVariants reports whether a plan that has failed succeeds with finer types, calls inlined, or loops unrolled.
func (p *Prover) tryVariants(ctx context.Context, name string, pl plan, failure *stop) bool {
	succeeds := func(variant plan) bool { return !pl.solving.isOver() && p.carryOut(ctx, name, variant) == nil }
	if failure.mayBeFiner && pl.solving == nil && succeeds(plan{fine: true}) {
		return true
	}
	if p.hasWeak { // which can tell one call from another, and one trip from the next
		return false
	}
	uneven, isTooDeep := p.unevenCalls(name), false
	if len(uneven) > 0 {
		pl.inlines = func(s *side, callee *mir.Function) bool {
			isTooDeep = isTooDeep || uneven[callee.Name] && !s.staysShallow(name, callee)
			return uneven[callee.Name] && s.staysShallow(name, callee)
		}
		all := plan{solving: pl.solving, inlines: func(s *side, callee *mir.Function) bool { return s.staysShallow(name, callee) }}
		if succeeds(pl) || succeeds(all) {
			return true
		}
	}
	if isTooDeep {
		failure.reason += "; a call is not inlined, as recursion could reach the limit on nested calls"
	}
	hasLoops := p.before.shapeOf(p.before.functions[name]).hasLoops || p.after.shapeOf(p.after.functions[name]).hasLoops
	pl.trips = maxUnsureTrips
	return hasLoops && succeeds(pl)
}

// unevenCalls returns the functions that the two sides of one do not call equally often.
func (p *Prover) unevenCalls(name string) map[string]bool {
	balance := map[string]int{}
	for sign, s := range map[int]*side{1: p.before, -1: p.after} {
		for _, in := range s.functions[name].Instrs() {
			if in.Op == mir.OpCall || in.Op == mir.OpMethod {
				for _, callee := range s.Callees(in) {
					balance[callee.Name] += sign
				}
			}
		}
	}
	uneven := map[string]bool{}
	for callee, difference := range balance {
		if difference != 0 {
			uneven[callee] = true
		}
	}
	return uneven
}
