package shrink

import (
	"context"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Slices splits a module into at most that many, each of which keeps only some of its prints and
// returned values, and what those need. Bugs that spoil different output then show apart.
func Slices(ctx context.Context, m *mir.Module, setup outcome.Setup, most int) []*mir.Module {
	s := newReducer(ctx, nil, Options{Setup: setup}).examine(m, setup.Limits)
	var drops []edit
	for at, in := range s.instrs {
		drop := s.dropObservation(at, in)
		if drop != nil && s.runs(at) > 0 {
			drops = append(drops, drop)
		}
	}
	var parts []*mir.Module
	for size, end := (len(drops)+most-1)/most, len(drops); end > 0 && size < len(drops); end -= size {
		part := s.edited(slices.Concat(drops[:max(end-size, 0)], drops[end:]))
		if part != nil {
			parts = append(parts, part)
		}
	}
	return parts
}
