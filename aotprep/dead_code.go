package aotprep

import "github.com/prepcheck/prepcheck/internal/analysis/ssa"

// deadCode deletes instructions whose results nothing needs. One that can
// trap stays, because a trap is behaviour.
func deadCode(f *function) bool {
	return f.allow(nil, "delete unused instructions") && ssa.DeleteUnused(f.Function, f.types().Harmless)
}
