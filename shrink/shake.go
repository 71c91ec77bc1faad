package shrink

import (
	"slices"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	mutation "github.com/prepcheck/prepcheck/internal/rewrite/edit"
	"github.com/prepcheck/prepcheck/mir"
)

const (
	// A module is shaken if it is small, and larger than most failures need.
	leastShaken, largestShaken = 7, 40
	// Of the mutants that are made, those that come out smaller are offered, up to a number.
	mutantsMade, mutantsOffered = 300, 12
)

// shake tries the search's random edits, for a way out of a local minimum. Most
// give an instruction another operand, after which the old one may not be needed.
func (r *reducer) shake() {
	s := r.best
	if s.Size() < leastShaken || s.Size() > largestShaken {
		return
	}
	setup := r.Setup
	setup.Limits = s.limitsForEdits()
	mutator, source := mutation.New(r.ctx, s.Module, s.Module, "", setup), gen.Seed(0, 0)
	var offers []*subject
	for range mutantsMade {
		made, ok := mutator.Edit(source)
		if !ok {
			continue
		}
		m := made.Before.Clone()
		for i, f := range m.Functions {
			s.deleteFreed(i, f)
		}
		isOffered := func(other *subject) bool { return other.Size() == m.Size() && other.Text() == m.Text() }
		if m.Size() >= s.Size() || slices.ContainsFunc(offers, isOffered) {
			continue
		}
		admitted := r.admit(m)
		if admitted != nil {
			offers = append(offers, admitted)
		}
	}
	slices.SortStableFunc(offers, func(a, b *subject) int { return a.cost - b.cost })
	for _, offer := range offers[:min(len(offers), mutantsOffered)] {
		if r.try(1, func(int) *subject { return offer }) >= 0 {
			return
		}
	}
}

// deleteFreed deletes, in a copy of a function, what has lost its last use.
// What nothing used before may be the very point of the program, so it stays.
func (s *subject) deleteFreed(position int, f *mir.Function) {
	uses := s.uses()[position]
	ssa.DeleteUnused(f, func(in *mir.Instr) bool { return (int(in.Dst) >= len(uses) || uses[in.Dst] > 0) && onlyComputes(in) })
}
