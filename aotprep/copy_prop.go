package aotprep

import "github.com/prepcheck/prepcheck/internal/analysis/ssa"

// copyProp replaces each copy, and each phi that only ever has one value, by
// that value. The other passes then see equal values as one.
func copyProp(f *function) bool {
	return f.allow(nil, "propagate copies") && ssa.PropagateCopies(f.Function)
}
