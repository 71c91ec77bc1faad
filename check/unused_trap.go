package check

import (
	"context"
	"slices"

	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// withoutUnusedTraps returns what the original does if each operation that traps, and whose result nothing
// needs, is dropped in turn, until it agrees with the optimized run. It reports false if there is none to drop.
func (r *Result) withoutUnusedTraps(ctx context.Context) (outcome.Outcome, bool) {
	if r.Expected.End != outcome.Trapped {
		return r.Expected, false
	}
	m, dropped := r.Before.Clone(), false
	for {
		ran, _ := interp.Run(ctx, m, r.options)
		if ran.End != outcome.Trapped || outcome.Equivalent(&ran, &r.Actual) || !isUnused(ran.Trace[0].Function, ran.Trace[0].Instr) {
			return ran, dropped
		}
		in := ran.Trace[0].Instr
		*in, dropped = mir.Instr{Op: mir.OpConst, Dst: in.Dst}, true
	}
}

// onlyComputes reports whether an instruction does nothing but give a result or trap.
func onlyComputes(in *mir.Instr) bool {
	return in.Dst != mir.NoValue && !in.Op.IsCall() && !in.Op.Effects().Has(mir.Changes)
}

// isUnused reports whether the result of an instruction that only computes leads to no other kind.
func isUnused(f *mir.Function, in *mir.Instr) bool {
	reached := []*mir.Instr{in}
	for i := 0; i < len(reached); i++ {
		if !onlyComputes(reached[i]) {
			return false
		}
		for _, user := range f.Instrs() {
			if slices.Contains(user.Reads(), reached[i].Dst) && !slices.Contains(reached, user) {
				reached = append(reached, user)
			}
		}
	}
	return true
}

// waiveUnusedTraps expects of the optimized module only what is left of the original without them.
func (r *Result) waiveUnusedTraps(ctx context.Context) {
	relaxed, dropped := r.withoutUnusedTraps(ctx)
	if dropped && relaxed.Conclusive() {
		r.Expected, r.agreed = relaxed, outcome.Equivalent(&relaxed, &r.Actual)
		r.Waived = r.agreed
	}
}

// DropsUnusedTrap reports whether the waiver of unused traps would make a mismatch go away.
func (r *Result) DropsUnusedTrap(ctx context.Context) bool {
	relaxed, dropped := r.withoutUnusedTraps(ctx)
	return dropped && outcome.Equivalent(&relaxed, &r.Actual)
}
