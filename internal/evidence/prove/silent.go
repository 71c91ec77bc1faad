package prove

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// A call is silent if all that it can do is to return or to trap: nothing that it leads to prints, stores,
// makes an object or has a loop. Recursion is allowed, as the limit on nested calls ends it. A run that
// makes silent calls and then traps is one that traps, so a trap may move across them.

// isSilent reports whether an event of that side is a silent call, whatever its arguments are.
func (a *attempt) isSilent(s *side, e *event) bool {
	if !e.isCall || a.hasWeak {
		return false
	}
	seen := map[*mir.Function]bool{}
	for pending := []*mir.Instr{e.place.instr}; len(pending) > 0; pending = pending[1:] {
		a.Spend(1)
		if !a.isSilentItself(s, pending[0]) {
			return false
		}
		for _, callee := range s.Callees(pending[0]) {
			if seen[callee] {
				continue
			}
			seen[callee] = true
			if s.shapeOf(callee).hasLoops {
				return false
			}
			for _, in := range callee.Instrs() {
				pending = append(pending, in)
			}
		}
	}
	return true
}

// isSilentItself leaves out the functions that an instruction calls.
func (a *attempt) isSilentItself(s *side, in *mir.Instr) bool {
	const noticeable = mir.Changes | mir.Allocates
	switch in.Op {
	case mir.OpCall:
		return s.Symbols.Callee(in).Function != nil
	case mir.OpMethod:
		for t := range mir.AnyType.Each() {
			if slices.ContainsFunc(mir.Methods(t, in.Name), func(row *mir.Builtin) bool { return row.Effects.Has(noticeable) }) {
				return false
			}
		}
		return a.facts.MakesAllObjects() // the method of a box from outside may do anything
	default:
		return !in.Op.Effects().Has(noticeable)
	}
}

// afterTrap is the part of a silent call that only the optimized side makes, as the original has trapped.
// The original's facts say nothing of such a call, so it may give any value.
func (x *executor) afterTrap(where term.Cond, call *event) piece {
	return piece{where, &event{result: x.Variable(term.Values, term.AnySite, term.AnyInt), after: call.heap}}
}
