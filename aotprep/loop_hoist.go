package aotprep

import (
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/base/cfg"
	"github.com/prepcheck/prepcheck/mir"
)

// loopHoist moves work that does not change from trip to trip out of its loop.
// The work then runs even if the loop does not, so it must be unable to trap,
// must read no collection, and must be cheap: strings are not joined ahead of need.
func loopHoist(f *function) bool {
	types := f.types()
	return ssa.Hoist(types.Info, func(in *mir.Instr, _ int, _ *cfg.Loop) bool {
		joins := in.Op == mir.OpBinop && types.Types(in.Dst).Has(mir.Strings)
		return types.Repeatable(in) && types.Harmless(in) && !joins
	}, f.allowing("loop-invariant instruction"))
}
